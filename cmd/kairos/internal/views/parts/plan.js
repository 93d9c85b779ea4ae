/* global element, text, show, notice, counted, host, errorNotice */

const statuses = {
  done: ["good", "Done"],
  failed: ["bad", "Failed"],
  unknown: ["bad", "Outcome unknown"],
  in_progress: ["quiet", "Under way"],
  not_started: ["quiet", "Not started"],
};

function label(change) {
  if (change.continued) return `${change.field}, continued`;
  return change.at > 1 ? `${change.field}, from character ${change.at}` : change.field;
}

function drawChange(change) {
  return element("div", { class: "change" },
    element("span", { class: "quiet" }, text(label(change)), ": "),
    change.from && [element("del", {}, text(change.from)), " → "],
    change.to ? element("ins", {}, text(change.to)) : "nothing");
}

function drawWarnings(warnings) {
  return (warnings ?? []).map((warning) => element("div", { class: "bad" }, text(warning)));
}

function drawOutcome(outcome) {
  const [tone, status] = statuses[outcome.status] ?? ["quiet", outcome.status];
  const failures = outcome.result?.failed ?? [];
  return [
    failures.length > 0 ? element("div", { class: "bad" }, `${status}, but ${counted(failures.length, "item")} failed`) : element("div", { class: tone }, status),
    outcome.error && element("div", {}, text(outcome.error.message)),
  ];
}

// drawSteps lists a plan by its preview, its outcomes, or both.
function drawSteps(previews, outcomes) {
  const drawStep = (step, index) => element("li", { "data-number": step.step ?? index + 1 },
    element("div", {}, text(step.preview ?? step.tool)),
    (step.changes ?? []).map(drawChange),
    drawWarnings(step.warnings),
    outcomes && drawOutcome(outcomes[(step.step ?? index + 1) - 1]));
  return element("ol", { class: "steps" }, (previews ?? outcomes ?? []).map(drawStep));
}

// announce moves the focus to what a click has brought about, since its button is gone.
function announce(heading, ...rest) {
  const title = element("h1", { tabindex: -1 }, heading);
  const hadFocus = document.hasFocus();
  show(title, rest);
  if (hadFocus) title.focus();
}

function headline(result) {
  const steps = result.steps ?? [];
  const done = steps.filter((step) => step.status === "done").length;
  if (result.continue && !result.activity_id) return "The plan is still being checked";
  if (!result.changed && done === steps.length) return "Nothing needed to change";
  return `${done} of ${counted(steps.length, "step")} done`;
}

function showOutcome(previews, result) {
  announce(headline(result),
    result.failures > 0 && notice("alert", `Not everything was done: ${counted(result.failures, "failure")}.`),
    result.repeated && notice("status", text(result.note)),
    drawSteps(previews, result.steps),
    result.continue && notice("status", "The plan goes on in the next call."),
    result.activity_id && element("p", { class: "quiet" }, "To take it back, ask to undo ", text(result.activity_id), "."));
}

// wholePreview fetches all the parts of a preview, given any one. If the plan is past its preview, it gives that result.
async function wholePreview(given) {
  if (!given.parts) return given;
  const warnings = [];
  const steps = [];
  let part = { continue: given.first_part };
  while (part.continue) {
    part = await host.call("kairos_apply", { continue: part.continue });
    if (!part.preview) return part;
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

async function carryOut(preview) {
  let result = await host.call("kairos_apply", { confirmation: preview.confirmation });
  if (result.error?.code === "invalid_input") {
    return announce("This preview has expired", notice("status", text(result.error.message), " Ask for a new one."), drawSteps(preview.steps));
  }
  let soFar;
  while (result.continue && !result.preview) {
    soFar = result.steps;
    announce("Working…", drawSteps(preview.steps, soFar));
    result = await host.call("kairos_apply", { continue: result.continue });
  }
  // A confirmation that has expired gives a new preview.
  if (result.preview) return showPreview(result);
  if (result.error) {
    const unanswered = result.error.code === "no_answer";
    announce(unanswered ? "The plan may have been carried out" : "The plan stopped", errorNotice(result.error), drawSteps(preview.steps, soFar));
  } else {
    showOutcome(preview.steps, result);
  }
  await host.tellModel(`The user approved the previewed plan in Kairos' view. Do not send it again. Its result: ${JSON.stringify({ steps: soFar, ...result })}`);
}

async function showPreview(part) {
  const preview = await wholePreview(part);
  if (!preview.preview) return draw(preview);
  const approve = element("button", {}, "Approve");
  approve.addEventListener("click", () => {
    approve.setAttribute("aria-disabled", "true");
    approve.textContent = "Working…";
    carryOut(preview);
  }, { once: true });
  show(
    element("h1", {}, `A plan of ${counted(preview.steps.length, "step")}`),
    element("p", { class: "quiet" }, "Nothing is changed yet. ", text(preview.preview)),
    preview.note && notice("status", text(preview.note)),
    drawWarnings(preview.warnings),
    drawSteps(preview.steps),
    preview.removes > 0 && notice("status", `It removes ${counted(preview.removes, "item")}.`),
    preview.estimated_seconds > 0 && notice("status", `It takes about ${counted(Math.ceil(preview.estimated_seconds / 60), "minute")}. Keep this chat open.`),
    approve);
}

function draw(result) {
  if (result.error) show(errorNotice(result.error));
  else if (result.preview) showPreview(result);
  else showOutcome(undefined, result);
}

host.start(draw);
