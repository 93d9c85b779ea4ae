// goja's local time is the host's. This makes it the simulated Mac's.
(function (eastOfUTC) {
  const Native = Date;
  const day = 86400000;
  const wall = (date) => new Native(date.getTime() + eastOfUTC(date.getTime() || 0));
  const instant = (ms) => {
    if (Number.isNaN(ms)) return ms;
    const before = ms - eastOfUTC(ms - day);
    const after = ms - eastOfUTC(ms + day);
    return before + eastOfUTC(before) !== ms && after + eastOfUTC(after) === ms ? after : before;
  };
  for (const part of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"]) {
    Native.prototype["get" + part] = function () {
      return wall(this)["getUTC" + part]();
    };
    if (part === "Day") continue;
    Native.prototype["set" + part] = function (...values) {
      return this.setTime(instant(wall(this)["setUTC" + part](...values)));
    };
  }
  Native.prototype.getTimezoneOffset = function () {
    return -eastOfUTC(this.getTime()) / 60000;
  };
  const two = (number) => String(number).padStart(2, "0");
  const printing = (print) =>
    function () {
      return Number.isNaN(this.getTime()) ? "Invalid Date" : print(wall(this), -this.getTimezoneOffset());
    };
  const dayText = (shown) => shown.toUTCString().replace(/^(\w+), (\d+) (\w+) (\S+).*/, "$1 $3 $2 $4");
  const offsetText = (east) => `GMT${east < 0 ? "-" : "+"}${two(Math.floor(Math.abs(east) / 60))}${two(Math.abs(east) % 60)}`;
  const timeText = (shown, east) => `${shown.toISOString().slice(-13, -5)} ${offsetText(east)}`;
  const localDay = (shown) => `${shown.getUTCMonth() + 1}/${shown.getUTCDate()}/${shown.getUTCFullYear()}`;
  const localTime = (shown) => `${shown.getUTCHours() % 12 || 12}${shown.toISOString().slice(-11, -5)} ${shown.getUTCHours() < 12 ? "AM" : "PM"}`;
  Native.prototype.toDateString = printing(dayText);
  Native.prototype.toTimeString = printing(timeText);
  Native.prototype.toString = printing((shown, east) => `${dayText(shown)} ${timeText(shown, east)}`);
  Native.prototype.toLocaleDateString = printing(localDay);
  Native.prototype.toLocaleTimeString = printing(localTime);
  Native.prototype.toLocaleString = printing((shown) => `${localDay(shown)}, ${localTime(shown)}`);
  const withoutZone = /^\d{4}-\d\d-\d\dT[\d:.]+$/;
  globalThis.Date = new Proxy(Native, {
    construct(target, parts) {
      if (parts.length > 1) return new Native(instant(Native.UTC(...parts)));
      if (typeof parts[0] === "string" && withoutZone.test(parts[0])) {
        return new Native(instant(Native.parse(parts[0] + "Z")));
      }
      return new Native(...parts);
    },
    get: (target, name) => (name === Symbol.hasInstance ? (value) => value instanceof Native : target[name]),
  });
});
