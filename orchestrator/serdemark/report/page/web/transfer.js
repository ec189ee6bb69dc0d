// The cost of sending a message: serialize, compress, transfer, decompress and deserialize.

/** @typedef {{ benchmark: Benchmark, bytes: number, compress: number, decompress: number }} Parcel */

/**
 * @param {Benchmark[]} benchmarks
 * @param {string} codec
 * @returns {Parcel[]} For those that write and read, and whose compressed size is known.
 */
export const parcels = (benchmarks, codec) =>
  benchmarks.flatMap((benchmark) => {
    const costs = codec === "none" ? [benchmark.size, 0, 0] : benchmark.codecs[codec];
    if (!costs || !benchmark.times.round_trip) return [];
    const [bytes, compress, decompress] = costs;
    return { benchmark, bytes, compress, decompress };
  });

/**
 * @param {number} bytes
 * @param {number} megabits A second.
 */
export const wireNs = (bytes, megabits) => (8000 * bytes) / megabits;

/** @type {(parcel: Parcel, megabits: number) => number} */
export const totalNs = ({ benchmark, bytes, compress, decompress }, megabits) =>
  benchmark.times.round_trip.ns + compress + wireNs(bytes, megabits) + decompress;

/**
 * Only the round trips are in doubt, and the driver says how close those may be. The rest is exact.
 * @type {(scenario: Scenario, parcel: Parcel, other: Parcel, megabits: number) => boolean}
 */
export function isSlower({ leastRatios }, parcel, other, megabits) {
  const [own, rival] = [parcel.benchmark, other.benchmark];
  const leastNs = (leastRatios[own.index][rival.index] ?? 0) * rival.times.round_trip.ns;
  return totalNs(parcel, megabits) - own.times.round_trip.ns + leastNs > totalNs(other, megabits);
}

/**
 * Who has the least total, from an endless speed down to none.
 * @param {Parcel[]} all
 * @returns {{ parcel: Parcel, below: number }[]} Each leads below that many Mbit/s.
 */
export function crossovers(all) {
  const work = (/** @type {Parcel} */ parcel) => totalNs(parcel, Infinity);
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
