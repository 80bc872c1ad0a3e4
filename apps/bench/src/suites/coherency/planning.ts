// The planner's own cost. These are real times, of this CPU.
import { type Access, createPlanner } from "@spillway/coherency";

export const CHAIN_COMMANDS = 1000;
const SLOT_BYTES = 256;

export interface Chain {
  readonly name: string;
  /** The barriers between dispatches that a chain must get, and no more. */
  readonly barriers: number;
  /** The slots that a command reads and writes, beside its own slot of uniforms. */
  slots(command: number): { read: [first: number, count: number]; write: number };
}

export const CHAINS: readonly Chain[] = [
  {
    name: "each reads the last one's output",
    barriers: CHAIN_COMMANDS - 1,
    slots: (command) => ({ read: [command % 2, 1], write: 1 - (command % 2) }),
  },
  {
    name: "independent, on 2,000 scattered ranges",
    barriers: 0,
    slots: (command) => {
      const pair = 2 * ((command * 387) % CHAIN_COMMANDS);
      return { read: [pair, 1], write: pair + 1 };
    },
  },
  {
    name: "500 write a piece each, then 500 read them all",
    barriers: 1,
    slots: (command) => ({
      read: command < 500 ? [1000, 1] : [0, 1000],
      write: 2 * command + (command < 500 ? 0 : 1),
    }),
  },
];

/** Gives nanoseconds a command. */
export function timeChain({ name, barriers, slots }: Chain, repeats: number): number {
  const planner = createPlanner<object>({ queues: [["compute", "transfer"], ["transfer"]] });
  const [uniforms, data] = [{}, {}];
  const byteLength = 2 * CHAIN_COMMANDS * SLOT_BYTES;
  planner.track(uniforms, { type: "RO", byteLength, coherent: true });
  planner.track(data, { type: "GC", byteLength, coherent: true });
  const commands = Array.from({ length: CHAIN_COMMANDS }, (_, command): Access<object>[] => {
    const { read, write } = slots(command);
    return [
      { buffer: uniforms, byteOffset: command * SLOT_BYTES, byteLength: 16, write: false },
      { buffer: data, byteOffset: read[0] * SLOT_BYTES, byteLength: read[1] * SLOT_BYTES, write: false },
      { buffer: data, byteOffset: write * SLOT_BYTES, byteLength: SLOT_BYTES, write: true },
    ];
  });
  let steps = 0;
  const start = performance.now();
  for (let serial = 1; serial <= repeats; serial++) {
    for (const accesses of commands) steps += planner.gpuCommand(0, "compute", accesses).length;
    steps += planner.submit(0).length;
    planner.finished(0, serial);
  }
  const elapsedMs = performance.now() - start;
  if (steps !== barriers * repeats) {
    throw new Error(`Wrong answer: ${steps / repeats} steps, not ${barriers}, for the chain "${name}".`);
  }
  return (elapsedMs * 1e6) / (repeats * CHAIN_COMMANDS);
}
