// The clock and the timed loops.

/** @typedef {{ call: (input: any) => any, inputs: any[], last?: unknown }} Operation */

const now = () => performance.now();
const nanoseconds = (/** @type {number} */ ms) => Math.round(ms * 1e6);

export { now, nanoseconds };

export function measureClock() {
  const reads = 500;
  let cost = Infinity;
  let resolution = Infinity;
  for (let round = 0; round < 40; round++) {
    const start = now();
    let previous = start;
    for (let read = 0; read < reads; read++) {
      const current = now();
      if (current > previous) resolution = Math.min(resolution, current - previous);
      previous = current;
    }
    cost = Math.min(cost, (previous - start) / reads);
  }
  return { clock_cost_ns: nanoseconds(cost), clock_resolution_ns: nanoseconds(resolution) };
}

/** Times one batch. Each result is stored in `operation.last`, so no call can be optimized away.
 * @param {Operation} operation @param {number} batch */
function sample(operation, batch) {
  const { call, inputs } = operation;
  const start = now();
  for (let done = 0; done < batch; done += inputs.length) {
    for (let index = 0; index < inputs.length; index++) operation.last = call(inputs[index]);
  }
  return now() - start;
}

/** @param {Operation} operation @param {number} batch */
async function sampleAwaiting(operation, batch) {
  const { call, inputs } = operation;
  const start = now();
  for (let done = 0; done < batch; done += inputs.length) {
    for (const input of inputs) operation.last = await call(input);
  }
  return now() - start;
}

/** @param {Operation} operation @param {number} calls @param {boolean} awaited */
export async function timeSingly(operation, calls, awaited) {
  const { call, inputs } = operation;
  const times = new Float64Array(calls);
  for (let index = 0; index < calls; index++) {
    const input = inputs[index % inputs.length];
    const start = now();
    operation.last = awaited ? await call(input) : call(input);
    times[index] = now() - start;
  }
  return times;
}

/** @param {Operation} operation @param {number} samples @param {number} batch
 * @param {boolean} awaited */
export async function timeBlock(operation, samples, batch, awaited) {
  const times = new Float64Array(samples);
  for (let index = 0; index < samples; index++) {
    times[index] = awaited ? await sampleAwaiting(operation, batch) : sample(operation, batch);
  }
  return times;
}
