/* exported errorNotice, showWhole, moment, dayNumber, dayName, shortDay */
/* global element, text, show, notice, host */

// Other fixes are advice to the model.
const fixedByPeople = ["permission_needed"];

function errorNotice(error) {
  return notice("alert", element("p", {}, text(error.message.replace(/^The user /, "You "))), fixedByPeople.includes(error.code) && element("p", { class: "quiet" }, text(error.fix)));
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
    return show(draw(result), notice("alert", `${soFar} This answer has expired, since the data has changed.`));
  }
  return showWhole(tool, { ...next, [paging.field]: [...list, ...next[paging.field]] }, draw);
}

const dayInMilliseconds = 86_400_000;

// moment reads "Tue 2027-03-09 15:00" as it stands: the browser may be in another zone than the Mac.
// Only a time that the clocks show twice has an offset.
function moment(shown) {
  const [, day, clock, sign, offset] = /(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d)(?:([+-])(\d\d:\d\d))?)?/.exec(shown);
  const minutes = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
  return { day: dayNumber(day), minute: minutes(clock ?? "00:00"), clock, offset: offset && Number(`${sign}1`) * minutes(offset) };
}

function dayNumber(day) {
  return Date.parse(`${day}T00:00Z`) / dayInMilliseconds;
}

function dayName(number, format) {
  return new Date(number * dayInMilliseconds).toLocaleDateString("en-GB", { timeZone: "UTC", ...format });
}

// shortDay has the year only where it is not that of the day beside which it stands.
function shortDay(number, beside) {
  const isSameYear = dayName(number, { year: "numeric" }) === dayName(beside, { year: "numeric" });
  return dayName(number, { day: "numeric", month: "short", year: isSameYear ? undefined : "numeric" });
}
