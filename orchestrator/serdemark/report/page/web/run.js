// The run's data, which is embedded in the page.

/** @param {string} id */
const embedded = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** @type {Run} */
export const run = embedded("run-data");

/** @type {Record<string, string> | undefined} */
let packed;

/**
 * Decompresses one result's samples. This is done on demand, so that the page opens quickly.
 * @param {string} key
 * @returns {Promise<Stretch[]>}
 */
export async function samplesOf(key) {
  packed ??= embedded("sample-data");
  const bytes = Uint8Array.from(atob(packed?.[key] ?? ""), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** @param {string} language */
export const titleOf = (language) => run.languages[language].title;

/**
 * @template T
 * @param {T[]} values
 */
export const distinct = (values) => [...new Set(values)];
