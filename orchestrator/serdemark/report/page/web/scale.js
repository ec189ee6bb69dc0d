// An axis, which starts at zero or is logarithmic.

/** @typedef {{ low: number, high: number, ticks: number[], share: (value: number) => number }} Scale */

/**
 * @param {number[]} values
 * @param {boolean} logarithmic
 * @param {number} most How many ticks there is room for.
 * @returns {Scale} `share` tells how far along the axis a value lies, from 0 to 1.
 */
export function scaleOf(values, logarithmic, most) {
  const positive = values.filter((value) => value > 0);
  const largest = positive.reduce((a, b) => Math.max(a, b), positive[0] ?? 1);
  if (!logarithmic) {
    const high = largest * 1.04;
    return { low: 0, high, ticks: linearTicks(largest, most), share: (value) => value / high };
  }
  const [low, high] = [positive.reduce((a, b) => Math.min(a, b), largest) / 1.3, largest * 1.3];
  const share = (/** @type {number} */ value) =>
    Math.log(Math.max(value, low) / low) / Math.log(high / low);
  return { low, high, ticks: logTicks(low, high, most), share };
}

/** @type {(low: number, high: number, most: number) => number[]} */
function logTicks(low, high, most) {
  const first = Math.floor(Math.log10(low));
  const decades = Array.from(
    { length: Math.log10(high) - first + 1 },
    (_, at) => 10 ** (first + at),
  );
  const sets = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) =>
    decades.flatMap((d) => steps.map((step) => step * d)).filter((t) => t >= low && t <= high),
  );
  const every = Math.ceil(sets[3].length / most);
  return sets.find((set) => set.length <= most) ?? sets[3].filter((_, at) => at % every === 0);
}

/** @type {(high: number, most: number) => number[]} */
function linearTicks(high, most) {
  const decade = 10 ** Math.floor(Math.log10(high / most));
  const step = decade * ([1, 2, 5].find((each) => high / (each * decade) < most) ?? 10);
  return Array.from({ length: high / step + 1 }, (_, at) => at * step);
}
