// Garbage collector control and counters for the current JavaScript engine.

/**
 * @typedef {object} Engine
 * @property {() => void} collect Empties the young heap.
 * @property {<T>(work: () => Promise<T>, excludesCollections: boolean) =>
 *   Promise<{ result: T, collections?: number, allocated?: number }>} watch
 *   Runs `work`, and returns its result with the counters that the engine provides.
 */

/** @type {Engine} */
export const { collect, watch } = await import(process.versions.bun ? "./heap-jsc.js" : "./heap-v8.js");

/** Three quarters of the young heap that worker.toml sets: V8 schedules a scavenge at 80%. */
export const HEADROOM_BYTES = 24 << 20;

/** The headroom and some slack, but under the size at which worker.toml has malloc use mmap. */
const BUFFER_BYTES = 30 << 20;

/** Fills both of V8's semi-spaces, and the memory that malloc gives to Buffers, so that no timed
 * call pays for a page fault. Warm-up does not: its longer blocks leave more headroom unused. */
export function touchHeap() {
  Buffer.allocUnsafeSlow(BUFFER_BYTES).fill(1);
  const sink = [[0]];
  for (let half = 0; half < 2; half++) {
    for (let filled = 0; filled < HEADROOM_BYTES; filled += 1 << 14) sink[0] = new Array(1 << 11);
    collect();
  }
}
