// Control of V8's collector, and its counters.
import { GCProfiler, getHeapStatistics } from "node:v8";

export function collect() {
  globalThis.gc?.({ type: "minor" });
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
