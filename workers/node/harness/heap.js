// Control of V8's collector, and its counters.
import { GCProfiler, getHeapStatistics } from "node:v8";

/** Three quarters of the semi-space that worker.toml sets: V8 schedules a scavenge at 80%. */
export const HEADROOM_BYTES = 24 << 20;

export function collect() {
  globalThis.gc?.({ type: "minor" });
}

/** Fills both semi-spaces once, so that no timed call pays for a first touch. */
export function touchNursery() {
  const sink = [[0]];
  for (let half = 0; half < 2; half++) {
    for (let filled = 0; filled < HEADROOM_BYTES; filled += 1 << 14) sink[0] = new Array(1 << 11);
    collect();
  }
}

/** Bytes in V8's heap and in Buffers. */
function inUse() {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** Runs some work, and tells what it allocated unless a collection hid that.
 * @template T @param {() => Promise<T>} work */
export async function watch(work) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = inUse();
  const result = await work();
  const grown = Math.max(0, inUse() - before);
  const collections = profiler.stop().statistics.length;
  return { result, collections, allocated: collections === 0 ? grown : undefined };
}
