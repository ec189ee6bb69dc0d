// Who is ahead, and who is tied. The driver decides who beats whom, and this only looks that up.

/**
 * @param {Benchmark[]} benchmarks
 * @param {string} time An operation, or `round_trip`.
 * @param {TimeKind} [kind]
 * @returns {Benchmark[]} Those that have this time, the fastest first.
 */
export const byTime = (benchmarks, time, kind = "times") =>
  benchmarks.filter((each) => each[kind][time]).sort((a, b) => a[kind][time].ns - b[kind][time].ns);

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
 * @returns {Benchmark[]} The fastest, and then those that no rival beats.
 */
export const leaders = (rivals, time, kind) =>
  byTime(rivals, time, kind).filter(
    (each, at) => at === 0 || !rivals.some((rival) => isBeatenBy(each[kind][time], rival)),
  );

/**
 * @template T
 * @param {T[]} points
 * @param {(point: T) => number} across
 * @param {(point: T) => number} up
 * @returns {T[]} Those that no other matches on both counts and betters on one, left to right.
 */
export function paretoFront(points, across, up) {
  const betters = (/** @type {T} */ a, /** @type {T} */ b) =>
    across(a) <= across(b) && up(a) <= up(b) && (across(a) < across(b) || up(a) < up(b));
  return points
    .filter((point) => !points.some((other) => betters(other, point)))
    .sort((a, b) => across(a) - across(b));
}
