// Garbage collector control for JavaScriptCore (Bun), which has no collection or allocation
// counters.
import { edenGC, releaseWeakRefs } from "bun:jsc";

/** Several are used, because a stale stack slot can keep one alive. */
const CANARIES = 8;

export function collect() {
  edenGC();
}

/** Runs `work`, and uses unreferenced objects to detect whether a collection occurred.
 * This cannot count collections, so it reports nothing when they are included.
 * @template T @param {() => Promise<T>} work @param {boolean} excludesCollections */
export async function watch(work, excludesCollections) {
  if (!excludesCollections) return { result: await work() };
  const canaries = Array.from({ length: CANARIES }, () => new WeakRef({}));
  releaseWeakRefs();
  const result = await work();
  return { result, collections: canaries.every((canary) => canary.deref()) ? 0 : 1 };
}
