// What a choice costs at a message rate, as the driver's `advice/cost.py` computes it.
import { cores, size } from "./formatting.js";
import { compare } from "./recommendation.js";
import { run } from "./run.js";
import { scaled, sum, total } from "./statistics.js";

const SECONDS_PER_DAY = 86400;

/** @param {string} text Returns messages per second, or NaN, for a rate such as 2k or 5M/h. */
export function parseRate(text) {
  const { pattern, factors, periods } = run.advice.rate;
  const match = new RegExp(`^${pattern}$`).exec(text.trim());
  return match ? (Number(match[1]) * factors[match[2]]) / periods[match[3] ?? "s"] : NaN;
}

/** @type {(choice: Choice, rate: number, transport: string, loads?: Load[]) => Estimate} */
export function estimate(choice, rate, transport, loads = choice.loads) {
  const { items } = choice.picks[0].benchmark;
  const [sent, compressNs, decompressNs] = [0, 1, 2].map((index) =>
    sum(
      choice.writers.map(
        ({ role, benchmark }) => role.writeShare * benchmark.transports[transport][index],
      ),
    ),
  );
  const codecNs = compressNs + sum(choice.readers.map(({ role }) => role.readShare)) * decompressNs;
  const cpuTime = (/** @type {string[]} */ ...operations) =>
    total(
      loads
        .filter(({ operation }) => operations.includes(operation))
        .map(({ cpu, share }) => scaled(cpu, share)),
    );
  const messageNs = loads.length
    ? [cpuTime("serialize").value, cpuTime("deserialize").value]
    : [choice.writeNs / items, choice.readNs / items];
  const [write, read, codec] = [...messageNs, codecNs].map((ns) => (rate * ns) / 1e9);
  return {
    ...{ choice, rate, transport, loads, write, read, codec },
    cores: write + read + codec,
    bytesPerDay: rate * SECONDS_PER_DAY * (choice.size / items),
    sentPerDay: rate * SECONDS_PER_DAY * sent,
    time: loads.length
      ? scaled(cpuTime("serialize", "deserialize"), 1, codecNs)
      : scaled(choice.time, 1 / items, codecNs),
  };
}

/** @param {Estimate} option */
export const costCells = (option) => [
  ...[option.write, option.read, option.codec, option.cores].map(cores),
  ...[option.bytesPerDay, option.sentPerDay].map(size),
];

/** @param {Estimate} option */
export function memoryText({ loads }) {
  if (!loads.length) return "";
  const threads = Math.max(...loads.map((load) => load.threads));
  return `${size(Math.max(...loads.map(({ peakBytes }) => peakBytes)))} on ${threads} CPU${threads > 1 ? "s" : ""}`;
}

/** @param {Estimate[]} pair An option and its baseline. The load counts only if both have it. */
export function savingText(...pair) {
  const [option, baseline] = pair.every(({ loads }) => loads.length)
    ? pair
    : pair.map(({ choice, rate, transport }) => estimate(choice, rate, transport, []));
  const outcome =
    run.advice.outcomes[compare(option.choice, baseline.choice, [option.time, baseline.time])];
  const [savedCores, savedBytes] = [
    baseline.cores - option.cores,
    baseline.sentPerDay - option.sentPerDay,
  ];
  const direction = (/** @type {number} */ saved) => (saved > 0 ? "less" : "more");
  const amount = cores(Math.abs(savedCores));
  const parts = [
    outcome
      ? `${outcome} in cores`
      : `${amount} ${amount === "1" ? "core" : "cores"} ${direction(savedCores)}`,
    savedBytes && `${size(Math.abs(savedBytes))} ${direction(savedBytes)} a day`,
  ];
  const text = parts.filter(Boolean).join(", ");
  return Boolean(pair[0].loads.length) === Boolean(pair[1].loads.length)
    ? text
    : `${text} (on one thread, ${cores(option.cores)} against ${cores(baseline.cores)} cores)`;
}
