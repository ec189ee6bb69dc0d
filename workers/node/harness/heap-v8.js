// Garbage collector control and counters for V8.
import { GCProfiler, getHeapStatistics } from "node:v8";

export function collect() {
  globalThis.gc?.({ type: "minor" });
}

/** Bytes in V8's heap and in Buffers. */
function inUse() {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** Runs `work` and counts collections. If there were none, also reports the bytes allocated.
 * @template T @param {() => Promise<T>} work */
export async function watch(work) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = inUse();
  const result = await work();
  const growth = Math.max(0, inUse() - before);
  const collections = profiler.stop().statistics.length;
  return { result, collections, allocated: collections === 0 ? growth : undefined };
}
