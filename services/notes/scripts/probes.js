/* global refuse, timeLeft, TEST_NAME, probes, see, fails, priceColumn, seeLaunch */

const Notes = Application("com.apple.Notes");

function ownNote(id) {
  const note = Notes.notes.byId(id);
  return note.name().startsWith(TEST_NAME) ? note : refuse("not_allowed", "That is not a note of the self-test.");
}

function modifiedOf(note) {
  return { modified: Math.floor(note.modificationDate().getTime() / 1000) };
}

// Calls look with each folder until it has an answer.
function firstAnswer(look) {
  for (const id of Notes.folders.id()) {
    let answer;
    if (timeLeft() > 10000 && !fails(() => (answer = look(Notes.folders.byId(id)))) && answer) return answer;
  }
  return null;
}

probes.set("app", () => {
  seeLaunch("notes.launch", Notes, () => Notes.accounts.length);
});

probes.set("nesting", () => {
  const nesting = firstAnswer((folder) => {
    const [inner] = folder.folders.id().flatMap((id) => Notes.folders.byId(id).notes.id());
    return inner && (folder.notes.id().includes(inner) ? "all" : "direct");
  });
  if (nesting) see("notes.nesting", nesting);
});

probes.set("texts", () => {
  const texts = firstAnswer((folder) => {
    const locked = folder.notes.passwordProtected();
    return (locked.length > 1000 || locked.some(Number)) && (fails(() => folder.notes.plaintext()) ? "fail" : "work");
  });
  if (texts) see("notes.texts", texts);
  firstAnswer((folder) => priceColumn("the text column, for each note", folder.notes, "plaintext") !== null);
});

// A note with a link in its second line.
probes.set("note", ({ id }) => {
  const note = ownNote(id);
  const ids = Notes.folders.byId(note.container().id()).notes.id();
  see("notes.duplicates", new Set(ids).size < ids.length);
  const text = note.plaintext();
  // Without the shortcuts, the link was written as text with its address.
  if (!text.includes("https://")) see("notes.links", note.body().includes("href") ? "address" : "underline");
  see("notes.plaintext", text.startsWith(TEST_NAME) ? "titled" : "untitled");
  see("notes.attachments", fails(() => note.attachments.id()) ? "fail" : "listed");
  return modifiedOf(note);
});

probes.set("trashed", ({ id }) => {
  const note = ownNote(id);
  let container;
  if (fails(() => (container = note.container()))) see("notes.trashed-container", "error");
  else if (!container) see("notes.trashed-container", "missing");
  else see("notes.trashed-container", Notes.accounts.id().includes(container.id()) ? "account" : "a folder");
  return modifiedOf(note);
});
