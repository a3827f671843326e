// Numbers, times and names as people read them.

const DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });
const WHOLE = new Intl.NumberFormat("en");
/** Swedish writes 2026-01-31 09:30, which is also how the coordinator searches jobs. */
const MOMENT = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "short" });
const UTC = /(\d{4})-?(\d\d)-?(\d\d)T(\d\d):?(\d\d):?(\d\d)[.\d]*Z/g;

export function number(value) {
  if (value == null) return "–";
  return Number.isInteger(value) ? WHOLE.format(value) : DIGITS.format(value);
}

export function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Never rounds a share to 0% or 100% that is neither. */
export function percent(share) {
  const nearAnEnd = (share > 0 && share < 0.0095) || (share > 0.99 && share < 1);
  return `${nearAnEnd ? Math.max(0.01, Math.min(99.99, Math.round(10_000 * share) / 100)) : (100 * share).toFixed(0)}%`;
}

export function duration(seconds) {
  if (seconds < 10) return `${Number(seconds.toFixed(seconds < 1 ? 2 : 1))} s`;
  const whole = Math.round(seconds);
  const both = (large, unit, small, lesser) => `${Math.floor(large)} ${unit}${small ? ` ${small} ${lesser}` : ""}`;
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return both(whole / 60, "min", whole % 60, "s");
  return both(whole / 3600, "h", Math.floor(whole / 60) % 60, "min");
}

export function moment(instant) {
  return MOMENT.format(new Date(instant));
}

/** The coordinator's sentences give times in UTC, and the pages give all of them by the reader's clock. */
export function localTimes(text) {
  return text?.replace(UTC, (_, year, month, day, ...time) => moment(Date.UTC(year, month - 1, day, ...time.slice(0, 3))));
}

export function short(commit) {
  return commit.slice(0, 10);
}

export function repoName(url) {
  return url.replace(/(\.git)?\/*$/, "").split(/[/:]/).pop();
}

/** Ascending counts, as in "3–5, 9". */
export function ranges(counts) {
  const runs = [];
  for (const count of counts) {
    if (runs.at(-1)?.[1] === count - 1) runs.at(-1)[1] = count;
    else runs.push([count, count]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
}

export function assignments(values) {
  return Object.entries(values).map(([name, value]) => `${name}=${value}`).join("  ");
}

/** A line of tt-metal's log without its time, level and area. */
export function gist(line) {
  return line?.replace(/^\d{4}-[\d :.-]+\|[^|]*\|[^|]*\| */, "");
}

export function shellWord(text) {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
