// What the worker uses of Bun, whose own declarations would replace Node's.
declare module "bun:jsc" {
  export function edenGC(): number;
  export function releaseWeakRefs(): void;
}
