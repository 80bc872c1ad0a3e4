import { performance } from "node:perf_hooks";
import type { Tier } from "../tiers/tier.ts";

/** The share of its time that the thread must spend waiting before it has any to spare. */
const IDLE_SHARE = 0.5;
/** The most spare time that is saved up, and the most that is owed. */
const MAX_SAVED_MS = 10;
const MAX_OWED_MS = 100;

/**
 * Has a tier take pages at their first reading only in time that would go on waiting for the network. Its own writes
 * do not count as waiting, so a slow disk cannot hold a scan up either.
 */
export function inSpareTime(tier: Tier): Tier {
  let spareMs = 0;
  let last = performance.eventLoopUtilization();
  let idleInWritesMs = 0;
  return {
    ...tier,
    busy() {
      const now = performance.eventLoopUtilization();
      const { idle, active } = performance.eventLoopUtilization(now, last);
      spareMs += Math.max(0, idle - idleInWritesMs) - IDLE_SHARE * (idle + active);
      spareMs = Math.min(MAX_SAVED_MS, Math.max(-MAX_OWED_MS, spareMs));
      last = now;
      idleInWritesMs = 0;
      return spareMs < 0;
    },
    async write(byteOffset, from) {
      const before = performance.nodeTiming.idleTime;
      await tier.write(byteOffset, from);
      idleInWritesMs += performance.nodeTiming.idleTime - before;
    },
  };
}
