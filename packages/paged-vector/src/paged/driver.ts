// The rounds of one job: serve the parked blocks, launch those that can run, and read back what they want next.
import { ArrayError } from "@spillway/core";
import { Control, type ControlOptions } from "./control.ts";
import { Scheduler } from "./scheduler.ts";
import type { Tasks } from "./tasks.ts";

export interface PagedStats {
  /** Dispatches, and the times that a block came back from one unfinished. */
  readonly rounds: number;
  readonly parks: number;
  /** Pages that were read because a block asked, and because a prefetcher did. */
  readonly faults: number;
  readonly prefetches: number;
  /** Over all the job's vectors. What is still dirty when it ends is not counted as written. */
  readonly bytesRead: number;
  readonly bytesWritten: number;
}

export interface PagedProgress extends PagedStats {
  readonly doneBlocks: number;
  readonly totalBlocks: number;
}

export interface DriveOptions extends ControlOptions {
  readonly tasks: Tasks;
  readonly maxRounds: number;
  readonly onProgress: ((progress: PagedProgress) => void) | undefined;
}

/** How long blocks that could run wait for others to join them. */
const GRACE_MS = 2;
/** A software driver does best if what is read is still in the CPU's cache when its kernel runs. */
const AHEAD_BYTES = { software: 16 << 20, hardware: 256 << 20 };

/** A job with none of its own under way can be waiting only for the write-backs of a commit or a copy. */
function othersTransfers(vectors: DriveOptions["vectors"]): Promise<unknown> {
  const busy = vectors.filter(({ pager }) => [...pager.transfers.busyFrames].length > 0);
  if (busy.length > 0) return Promise.all(busy.map(({ pager }) => pager.transfers.settled()));
  throw new ArrayError(
    "FAILED",
    "A vector lost its pages under a paged kernel. Restore or close an array only between jobs.",
  );
}

export async function drive(options: DriveOptions): Promise<PagedStats> {
  const { gpu, vectors, tasks, blocks, maxRounds, onProgress } = options;
  const sum = (count: (vector: (typeof vectors)[0]) => number): number =>
    vectors.reduce((total, vector) => total + count(vector), 0);
  const readBefore = sum(({ pager }) => pager.stats.bytesRead);
  const writtenBefore = sum(({ pager }) => pager.stats.bytesWritten);
  using control = new Control(options);
  const aheadBytes = gpu.info.software ? AHEAD_BYTES.software : AHEAD_BYTES.hardware;
  const scheduler = new Scheduler({ ...options, slots: control.slots, aheadBytes });
  let rounds = 0;
  const stats = (): PagedStats => ({
    rounds,
    parks: scheduler.parks,
    faults: sum(({ faults }) => faults),
    prefetches: sum(({ prefetches }) => prefetches),
    bytesRead: sum(({ pager }) => pager.stats.bytesRead) - readBefore,
    bytesWritten: sum(({ pager }) => pager.stats.bytesWritten) - writtenBefore,
  });
  // Half go at a time, so that one half's transfers run beside the other's kernel.
  const enough = (): boolean => scheduler.ready.length >= scheduler.landing;

  try {
    while (scheduler.doneBlocks < blocks) {
      tasks.signal.throwIfAborted();
      scheduler.serve();
      if (scheduler.ready.length === 0) {
        if (tasks.count === 0) tasks.run(othersTransfers(vectors), undefined);
        await tasks.until(
          () =>
            scheduler.ready.length > 0 || scheduler.landing === 0 || vectors.some(({ stalled }) => stalled),
        );
        if (scheduler.ready.length === 0) continue;
      }
      if (!enough()) await tasks.until(enough, GRACE_MS);
      tasks.signal.throwIfAborted();
      if (rounds >= maxRounds) {
        const { doneBlocks } = scheduler;
        const message = `${blocks - doneBlocks} of ${blocks} blocks had not finished after ${rounds} rounds. Raise maxRounds if the kernel does end.`;
        throw new ArrayError("ROUND_LIMIT", message, { maxRounds, doneBlocks, blocks });
      }
      const launched = scheduler.launch();
      await control.round(++rounds, launched);
      scheduler.returned(rounds, launched);
      onProgress?.({ ...stats(), doneBlocks: scheduler.doneBlocks, totalBlocks: blocks });
    }
    await tasks.until(() => false);
    tasks.signal.throwIfAborted();
    return stats();
  } finally {
    await tasks.stop();
    for (const vector of vectors) vector.release();
  }
}
