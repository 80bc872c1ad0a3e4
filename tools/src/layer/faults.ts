import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../testing.ts";

/** Each device counts its own calls, from 1. */
export interface Faults {
  /** The first vkAllocateMemory that fails. */
  readonly failAllocation?: number;
  /** How many fail from there on. Default 1; Infinity for all. */
  readonly failureCount?: number;
  /** The first submission that is dropped. */
  readonly loseAtSubmit?: number;
  /** How long the device hangs before it admits the loss. With 0, the default, that submission fails. */
  readonly lossDelayMs?: number;
}

export interface LayerEvent {
  /** `fail` is an injected allocation failure, and `full` one for want of room in the heap. */
  readonly event: "allocate" | "fail" | "full" | "free" | "flush" | "invalidate" | "submit" | "lose";
  readonly type?: number;
  readonly offset?: number;
  readonly bytes?: number;
  readonly family?: number;
}

export interface Watch {
  /** Runs `open`. The devices that it creates have the faults, and log their calls, for life. */
  apply<T>(open: () => T | Promise<T>): Promise<T>;
  events(kind: LayerEvent["event"]): LayerEvent[];
}

/** For use inside a test that runs under the layer. */
export function watchDevice(faults: Faults = {}): Watch {
  const log = join(temporaryFolder(), "layer.jsonl");
  writeFileSync(log, "");
  const variables = Object.entries({
    SPILLWAY_LAYER_LOG: log,
    SPILLWAY_LAYER_FAIL_ALLOCATION: faults.failAllocation ?? 0,
    SPILLWAY_LAYER_FAILURE_COUNT: Math.min(faults.failureCount ?? 1, Number.MAX_SAFE_INTEGER),
    SPILLWAY_LAYER_LOSE_AT_SUBMIT: faults.loseAtSubmit ?? 0,
    SPILLWAY_LAYER_LOSS_DELAY_MS: faults.lossDelayMs ?? 0,
  });
  return {
    async apply(open) {
      for (const [name, value] of variables) process.env[name] = `${value}`;
      try {
        return await open();
      } finally {
        for (const [name] of variables) delete process.env[name];
      }
    },
    events: (kind) =>
      readFileSync(log, "utf8")
        .split("\n")
        .flatMap((line): LayerEvent[] => (line ? [JSON.parse(line)] : []))
        .filter(({ event }) => event === kind),
  };
}
