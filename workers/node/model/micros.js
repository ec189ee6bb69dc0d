// A Date has only millisecond precision, so microsecond timestamps are counts. In JSON they are
// text.

/** @param {number} micros */
export function microsToText(micros) {
  const millis = Math.floor(micros / 1000);
  const rest = String(micros - 1000 * millis).padStart(3, "0");
  return `${new Date(millis).toISOString().slice(0, -1)}${rest}Z`;
}

/** @param {string} text */
export function microsFromText(text) {
  const rest = /\.\d{3}(\d{1,3})/.exec(text)?.[1] ?? "";
  return 1000 * Date.parse(text) + Number(rest.padEnd(3, "0"));
}
