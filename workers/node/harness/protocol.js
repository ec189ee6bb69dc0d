// Parses requests and formats replies without JSON, which is itself benchmarked.

/** @typedef {Record<string, string>} Request */
/** @typedef {Record<string, string | number | boolean | number[] | undefined>} Reply */

/** @param {string} line @returns {Request} */
export function parseRequest(line) {
  const pairs = line.matchAll(/"(\w+)"\s*:\s*(?:"([^"]*)"|(\d+))/g);
  return Object.fromEntries(Array.from(pairs, ([, key, text, number]) => [key, text ?? number]));
}

/** @param {Reply} reply */
export function replyLine(reply) {
  const pairs = Object.entries(reply).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (typeof value === "string") return `"${key}":${quote(value)}`;
    return `"${key}":${Array.isArray(value) ? `[${value}]` : value}`;
  });
  return `{${pairs}}\n`;
}

/** @param {string} text */
function quote(text) {
  const escape = (/** @type {string} */ unit) =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/["\\]|[^ -~]/g, escape)}"`;
}
