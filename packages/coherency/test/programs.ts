import { createPlanner } from "@spillway/coherency";
import { createChecker } from "@spillway/coherency/checker";
import { createModel, drive } from "@spillway/coherency/model";
import { seededRandom } from "#testing";
import { errorOf } from "./support.ts";

const TYPES = ["RO", "PV", "GC", "SC", "UC"];
const BOTH = ["compute", "transfer"];
const LAYOUTS = [[BOTH, ["transfer"]], [BOTH], [BOTH, ["transfer"], BOTH]];

/** The name of a step, fine enough that each can be left out alone. */
export function nameOf(step, queue) {
  if (step.kind === "wait") return queue === undefined ? "CPU wait" : "queue wait";
  if (step.kind === "barrier") return step.to.includes("host") ? "host barrier" : "barrier";
  return step.lines ? `${step.kind} ${step.lines}` : step.kind;
}

/**
 * Runs a random program under the planner, on the model or the checker. The seed picks the queues, the atom,
 * the caches and the buffers. CPU accesses stay open while other work goes on, and take their steps late.
 */
export function runProgram({ seed, gpuCaches, oracle, edit, steps = 120, byteLength = 45 }) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const device = { atomBytes: pick([4, 8, 16]), queues: LAYOUTS[seed % LAYOUTS.length], gpuCaches };
  const caches = {
    computeUnits: 2,
    lineBytes: 8,
    l1Bytes: pick([32, 1024]),
    l2Bytes: pick([64, 1024, 1024]),
  };
  const options = {
    ...device,
    ...caches,
    cpuCacheBytes: pick([32, 1024, 1024]),
    random: seededRandom(~seed),
  };
  const machine = oracle === "model" ? createModel(options) : createChecker(options);
  const planner = createPlanner(device);
  const driver = drive(planner, machine, edit);

  const buffers = Array.from({ length: 1 + below(3) }, () => ({ type: pick(TYPES) }));
  for (const buffer of buffers) {
    const route = buffer.type === "UC" ? "onion+" : pick(["garlic", "onion"]);
    driver.track(buffer, { type: buffer.type, byteLength, coherent: random() < 0.4, route });
  }
  const anyAccess = () => {
    const byteOffset = below(byteLength);
    const length = below(1 + Math.min(pick([4, 12, 45]), byteLength - byteOffset));
    return { buffer: pick(buffers), byteOffset, byteLength: length, write: random() < 0.5 };
  };

  const open = [];
  const isFree = (access) =>
    open.every(({ held, write }) => {
      const { buffer, byteOffset, byteLength: length } = planner.footprint(access);
      const apart = byteOffset >= held.byteOffset + held.byteLength || held.byteOffset >= byteOffset + length;
      return buffer !== held.buffer || apart || !(write || access.write);
    });
  const cpuShare = pick([0.05, 0.3]);
  for (let step = 0; step < steps; step++) {
    const queue = below(device.queues.length);
    if (random() < cpuShare) {
      const access = anyAccess();
      if (isFree(access))
        open.push({ held: planner.footprint(access), write: access.write, end: driver.beginCpu(access) });
    } else if (random() < 0.15) driver.submit(queue);
    else {
      const stage = pick(device.queues[queue]);
      const accesses = Array.from({ length: 1 + below(2) }, anyAccess);
      for (const access of accesses) access.write &&= stage === "transfer" || access.buffer.type !== "RO";
      driver.gpuCommand(queue, stage, accesses.filter(isFree));
    }
    if (open.length > 0 && random() < 0.4) open.splice(below(open.length), 1)[0].end();
    if (random() < 0.3) machine.advance?.();
  }
  for (const { end } of open) end();
  for (const queue of device.queues.keys()) driver.submit(queue);
  for (const buffer of buffers) driver.cpuAccess({ buffer, byteOffset: 0, byteLength, write: false });
  machine.drain?.();
  return machine;
}

/** The error that a program ends with, if any. */
export const failureOf = (program) => errorOf(() => runProgram(program));
