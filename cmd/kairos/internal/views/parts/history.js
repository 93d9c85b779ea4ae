/* global element, text, notice, counted, host, showWhole, moment, dayNumber, dayName */

// More bars than this would be thinner than a pixel at 320 px, so neighbours are joined.
const mostBars = 120;

function firstDay(period) {
  return /^\d{4}-\d\d$/.test(period) ? dayNumber(`${period}-01`) : moment(period).day;
}

// unlogged reports whether the log missed some of these days.
function unlogged(coverage, first, last) {
  if (!coverage.first) return true;
  if (first < moment(coverage.first).day || last > moment(coverage.last).day) return true;
  return (coverage.gaps ?? []).some((gap) => moment(gap.from).day <= last && moment(gap.to).day >= first);
}

function barsOf(result) {
  const { periods, range } = result;
  const perBar = Math.ceil(periods.length / mostBars);
  const bars = [];
  for (let i = 0; i < periods.length; i += perBar) {
    const joined = periods.slice(i, i + perBar);
    const following = periods[i + perBar];
    const first = Math.max(firstDay(joined[0].period), moment(range.since).day);
    // While parts are missing, the last bar ends where its own last period starts.
    const lastOfAll = result.paging?.has_more ? firstDay(joined.at(-1).period) : moment(range.until).day;
    const last = following ? firstDay(following.period) - 1 : lastOfAll;
    const sum = (field) => joined.reduce((total, period) => total + (period[field] ?? 0), 0);
    const logged = joined.some((period) => period.plays !== null);
    bars.push({ first, last, logged, plays: sum("plays"), uncertain: sum("uncertain_day_plays"), gap: !logged || unlogged(result.coverage, first, last) });
  }
  return bars;
}

function date(day) {
  return dayName(day, { day: "numeric", month: "short", year: "numeric" });
}

function describe(bar) {
  const days = bar.first === bar.last ? date(bar.first) : `${date(bar.first)} to ${date(bar.last)}`;
  if (!bar.logged) return `${days}: not logged`;
  const uncertain = bar.uncertain > 0 ? `, ${bar.uncertain} of them perhaps on another day` : "";
  if (bar.gap && bar.plays === 0) return `${days}: logged only in part, without a play`;
  return `${days}: ${counted(bar.plays, "play")}${uncertain}${bar.gap ? "; the log has a gap here" : ""}`;
}

function key(kind, words) {
  return element("span", {}, element("span", { class: `key ${kind}` }), words);
}

// The chart is a slider: arrow keys or the pointer choose a bar, which is then put into words.
function drawChart(bars) {
  const most = Math.max(1, ...bars.map((bar) => bar.plays));
  const part = (kind, plays) => element("span", { class: kind, style: { height: `${(100 * plays) / most}%` } });
  const columns = bars.map((bar) => element("div", { class: bar.gap ? "period gap" : "period" }, part("uncertain", bar.uncertain), part("sure", bar.plays - bar.uncertain)));
  const chart = element("div", { class: "chart", role: "slider", tabindex: 0, "aria-label": "Plays over time", "aria-valuemin": 0, "aria-valuemax": bars.length - 1 }, columns);
  const reading = element("p", { id: "reading" });
  let chosen = 0;
  const choose = (index) => {
    columns[chosen].classList.remove("chosen");
    chosen = Math.min(Math.max(index, 0), bars.length - 1);
    columns[chosen].classList.add("chosen");
    reading.textContent = describe(bars[chosen]);
    chart.setAttribute("aria-valuenow", chosen);
    chart.setAttribute("aria-valuetext", reading.textContent);
  };
  columns.forEach((column, index) => (column.onpointerenter = () => choose(index)));
  chart.onkeydown = (event) => {
    const wanted = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: bars.length - 1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    choose(wanted);
  };
  choose(bars.length - 1);
  return [
    element("div", { class: "ends" }, `Up to ${counted(most, "play")}`),
    chart,
    element("div", { class: "ends" }, element("span", {}, date(bars[0].first)), element("span", {}, date(bars.at(-1).last))),
    element("div", { class: "legend" },
      key("sure", "Plays"),
      bars.some((bar) => bar.uncertain > 0) && key("uncertain", "Perhaps on another day"),
      bars.some((bar) => bar.gap) && key("gap", "Not logged, or only in part")),
    reading,
  ];
}

function whyNotLogged({ coverage, range, log_off }) {
  if (!coverage.first) return log_off ? "" : "The log has not begun yet.";
  if (moment(range.until).day <= moment(coverage.first).day) return `The log began on ${date(moment(coverage.first).day)}.`;
  const gap = coverage.gaps?.[0];
  if (!gap) return "These days are still to come.";
  const cause = log_off ? "" : " The Mac was asleep, Music was closed, or the log was off.";
  return `The log has a gap from ${date(moment(gap.from).day)} to ${date(moment(gap.to).day)}.${cause}`;
}

function drawHistory(result) {
  const bars = barsOf(result);
  // No play on days that were seen only in part is no sign of silence.
  const logged = bars.some((bar) => bar.plays > 0 || !bar.gap) || result.paging?.has_more;
  const query = host.input.query ?? host.input.search;
  const total = `${counted(result.total_plays, "play")}${bars.some((bar) => bar.gap) ? " logged" : ""}`;
  return [
    element("h1", {}, logged ? total : "Not logged", query && [": ", text(query)]),
    element("p", { class: "quiet" }, `${date(moment(result.range.since).day)} to ${date(moment(result.range.until).day)}`),
    logged ? drawChart(bars) : notice("status", "What was played on these days is not known. ", whyNotLogged(result)),
    result.log_off && notice("status", "The play log is off. To switch it on, run ", element("code", {}, "kairos install --music-log on"), " on the Mac."),
    logged && element("details", { class: "quiet" }, element("summary", {}, "How plays are counted"),
      "Kairos compares Music's play counts once an hour, so only songs in the library count. Plays during a gap are counted after it, and plays on other devices once they have synced."),
  ];
}

host.start((result) => showWhole("music_history_timeline", result, drawHistory));
