// Orders benchmarks.

/**
 * @param {Benchmark[]} benchmarks
 * @param {string} time An operation, or `round_trip`.
 * @returns {Benchmark[]} The benchmarks that have this time, fastest first.
 */
export const byTime = (benchmarks, time) =>
  benchmarks.filter(({ times }) => time in times).sort((a, b) => a.times[time] - b.times[time]);

/**
 * @template T
 * @param {T[]} points
 * @param {(point: T) => number} x
 * @param {(point: T) => number} y
 * @returns {T[]} The points that no other point dominates, sorted by x.
 */
export function paretoFront(points, x, y) {
  const dominates = (/** @type {T} */ a, /** @type {T} */ b) =>
    x(a) <= x(b) && y(a) <= y(b) && (x(a) < x(b) || y(a) < y(b));
  return points
    .filter((point) => !points.some((other) => dominates(other, point)))
    .sort((a, b) => x(a) - x(b));
}
