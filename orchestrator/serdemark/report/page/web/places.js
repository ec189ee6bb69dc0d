// Who is ahead, and who is tied.
import { run } from "./run.js";

/**
 * @param {Entry[]} entries
 * @param {string} time An operation, or `round_trip`.
 * @returns {Entry[]} Those that have this time, the fastest first.
 */
export const byTime = (entries, time) =>
  entries.filter((entry) => entry.times[time]).sort((a, b) => a.times[time].ns - b.times[time].ns);

/**
 * @param {Contest} contest
 * @param {Entry[]} rivals
 * @param {string} time
 * @returns {Entry[]} Those that no rival beats, the fastest first.
 */
export function leaders(contest, rivals, time) {
  const mask = rivals.reduce(
    (sum, each) => sum | (1n << BigInt(contest.entries.indexOf(each))),
    0n,
  );
  return byTime(rivals, time).filter((each) => !(BigInt(`0x${each.times[time].beatenBy}`) & mask));
}

/**
 * @param {Entry} writer
 * @param {Entry} reader
 * @param {number} [more] Further time, taken as exact.
 * @returns {Total}
 */
export function writeAndRead(writer, reader, more = 0) {
  const [write, read] = [writer.times.serialize.ns, reader.times.deserialize.ns];
  const [first, second] = [writer.cases.serialize.margin, reader.cases.deserialize.margin];
  const isKnown = first !== undefined && second !== undefined;
  return {
    ns: write + read + more,
    slack: isKnown ? Math.hypot(write * first, read * second) : null,
  };
}

/**
 * The rule for single cases, carried over to sums: slower by more than a tie and the noise.
 * @param {Total} total
 * @param {Total} other
 */
export function isSlower(total, other) {
  if (total.slack === null || other.slack === null) return total.ns > run.unsure * other.ns;
  const gap = total.ns - other.ns;
  return total.ns > run.tie * other.ns && gap > Math.hypot(total.slack, other.slack);
}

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
