// Rankings and ties. The driver runs the statistical tests; this module looks up their results.

/**
 * @param {Benchmark[]} benchmarks
 * @param {string} time An operation, or `round_trip`.
 * @param {TimeKind} [kind]
 * @returns {Benchmark[]} The benchmarks that have this time, fastest first.
 */
export const byTime = (benchmarks, time, kind = "times") =>
  benchmarks
    .filter((benchmark) => benchmark[kind][time])
    .sort((a, b) => a[kind][time].ns - b[kind][time].ns);

/**
 * @param {Ranked} time
 * @param {{ index: number }} rival
 */
export const isBeatenBy = (time, rival) =>
  Boolean((BigInt(`0x${time.beatenBy}`) >> BigInt(rival.index)) & 1n);

/**
 * @param {Benchmark[]} rivals
 * @param {string} time
 * @param {TimeKind} kind
 * @returns {Benchmark[]} The fastest benchmark, followed by those tied with it.
 */
export const leaders = (rivals, time, kind) =>
  byTime(rivals, time, kind).filter(
    (benchmark, index) =>
      index === 0 || !rivals.some((rival) => isBeatenBy(benchmark[kind][time], rival)),
  );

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
