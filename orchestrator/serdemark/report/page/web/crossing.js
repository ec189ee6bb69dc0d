// What the trials found, as questions about entries.
import { run } from "./run.js";

/**
 * @param {Contest} contest
 * @param {Entry} writer
 * @param {Entry} reader
 * @returns {boolean} Whether the reader got back just what the writer was given.
 */
export function reads(contest, writer, reader) {
  if (!writer.times.serialize || !reader.times.deserialize) return false;
  const cell = contest.matrices?.[writer.format]?.cells[writer.label]?.[reader.label];
  return writer === reader || cell?.[0] === "same";
}

/**
 * An ability that was not tried is not met.
 * @param {Contest} contest
 * @param {Entry} entry
 * @param {string[]} abilities
 * @param {string[]} languages Each must have a library that reads the entry's bytes.
 */
export const meets = (contest, entry, abilities, languages) =>
  abilities.every((ability) => run.answers[entry.library]?.[ability]?.[0] === "yes") &&
  languages.every((language) =>
    contest.entries.some((other) => other.language === language && reads(contest, entry, other)),
  );
