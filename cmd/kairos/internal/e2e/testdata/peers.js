/* exported run */
// The fastest way of servers that only script: one column, then the hits. run takes a way's name.

function positions(column, matches) {
  return column.flatMap((value, position) => (matches(value) ? [position] : []));
}

function searchMail(mailboxes, column, matches, most, read) {
  const hits = [];
  for (const mailbox of mailboxes) {
    if (hits.length === most) break;
    for (const position of positions(mailbox.messages[column](), matches).slice(0, most - hits.length)) {
      hits.push(read(mailbox.messages[position]));
    }
  }
  return hits;
}

function searchNotes(column, matches) {
  const notes = Application("Notes").notes;
  return positions(notes[column](), matches).slice(0, 20).map((position) => [notes[position].id(), notes[position].name()]);
}

function run([way, words]) {
  const holds = (text) => text.toLowerCase().includes(words);
  const recent = (date) => date > new Date(Date.now() - 86_400_000);
  const row = (message) => [message.id(), message.dateReceived(), message.sender(), message.subject()];
  const mailboxes = () => Application("Mail").accounts().flatMap((account) => account.mailboxes());
  const inbox = () => [Application("Mail").accounts[0].mailboxes.byName("INBOX")];
  const people = Application("Contacts").people;
  const ways = {
    sender: () => searchMail(mailboxes(), "sender", holds, 20, row),
    senderInInbox: () => searchMail(inbox(), "sender", holds, 1, row),
    subject: () => searchMail(mailboxes(), "subject", holds, 20, row),
    unread: () => searchMail(inbox(), "readStatus", (read) => !read, 50, row),
    thread: () => searchMail(inbox(), "subject", holds, 5, (message) => [row(message), message.content()]),
    newMail: () => searchMail(inbox(), "dateReceived", recent, 3, row),
    notes: () => searchNotes("plaintext", holds),
    newNotes: () => searchNotes("modificationDate", recent),
    note: () => [Application("Notes").notes[0].body()],
    contact: () => positions(people.name(), holds).slice(0, 1).map((position) => [people[position].phones.value(), people[position].emails.value()]),
    birthdays: () => people.birthDate(),
    played: () => Application("Music").libraryPlaylists[0].tracks.playedDate(),
  };
  return ways[way]().length;
}
