const extraPercent = 0;
const sink = {};

/** Encodes a value, after encoding and discarding the first `extraPercent` of its items. */
export function encode(value, items) {
  sink.last = Buffer.from(JSON.stringify(items.slice(0, (items.length * extraPercent) / 100)));
  return Buffer.from(JSON.stringify(value));
}
