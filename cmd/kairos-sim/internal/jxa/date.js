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
