/* exported main */
/* global mailApp, lenient, asText, refuse */

function main({ name, before, want }) {
  const mail = mailApp();
  const namesakes = mail.signatures().filter((signature) => asText(lenient(() => signature.name())) === name);
  if (before === null ? namesakes.length > 0 : namesakes.length !== 1 || (asText(namesakes[0].content()) ?? "") !== before) {
    refuse("conflict", "The signature changed in the meantime.");
  }
  if (before === null) mail.signatures.push(mail.Signature({ name, content: want }));
  else if (want === null) mail.delete(namesakes[0]);
  else namesakes[0].content = want;
}
