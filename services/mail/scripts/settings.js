/* exported main */
/* global mailApp, lenient, pathOf */

function actions(rule) {
  const found = [];
  const note = (words, read) => {
    const value = lenient(read);
    if (value) found.push(value === true ? words : `${words} ${value}`);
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
    name: rule.name(),
    enabled: rule.enabled(),
    match: rule.allConditionsMustBeMet() ? "all" : "any",
    conditions: rule.ruleConditions().map((condition) => ({
      type: String(lenient(() => condition.ruleType(), "")),
      header: lenient(() => condition.header()),
      qualifier: String(lenient(() => condition.qualifier(), "")),
      expression: lenient(() => condition.expression()),
    })),
    actions: actions(rule),
  };
}

function main(withRules) {
  const mail = mailApp();
  return {
    signatures: mail.signatures().map((signature) => ({ name: signature.name(), content: lenient(() => signature.content(), "") })),
    rules: withRules ? mail.rules().map(describe) : [],
  };
}
