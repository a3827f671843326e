// Axes for the charts.

/** Maps values between two ends to pixels between two others. */
export function linear(low, high, from, to) {
  return (value) => Math.round(10 * (from + ((value - low) / (high - low || 1)) * (to - from))) / 10;
}

/** Round values between two ends, at most about `most` of them. */
export function ticks(low, high, most) {
  const least = (high - low || 1) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  return multiples([1, 2, 5, 10].map((it) => it * power).find((it) => it >= least), low, high);
}

/** The same for seconds from 0, in whole minutes or hours where there are many. */
export function timeTicks(seconds, most) {
  const step = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600].find((it) => it * most >= seconds);
  if (seconds <= 10 * most) return ticks(0, seconds, most);
  return step ? multiples(step, 0, seconds) : ticks(0, seconds / 86_400, most / 2).map((days) => days * 86_400);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => Number(((first + n) * step).toPrecision(12)));
}

export function extent(values) {
  return values.reduce(([low, high], it) => [Math.min(low, it), Math.max(high, it)], [Infinity, -Infinity]);
}
