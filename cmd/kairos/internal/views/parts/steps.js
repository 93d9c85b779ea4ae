/* exported drawSteps, drawWarnings */
/* global element, text, counted */

const statuses = {
  done: ["good", "Done"],
  failed: ["bad", "Failed"],
  unknown: ["bad", "Not known yet whether this was made"],
  in_progress: ["quiet", "Under way"],
  not_started: ["quiet", "Not started"],
};

const fieldWords = { repeat_text: "repeats", geo: "place on the map", markdown: "text", url: "link", appended: "adds", start: "starts", end: "ends" };

function label(change) {
  const name = change.field.replace(/[a-z_]+$/, (field) => fieldWords[field] ?? field.replaceAll("_", " "));
  if (change.continued) return `${name}, continued`;
  return change.at > 1 ? `${name}, further on` : name;
}

const units = { m: "minute", h: "hour", d: "day", w: "week" };

function inWords(field, value) {
  if (/(completed|flagged|all_day)$/.test(field)) return { true: "yes", false: "no" }[value] ?? value;
  if (!field.endsWith("alerts")) return value;
  return value.split(", ").map((alert) => alert.replace(/^(\d+)([mhdw])$/, (_, count, unit) => (count > 0 ? `${counted(Number(count), units[unit])} before` : "at that time"))).join(", ");
}

function drawChange(change) {
  return element("div", { class: "change" },
    element("span", { class: "quiet" }, text(label(change)), ": "),
    change.from && [element("del", {}, text(inWords(change.field, change.from))), " → "],
    change.to ? element("ins", {}, text(inWords(change.field, change.to))) : "nothing");
}

// worthALine leaves out a rule that is also given in words, and what is new and goes without saying, or stands in the step's heading.
function worthALine(step, change) {
  if (/(^|, )repeat$/.test(change.field)) return !step.changes.some((other) => other.field === `${change.field}_text`);
  if (change.from) return true;
  if (change.field === "completed") return change.to !== "false";
  return !(/^(title|name|subject|list|calendar|mailbox|start|due|time_zone|repeat_text)$/.test(change.field) && step.preview.includes(change.to));
}

function drawWarnings(warnings) {
  return (warnings ?? []).map((warning) => element("div", { class: "bad" }, text(warning)));
}

function drawOutcome(outcome) {
  const [tone, status] = statuses[outcome.status] ?? statuses.unknown;
  const failures = outcome.result?.failed_count ?? outcome.result?.failed?.length ?? 0;
  return [
    failures > 0 ? element("div", { class: "bad" }, `${status}, but ${counted(failures, "item")} failed`) : element("div", { class: tone }, status),
    outcome.error && element("div", {}, text(outcome.error.message)),
  ];
}

// heading falls back on the app, for a step that was never checked.
function heading(step) {
  const app = step.tool?.split("_")[0] ?? "an app";
  return step.preview ?? step.summary ?? `A change in ${app[0].toUpperCase()}${app.slice(1)}`;
}

// drawSteps lists a plan by its preview, its outcomes, or both. The preview of a plan's rest lacks the first steps.
function drawSteps(previews, outcomes) {
  const drawStep = (number, step, outcome) => element("li", { "data-number": number },
    element("div", {}, text(heading(step))),
    (step.changes ?? []).filter((change) => worthALine(step, change)).map(drawChange),
    drawWarnings(step.warnings),
    outcome && drawOutcome(outcome));
  const steps = outcomes?.length > 0
    ? outcomes.map((outcome, index) => drawStep(index + 1, previews?.find((step) => step.step === index + 1) ?? outcome, outcome))
    : (previews ?? []).map((step) => drawStep(step.step, step));
  return element("ol", { class: "steps" }, steps);
}
