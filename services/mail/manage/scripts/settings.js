/* exported main */
/* global mailApp, lenient, asText, isTrue, pathOf */

function actions(rule) {
  const found = [];
  const note = (words, read) => {
    const value = lenient(read);
    if (value) found.push(value === true || value === 1 ? words : `${words} ${value}`);
  };
  const target = (mailbox) => mailbox && pathOf(mailbox);
  note("move to", () => rule.shouldMoveMessage() && target(rule.moveMessage()));
  note("copy to", () => rule.shouldCopyMessage() && target(rule.copyMessage()));
  note("mark as read", () => rule.markRead());
  note("flag", () => rule.markFlagged());
  note("forward to", () => rule.forwardMessage());
  note("pass on to", () => rule.redirectMessage());
  note("answer with", () => rule.replyText());
  note("run the script", () => rule.runScript());
  note("remove the message", () => rule.deleteMessage());
  note("stop evaluating rules", () => rule.stopEvaluatingRules());
  return found;
}

function describe(rule) {
  return {
    name: asText(rule.name()),
    enabled: isTrue(rule.enabled()),
    match: isTrue(rule.allConditionsMustBeMet()) ? "all" : "any",
    conditions: rule.ruleConditions().map((condition) => ({
      type: String(lenient(() => condition.ruleType(), "")),
      header: asText(lenient(() => condition.header())),
      qualifier: String(lenient(() => condition.qualifier(), "")),
      expression: asText(lenient(() => condition.expression())),
    })),
    actions: actions(rule),
  };
}

// Signatures are changed and restored from what is read here, so one that fails is left out, not shown empty.
function main(withRules) {
  const mail = mailApp();
  const withheld = [];
  const each = (kind, read) => {
    const all = lenient(() => mail[kind]().map((item) => lenient(() => read(item))), [null]);
    if (all.includes(null)) withheld.push(kind);
    return all.filter(Boolean);
  };
  return {
    signatures: each("signatures", (signature) => ({ name: asText(signature.name()), content: asText(signature.content()) })),
    rules: withRules ? each("rules", describe) : [],
    withheld,
  };
}
