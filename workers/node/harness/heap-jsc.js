// Control of JavaScriptCore's collector, in Bun. It has no counter of collections or of allocation.
import { edenGC, releaseWeakRefs } from "bun:jsc";

/** A stale word on the stack can keep one alive, but not all. */
const CANARIES = 8;

export function collect() {
  edenGC();
}

/** Runs some work, and tells by objects that nothing holds whether a collection fell into it.
 * One cannot be told from several, so where several are expected it tells nothing.
 * @template T @param {() => Promise<T>} work @param {boolean} excludesCollections */
export async function watch(work, excludesCollections) {
  if (!excludesCollections) return { result: await work() };
  const canaries = Array.from({ length: CANARIES }, () => new WeakRef({}));
  releaseWeakRefs();
  const result = await work();
  return { result, collections: canaries.every((canary) => canary.deref()) ? 0 : 1 };
}
