// The cost of sending a message: serialize, compress, transfer, decompress and deserialize.

/** @typedef {{ benchmark: Benchmark, bytes: number, compress: number, decompress: number }} Transfer */

/**
 * @param {Benchmark[]} benchmarks
 * @param {string} codec
 * @returns {Transfer[]} One for each benchmark that has a round trip and a size for this codec.
 */
export const transfersOf = (benchmarks, codec) =>
  benchmarks.flatMap((benchmark) => {
    const costs = codec === "none" ? [benchmark.size, 0, 0] : benchmark.codecs[codec];
    if (!costs || !benchmark.times.round_trip) return [];
    const [bytes, compress, decompress] = costs;
    return { benchmark, bytes, compress, decompress };
  });

/**
 * @param {number} bytes
 * @param {number} megabits Per second.
 */
export const wireNs = (bytes, megabits) => (8000 * bytes) / megabits;

/** @type {(transfer: Transfer, megabits: number) => number} */
export const totalNs = ({ benchmark, bytes, compress, decompress }, megabits) =>
  benchmark.times.round_trip + compress + wireNs(bytes, megabits) + decompress;

/**
 * Checks whether a transfer is significantly slower than another. Only the round trips are
 * uncertain, so this uses the lower bound of their ratio.
 * @type {(scenario: Scenario, transfer: Transfer, other: Transfer, megabits: number) => boolean}
 */
export function isSlower({ minRatios }, transfer, other, megabits) {
  const [benchmark, rival] = [transfer.benchmark, other.benchmark];
  const minNs = (minRatios[benchmark.index][rival.index] ?? 0) * rival.times.round_trip;
  return (
    totalNs(transfer, megabits) - benchmark.times.round_trip + minNs > totalNs(other, megabits)
  );
}

/**
 * Finds the fastest library for each range of link speeds, from infinity down to zero.
 * @param {Transfer[]} transfers
 * @returns {{ transfer: Transfer, below: number }[]} Each is fastest below that speed, in Mbit/s.
 */
export function crossovers(transfers) {
  const cpuNs = (/** @type {Transfer} */ transfer) => totalNs(transfer, Infinity);
  const [first] = transfers.toSorted((a, b) => cpuNs(a) - cpuNs(b) || a.bytes - b.bytes);
  const leads = [];
  for (let lead = { transfer: first, below: Infinity }; lead;) {
    leads.push(lead);
    const { transfer: leader } = lead;
    [lead] = transfers
      .filter((transfer) => transfer.bytes < leader.bytes)
      .map((transfer) => {
        const savedAtOneMegabit = wireNs(leader.bytes - transfer.bytes, 1);
        return { transfer, below: savedAtOneMegabit / (cpuNs(transfer) - cpuNs(leader)) };
      })
      .sort((a, b) => b.below - a.below || a.transfer.bytes - b.transfer.bytes);
  }
  return leads;
}
