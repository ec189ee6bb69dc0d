// For each format that some languages share, the libraries that they should use.
import { reads } from "./crossing.js";
import { byTime, leaders, writeAndRead } from "./places.js";
import { titleOf } from "./run.js";
import { formatsOf } from "./view.js";

/**
 * @typedef {{ language: string, writers: Entry[], readers: Entry[] }} Team The best, then ties.
 * @typedef {{ writer: Entry, reader: Entry, total: Total }} Pair
 * @typedef {Pair & { format: string, teams: Team[], isMutual: boolean }} Pairing
 * Where it is mutual, every team's readers read every team's writers.
 */

/** @type {(pool: Entry[], language: string, time: string) => Entry[]} */
const fastestOf = (pool, language, time) =>
  byTime(
    pool.filter((entry) => entry.language === language),
    time,
  );

/** @type {(writer: Entry, reader: Entry) => Pair} */
const pair = (writer, reader) => ({ writer, reader, total: writeAndRead(writer, reader) });

/** @type {(a: Pair, b: Pair) => number} */
const byTotal = (a, b) => a.total.ns - b.total.ns;

/**
 * @param {View} view
 * @param {string} from The language that writes.
 * @param {string} to The language that reads.
 * @returns {Pairing[]} The mutual ones first, and then by time.
 */
export function pairings(view, from, to) {
  const best = (/** @type {string} */ format) => {
    const pool = view.spoken.filter((entry) => entry.format === format);
    const found = view.languages.length === 1 ? alone(view, pool) : across(view, pool, from, to);
    return found ? [{ format, ...found }] : [];
  };
  const rows = formatsOf(view.spoken).flatMap(best);
  return rows.sort((a, b) => +b.isMutual - +a.isMutual || byTotal(a, b));
}

/** @type {(view: View, pool: Entry[]) => Omit<Pairing, "format"> | null} */
function alone({ contest, languages: [language] }, pool) {
  const best = leaders(contest, pool, "round_trip");
  const teams = [{ language, writers: best, readers: best }];
  return best.length ? { ...pair(best[0], best[0]), teams, isMutual: true } : null;
}

/** @type {(view: View, pool: Entry[], from: string, to: string) => Omit<Pairing, "format"> | null} */
function across(view, pool, from, to) {
  const working = fastestOf(pool, from, "serialize")
    .flatMap((writer) =>
      fastestOf(pool, to, "deserialize")
        .filter((reader) => reads(view.contest, writer, reader))
        .map((reader) => pair(writer, reader)),
    )
    .sort(byTotal);
  for (const each of working) {
    const teams = completed(view, pool, each);
    if (teams) return { ...each, teams, isMutual: true };
  }
  if (!working.length) return null;
  const [{ writer, reader }] = working;
  const teams = [
    { language: from, writers: [writer], readers: [] },
    { language: to, writers: [], readers: [reader] },
  ];
  return { ...working[0], teams, isMutual: false };
}

/**
 * Give every language a writer and a reader that work with each other and with this pair.
 * @param {View} view
 * @param {Entry[]} pool
 * @param {Pair} given
 * @returns {Team[] | null}
 */
function completed({ contest, languages }, pool, given) {
  /** @type {(language: string, writers: Entry[]) => Entry[]} */
  const readersOf = (language, writers) =>
    fastestOf(pool, language, "deserialize").filter((reader) =>
      writers.every((writer) => reads(contest, writer, reader)),
    );
  /** @type {(writers: Entry[]) => Entry[] | null} */
  const extend = (writers) => {
    const isRead =
      writers.every((writer) => reads(contest, writer, given.reader)) &&
      languages.every((language) => readersOf(language, writers).length);
    const next = languages.find((language) => !writers.some((w) => w.language === language));
    if (!isRead || !next) return isRead ? writers : null;
    for (const writer of fastestOf(pool, next, "serialize")) {
      const found = extend([...writers, writer]);
      if (found) return found;
    }
    return null;
  };
  const writers = extend([given.writer]);
  if (!writers) return null;
  const readers = languages.map((language) =>
    language === given.reader.language ? given.reader : readersOf(language, writers)[0],
  );

  /** @type {(chosen: Entry, fit: Entry[], time: string) => Entry[]} */
  const withTies = (chosen, fit, time) => {
    const best = leaders(contest, fit, time);
    return best.includes(chosen) ? [chosen, ...best.filter((each) => each !== chosen)] : [chosen];
  };
  const tiedWriters = writers.flatMap((writer) => {
    const fit = fastestOf(pool, writer.language, "serialize").filter((each) =>
      readers.every((reader) => reads(contest, each, reader)),
    );
    return withTies(writer, fit, "serialize");
  });
  return languages.map((language, at) => ({
    language,
    writers: tiedWriters.filter((writer) => writer.language === language),
    readers: withTies(readers[at], readersOf(language, tiedWriters), "deserialize"),
  }));
}

/**
 * @param {View} view
 * @param {Pairing[]} rows
 * @param {string} from
 * @param {string} to
 * @returns {string[]} A line for each format that both ends have, and in which no pair works.
 */
export function unpaired({ contest, spoken, languages }, rows, from, to) {
  const missing = formatsOf(spoken).filter((format) => rows.every((row) => row.format !== format));
  return (languages.length > 1 ? missing : []).flatMap((format) => {
    const pool = spoken.filter((entry) => entry.format === format);
    const [writer] = fastestOf(pool, from, "serialize");
    const [reader] = fastestOf(pool, to, "deserialize");
    if (!writer || !reader) return [];
    const matrix = contest.matrices?.[format];
    const cell = matrix?.cells[writer.label]?.[reader.label];
    const cause = cell ? ` ${reader.label}, reading ${writer.label}: ${matrix.details[cell[1]]}` : "";
    return [`No ${format} pair works from ${titleOf(from)} to ${titleOf(to)}.${cause}`];
  });
}

/**
 * @param {View} view
 * @param {string} from
 * @param {string} to
 * @returns {Pair | null} Standard JSON at both ends, if that works.
 */
export function baseline({ contest }, from, to) {
  const [writer, reader] = [from, to].map((language) =>
    contest.entries.find((entry) => entry.baseline && entry.language === language),
  );
  return writer && reader && reads(contest, writer, reader) ? pair(writer, reader) : null;
}
