// The cost of sending a message: serialize, compress, transfer, decompress and deserialize.
import { writeAndRead } from "./places.js";

/** @typedef {{ entry: Entry, bytes: number, compress: number, decompress: number }} Parcel */

/**
 * @param {Entry[]} entries
 * @param {string} codec
 * @returns {Parcel[]} For those that write and read, and whose compressed size is known.
 */
export const parcels = (entries, codec) =>
  entries.flatMap((entry) => {
    const figures = codec === "none" ? [entry.size, 0, 0] : entry.codecs[codec];
    if (!figures || !entry.times.round_trip) return [];
    const [bytes, compress, decompress] = figures;
    return { entry, bytes, compress, decompress };
  });

/**
 * @param {number} bytes
 * @param {number} megabits A second.
 */
export const wireNs = (bytes, megabits) => (8000 * bytes) / megabits;

/** @type {(parcel: Parcel, megabits: number) => Total} */
export const totalOf = ({ entry, bytes, compress, decompress }, megabits) =>
  writeAndRead(entry, entry, compress + wireNs(bytes, megabits) + decompress);

/**
 * Who has the least total, from an endless speed down to none.
 * @param {Parcel[]} all
 * @returns {{ parcel: Parcel, below: number }[]} Each leads below that many Mbit/s.
 */
export function crossovers(all) {
  const work = (/** @type {Parcel} */ parcel) => totalOf(parcel, Infinity).ns;
  const [first] = all.toSorted((a, b) => work(a) - work(b) || a.bytes - b.bytes);
  const leads = [];
  for (let lead = { parcel: first, below: Infinity }; lead;) {
    leads.push(lead);
    const { parcel: leader } = lead;
    [lead] = all
      .filter((parcel) => parcel.bytes < leader.bytes)
      .map((parcel) => {
        const savedAtOneMegabit = wireNs(leader.bytes - parcel.bytes, 1);
        return { parcel, below: savedAtOneMegabit / (work(parcel) - work(leader)) };
      })
      .sort((a, b) => b.below - a.below || a.parcel.bytes - b.parcel.bytes);
  }
  return leads;
}
