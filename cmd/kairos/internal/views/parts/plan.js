/* global element, show, notice, counted, host, errorNotice, drawSteps, drawWarnings */

// The result that a view is given may be days old, and the chat may have gone on since. So the
// view asks Kairos how its plan stands, and draws that.
const plan = {
  id: "",
  // preview is all parts of it, and outcomes are the steps of lastReport.
  preview: undefined,
  outcomes: undefined,
  lastReport: undefined,
  // isApprovedHere makes this view carry the plan to its end.
  isApprovedHere: false,
  // turn counts the clicks, so that an answer from before one is dropped.
  turn: 0,
};

const watchEvery = 4000;
const mostLostAnswers = 4;

const apply = (args) => host.call("kairos_apply", args);
const askState = () => apply({ continue: `${plan.id}.state` });
const wait = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const isOver = (result) => result.state === "forgotten" || (!result.error && !result.continue);

// announce moves the focus to what a click has brought about, since its button is gone.
function announce(heading, ...rest) {
  const title = element("h1", { tabindex: -1 }, heading);
  const hadFocus = document.hasFocus();
  show(title, rest);
  if (hadFocus) title.focus();
}

function button(words, work) {
  const made = element("button", {}, words);
  made.addEventListener("click", () => {
    made.setAttribute("aria-disabled", "true");
    made.textContent = "Working…";
    plan.turn++;
    work();
  }, { once: true });
  return made;
}

function showPreview(trouble) {
  const { preview } = plan;
  const warnings = (preview.warnings ?? []).filter((warning) => !warning.startsWith("This plan is long"));
  // Kairos refuses the same preview again once an item has changed.
  const isOutdated = trouble?.code === "conflict";
  show(
    element("h1", {}, `A plan of ${counted(preview.steps.length, "step")}`),
    element("p", { class: "quiet" }, preview.steps[0]?.step > 1 ? "These are the steps that are left." : "Nothing is changed yet."),
    preview.note && notice("status", "The earlier preview had expired, so this is a new one."),
    drawWarnings(warnings),
    drawSteps(preview.steps),
    preview.removes > 0 && notice("status", `It removes ${counted(preview.removes, "item")}.`),
    preview.estimated_seconds > 0 && notice("status", `It takes about ${counted(Math.ceil(preview.estimated_seconds / 60), "minute")}. Keep this chat open.`),
    trouble && errorNotice(trouble),
    isOutdated ? button("Preview it again", () => carryOut({ continue: plan.id })) : button("Approve", () => carryOut({ confirmation: preview.confirmation })));
}

function headline(result, steps) {
  const done = steps.filter((step) => step.status === "done").length;
  if (result.continue && !result.activity_id) return "The plan is being checked";
  if (done < steps.length || result.failures > 0) return `${done} of ${counted(steps.length, "step")} done`;
  if (!result.changed) return "Nothing needed to change";
  return plan.preview && !plan.isApprovedHere ? "Already carried out" : `${done} of ${counted(steps.length, "step")} done`;
}

function showOutcome(result, trouble) {
  const isUnfinished = !isOver(result);
  const goOn = isUnfinished && (result.activity_id || trouble) && (trouble || !plan.isApprovedHere);
  announce(headline(result, plan.outcomes),
    result.failures > 0 && notice("alert", `Not everything was done: ${counted(result.failures, "failure")}.`),
    result.was_undone && notice("status", "It has been undone since, in whole or in part."),
    drawSteps(plan.preview?.steps, plan.outcomes),
    trouble ? errorNotice(trouble) : isUnfinished && notice("status", result.expired ? "The plan was left unfinished." : "The plan is under way."),
    goOn && button(result.expired ? "Preview the rest" : "Go on", () => carryOut({ continue: plan.id })),
    !isUnfinished && result.changed && !result.was_undone && element("p", { class: "quiet" }, "To take it back, ask in the chat to undo it."));
}

// showForgotten draws a plan of which Kairos has only what its activity log holds: the steps that began.
function showForgotten(result) {
  if (plan.outcomes && isOver(plan.lastReport)) return showOutcome({ ...plan.lastReport, was_undone: result.was_undone });
  if (result.steps.length === 0) {
    return announce("This preview has expired", notice("status", "Kairos has no record that it was carried out. Ask in the chat for a new one."), drawSteps(plan.preview?.steps));
  }
  const planned = plan.preview?.steps.at(-1).step ?? plan.outcomes?.length ?? 0;
  const isWhole = result.steps.length >= planned && result.steps.every((step) => step.status === "done");
  return announce(isWhole ? "Already carried out" : "Carried out in part",
    result.was_undone && notice("status", "It has been undone since, in whole or in part."),
    drawSteps(undefined, result.steps),
    !isWhole && notice("status", "The other steps were not started."));
}

// showState draws a report of the plan, with what went wrong since, if anything did.
function showState(result, trouble) {
  if (result.state === "forgotten") return showForgotten(result);
  if (result.state === "previewed" && !plan.preview) return announce("The plan was checked", notice("status", "Its preview follows in the chat."));
  if (result.state === "previewed" && !result.expired) return showPreview(trouble);
  if (result.state === "previewed") {
    const began = result.activity_id && result.changed;
    return announce("This preview has expired", notice("status", began ? "These steps were not started." : "Nothing was changed."), drawSteps(plan.preview.steps),
      trouble && errorNotice(trouble), button("Preview it again", () => carryOut({ continue: plan.id })));
  }
  plan.outcomes = result.steps;
  plan.lastReport = result;
  return showOutcome(result, trouble);
}

// showUnknown draws what was known last, while Kairos does not say how the plan stands.
function showUnknown(error) {
  if (plan.lastReport && isOver(plan.lastReport)) return showOutcome(plan.lastReport);
  return announce("Kairos cannot say how this plan stands",
    errorNotice(error), drawSteps(plan.preview?.steps, plan.outcomes), button("Ask Kairos again", () => watch()));
}

// watch follows a plan that the chat may confirm or continue, until it is over or has expired.
async function watch(trouble) {
  const turn = ++plan.turn;
  for (let drawn; ; await wait(watchEvery)) {
    if (drawn && document.hidden) continue;
    const result = turn === plan.turn && await askState();
    if (turn !== plan.turn) return;
    // The chat's own call holds the plan.
    if (result.error?.code === "conflict") continue;
    if (result.error) return showUnknown(result.error);
    if (JSON.stringify(result) !== drawn) showState(result, drawn ? undefined : trouble);
    drawn = JSON.stringify(result);
    if (isOver(result) || result.expired || (result.state === "previewed" && !plan.preview)) return;
  }
}

// insist sends a confirmation or a continue again if its answer is lost. Kairos makes nothing twice.
async function insist(args) {
  for (let lost = 0; ; lost++) {
    const result = await apply(args);
    const isLost = ["no_answer", "outcome_unknown", "unavailable", "timeout"].includes(result.error?.code);
    if (!isLost || lost === mostLostAnswers) return result;
    await wait(1000 * lost);
  }
}

async function carryOut(args) {
  plan.isApprovedHere = true;
  let result = await insist(args);
  while (result.continue && !result.preview) {
    showState(result);
    result = await insist({ continue: result.continue });
  }
  // A confirmation that has expired gives a new preview.
  if (result.preview) return takePreview(result);
  if (result.error) watch(result.error);
  else showState(result);
  return host.tellModel(`The user approved the previewed plan in Kairos' view. Do not send it again. Its result: ${JSON.stringify({ steps: plan.outcomes, ...result })}`);
}

// wholePreview fetches all the parts of a preview, given any one. It gives nothing once the plan is past its preview.
async function wholePreview(given) {
  if (!given.parts) return given;
  const warnings = [];
  const steps = [];
  let part = { continue: given.first_part };
  while (part.continue) {
    part = await apply({ continue: part.continue });
    if (!part.preview) return undefined;
    warnings.push(...part.warnings ?? []);
    for (const step of part.steps ?? []) {
      const begun = steps.at(-1);
      if (begun?.step === step.step) {
        begun.changes.push(...step.changes);
        begun.warnings = [...begun.warnings ?? [], ...step.warnings ?? []];
      } else {
        steps.push(step);
      }
    }
  }
  return { ...part, warnings, steps };
}

async function takePreview(part) {
  plan.id = (part.confirmation ?? part.first_part).split(".")[0];
  plan.isApprovedHere = false;
  plan.preview = await wholePreview(part);
  return watch();
}

function showRefusal(error) {
  // These messages name arguments, and the model has got them to mend.
  if (error.code !== "invalid_input") return show(errorNotice(error));
  const steps = (error.steps ?? []).map((step) => step.step);
  return show(notice("alert", steps.length > 0 ? `Nothing was changed: Kairos could not use step ${steps.join(", ")} as it was sent.` : "Nothing was changed: Kairos could not use this request."));
}

function draw(result) {
  if (result.preview) return takePreview(result);
  plan.id = (result.activity_id ?? result.continue ?? host.input.confirmation ?? host.input.continue ?? "").split(".")[0];
  if (result.error) return result.error.code === "no_answer" && plan.id ? watch() : showRefusal(result.error);
  showState(result);
  return plan.id && watch();
}

host.start(draw);
