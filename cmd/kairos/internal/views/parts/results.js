/* exported errorNotice, showWhole, moment, dayNumber, dayName */
/* global element, text, show, notice, host */

function errorNotice(error) {
  return notice("alert", element("p", {}, text(error.message)), error.fix && element("p", { class: "quiet" }, text(error.fix)));
}

// showWhole draws a read's result, and fetches its other parts if it has any.
async function showWhole(tool, result, draw) {
  if (result.error) return show(errorNotice(result.error));
  const paging = result.paging;
  if (!paging?.has_more) return show(draw(result));
  const list = result[paging.field];
  if (!Array.isArray(list)) return show(draw(result), notice("status", "A long text is shortened here."));

  const soFar = `Showing ${list.length} of ${paging.total}.`;
  show(draw(result), notice("status", `${soFar} Loading the rest…`));
  const next = await host.call(tool, { ...host.input, cursor: paging.cursor });
  if (next.error) {
    const retry = element("button", {}, "Try again");
    retry.onclick = () => showWhole(tool, result, draw);
    return show(draw(result), notice("alert", element("p", {}, `${soFar} `, text(next.error.message)), retry));
  }
  if (next.paging?.changed || next.paging?.field !== paging.field) {
    return show(draw(result), notice("alert", `${soFar} This answer has expired, since the data has changed. Ask again for the rest.`));
  }
  return showWhole(tool, { ...next, [paging.field]: [...list, ...next[paging.field]] }, draw);
}

const dayInMilliseconds = 86_400_000;

// moment reads "Tue 2027-03-09 15:00" as it stands: the browser may be in another zone than the Mac.
function moment(shown) {
  const [, day, hours, minutes] = /(\d{4}-\d\d-\d\d)(?: (\d\d):(\d\d))?/.exec(shown);
  return { day: dayNumber(day), minute: Number(hours ?? 0) * 60 + Number(minutes ?? 0), clock: hours && `${hours}:${minutes}` };
}

function dayNumber(day) {
  return Date.parse(`${day}T00:00Z`) / dayInMilliseconds;
}

function dayName(number, format) {
  return new Date(number * dayInMilliseconds).toLocaleDateString("en-GB", { timeZone: "UTC", ...format });
}
