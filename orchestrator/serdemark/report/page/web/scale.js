// Axis scales: linear from zero, or logarithmic.

/** @typedef {{ low: number, high: number, ticks: number[], position: (value: number) => number }} Scale */

/**
 * @param {number[]} values
 * @param {boolean} logarithmic
 * @param {number} maxTicks
 * @returns {Scale} `position` maps a value to its place on the axis, from 0 to 1.
 */
export function scaleOf(values, logarithmic, maxTicks) {
  const positive = values.filter((value) => value > 0);
  const largest = positive.reduce((a, b) => Math.max(a, b), positive[0] ?? 1);
  if (!logarithmic) {
    const high = largest * 1.04;
    return {
      low: 0,
      high,
      ticks: linearTicks(largest, maxTicks),
      position: (value) => value / high,
    };
  }
  const [low, high] = [positive.reduce((a, b) => Math.min(a, b), largest) / 1.3, largest * 1.3];
  const position = (/** @type {number} */ value) =>
    Math.log(Math.max(value, low) / low) / Math.log(high / low);
  return { low, high, ticks: logTicks(low, high, maxTicks), position };
}

/** @type {(low: number, high: number, maxTicks: number) => number[]} */
function logTicks(low, high, maxTicks) {
  const first = Math.floor(Math.log10(low));
  const decades = Array.from(
    { length: Math.log10(high) - first + 1 },
    (_, index) => 10 ** (first + index),
  );
  const sets = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) =>
    decades
      .flatMap((decade) => steps.map((step) => step * decade))
      .filter((tick) => tick >= low && tick <= high),
  );
  const stride = Math.ceil(sets[3].length / maxTicks);
  return (
    sets.find((set) => set.length <= maxTicks) ?? sets[3].filter((_, index) => index % stride === 0)
  );
}

/** @type {(high: number, maxTicks: number) => number[]} */
function linearTicks(high, maxTicks) {
  const decade = 10 ** Math.floor(Math.log10(high / maxTicks));
  const step = decade * ([1, 2, 5].find((multiple) => high / (multiple * decade) < maxTicks) ?? 10);
  return Array.from({ length: high / step + 1 }, (_, index) => index * step);
}
