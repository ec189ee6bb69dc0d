// For each format that some languages share, the libraries that they should use.
import { leaders, writeAndRead } from "./places.js";
import { run } from "./run.js";
import { formatsOf } from "./view.js";

/** Outputs of one binary format that differ in size by more than this have different layouts. */
const ALIKE = 1.15;

/**
 * @typedef {{ language: string, writers: Entry[], readers: Entry[] }} Team The best, then ties.
 * @typedef {object} Pairing
 * @property {string} format
 * @property {Team[]} teams
 * @property {Entry} writer
 * @property {Entry} reader
 * @property {Total} total
 * @property {boolean} alike Whether all the teams write outputs of about one size.
 */

/**
 * @param {View} view
 * @param {string} from The language that writes.
 * @param {string} to The language that reads.
 * @returns {Pairing[]} The fastest first.
 */
export function pairings(view, from, to) {
  const isAlone = view.languages.length === 1;

  /** @type {(format: string, pool: Entry[], alike: boolean) => Pairing[]} */
  const within = (format, pool, alike) => {
    const teams = view.languages.map((language) => {
      const own = pool.filter((entry) => entry.language === language);
      const best = (/** @type {string} */ time) =>
        leaders(view.contest, own, isAlone ? "round_trip" : time);
      return { language, writers: best("serialize"), readers: best("deserialize") };
    });
    if (teams.some((team) => !team.writers.length || !team.readers.length)) return [];
    const [writer] = teams[view.languages.indexOf(from)].writers;
    const [reader] = teams[view.languages.indexOf(to)].readers;
    return [{ format, teams, writer, reader, total: writeAndRead(writer, reader), alike }];
  };

  /** @param {string} format */
  const bestOf = (format) => {
    const all = view.spoken.filter((entry) => entry.format === format);
    if (isAlone || format === run.baselineFormat) return within(format, all, true);
    const usual = all.filter((entry) => !entry.ownLayout);
    const matched = usual.flatMap(({ size }) =>
      within(
        format,
        usual.filter((e) => e.size >= size && e.size <= ALIKE * size),
        true,
      ),
    );
    return matched.length ? matched.sort(byTotal).slice(0, 1) : within(format, usual, false);
  };

  return formatsOf(view.spoken).flatMap(bestOf).sort(byTotal);
}

/** @type {(a: Pairing, b: Pairing) => number} */
const byTotal = (a, b) => a.total.ns - b.total.ns;

/**
 * @param {View} view
 * @param {string} from
 * @param {string} to
 * @returns {{ writer: Entry, reader: Entry, total: Total } | null} Standard JSON at both ends.
 */
export function baseline(view, from, to) {
  const [writer, reader] = [from, to].map((language) =>
    view.spoken.find((entry) => entry.baseline && entry.language === language),
  );
  return writer && reader ? { writer, reader, total: writeAndRead(writer, reader) } : null;
}
