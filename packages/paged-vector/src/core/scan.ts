import type { Elements } from "./elements.ts";
import type { Frames } from "./frames.ts";
import type { JobOptions } from "./job.ts";
import { stateOf } from "./state.ts";
import type { Vector } from "./vector.ts";
import { isPageAligned, type Pace, planWindows, runPages } from "./window-plan.ts";
import { type AccessMode, type Route, WindowRun } from "./window-run.ts";

/** The same whole rows of every vector in a job. */
export interface Window {
  readonly index: number;
  readonly firstRow: number;
  readonly rows: number;
  /** The rows that `read` vectors have before and after the window's own: the halo, which the array's ends cut unless it is periodic. */
  readonly haloBefore: number;
  readonly haloAfter: number;
}

export interface Participant<F extends Frames> {
  readonly vector: Vector<F, Elements>;
  readonly mode: AccessMode;
  readonly rowBytes: number;
  /** Its windows have the halo whatever the mode, and go round the page table, which must be empty. */
  readonly route?: (window: Window) => Route;
}

export interface ScanSpec<F extends Frames> {
  readonly participants: readonly Participant<F>[];
  readonly totalRows: number;
  readonly pace: Pace;
  readonly halo?: number;
  /** The row before the first is the last. */
  readonly periodic?: boolean;
  /** Starts with windows of negative rows, for participants that have a route. */
  readonly leadRows?: number;
  readonly maxRows?: number;
}

export interface Kernel<F extends Frames, Result> {
  /** Starts the work on a loaded window. Called in window order, without waiting for earlier results. */
  launch(window: Window, runs: readonly WindowRun<F>[]): Result | Promise<Result>;
  /** Called straight after `launch`. The next window is not launched before its promise settles. */
  afterLaunch?: ((window: Window) => unknown) | undefined;
  /** Takes each result, in window order. The window `depth` further on is not launched before this. */
  retire?(result: Result): void;
}

/** One pass over some vectors, with the loads, kernels and write-backs of several windows overlapped. */
export class Scan<F extends Frames> {
  readonly windowRows: number = 0;
  /** The most windows in flight, so `index % depth` picks scratch that no other window is using. */
  readonly depth: number = 0;
  readonly #spec: ScanSpec<F>;
  readonly #aligned: boolean[] = [];

  /** Plans the windows and takes the frames. The caller must hold the vectors, through `runJob`. */
  static async open<F extends Frames>(spec: ScanSpec<F>): Promise<Scan<F>> {
    // Windows go straight to and from the array, so it must have what paged kernels left in the frames.
    for (const { vector } of spec.participants) await stateOf(vector).pager.transfers.flush();
    return new Scan(spec);
  }

  private constructor(spec: ScanSpec<F>) {
    const { participants, totalRows, pace, halo = 0, periodic = false, maxRows = totalRows } = spec;
    this.#spec = spec;
    if (totalRows === 0) return;
    const planned = participants.map((participant) => ({
      pager: stateOf(participant.vector).pager,
      rowBytes: participant.rowBytes,
      halo: hasHalo(participant) ? halo : 0,
      periodic: periodic && halo > 0 && hasHalo(participant),
    }));
    ({ windowRows: this.windowRows, depth: this.depth } = planWindows(planned, totalRows, pace, maxRows));
    for (const vector of planned) {
      const aligned = isPageAligned(vector, this.windowRows, totalRows);
      vector.pager.reserve(runPages(vector, this.windowRows, totalRows), this.depth, aligned);
      this.#aligned.push(aligned);
      const { threadedIo, byteLength, stats, geometry, capacity } = vector.pager;
      const mayBeResident = stats.faults > 0 && geometry.pageCount <= capacity;
      if (!mayBeResident) threadedIo?.prepare(byteLength);
    }
  }

  /** Settles only when no window is using its frames any more. */
  async run<Result>(kernel: Kernel<F, Result>, { signal, onProgress }: JobOptions): Promise<void> {
    const { participants, totalRows, leadRows = 0 } = this.#spec;
    const bytesPerRow = participants.reduce((sum, { rowBytes }) => sum + rowBytes, 0);
    const inFlight: { window: Window; runs: WindowRun<F>[]; done: Promise<Result> }[] = [];
    let claimed: WindowRun<F>[] = [];
    let lastLaunch: Promise<unknown> = Promise.resolve();
    // The first error stops every window at its next step, and is the one that the caller sees.
    const stop = new AbortController();
    const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
    const halt = (error: unknown): void => stop.abort(error);

    const start = (window: Window, runs: WindowRun<F>[]): Promise<Result> => {
      const launched = allSettled([lastLaunch, ...runs.map((run) => run.load(stopped))], halt).then(() => {
        stopped.throwIfAborted();
        for (const run of runs) run.begin();
        return { result: kernel.launch(window, runs) };
      });
      const handedOver = launched.then(() => kernel.afterLaunch?.(window));
      lastLaunch = handedOver.catch(halt);
      const done = launched.then(async ({ result }) => {
        await allSettled([result, handedOver, ...runs.map((run) => run.finish(stopped))], halt);
        stopped.throwIfAborted();
        return result;
      });
      done.catch(halt);
      return done;
    };
    const retireOldest = async (): Promise<void> => {
      const { window, runs, done } = inFlight[0]!;
      const result = await done;
      inFlight.shift();
      for (const run of runs) run.release();
      kernel.retire?.(result);
      onProgress?.({
        doneBytes: Math.max(0, window.firstRow + window.rows) * bytesPerRow,
        totalBytes: totalRows * bytesPerRow,
      });
    };

    try {
      stopped.throwIfAborted();
      for (let index = 0, row = 0 - leadRows; row < totalRows; index++) {
        const window = this.#window(index, row);
        row += window.rows;
        if (inFlight.length === this.depth) await retireOldest();
        while (claimed.length < participants.length) {
          const run = this.#claim(window, claimed.length);
          if (run) claimed.push(run);
          else await retireOldest();
        }
        stopped.throwIfAborted();
        inFlight.push({ window, runs: claimed, done: start(window, claimed) });
        claimed = [];
      }
      while (inFlight.length > 0) await retireOldest();
    } catch (error) {
      halt(error);
      await Promise.allSettled(inFlight.map(({ done }) => done));
      for (const run of [...claimed, ...inFlight.flatMap(({ runs }) => runs)]) run.release();
      throw stopped.reason;
    }
  }

  #window(index: number, firstRow: number): Window {
    const { totalRows, halo = 0, periodic } = this.#spec;
    const rows = Math.min(this.windowRows, (firstRow < 0 ? 0 : totalRows) - firstRow);
    return {
      index,
      firstRow,
      rows,
      haloBefore: periodic ? halo : Math.min(halo, firstRow),
      haloAfter: periodic ? halo : Math.min(halo, totalRows - firstRow - rows),
    };
  }

  #claim(window: Window, index: number): WindowRun<F> | undefined {
    const participant = this.#spec.participants[index]!;
    const { vector, mode, rowBytes, route } = participant;
    const [before, after] = hasHalo(participant) ? [window.haloBefore, window.haloAfter] : [0, 0];
    const range = {
      byteOffset: (window.firstRow - before) * rowBytes,
      byteLength: (before + window.rows + after) * rowBytes,
      route: route?.(window),
    };
    return WindowRun.claim(stateOf(vector).pager, mode, range, this.#aligned[index]!);
  }
}

function hasHalo({ mode, route }: Participant<Frames>): boolean {
  return mode === "read" || route !== undefined;
}

/** Waits for all of the work, and reports each failure as it happens. */
function allSettled(work: readonly unknown[], onError: (error: unknown) => void): Promise<unknown> {
  return Promise.all(work.map((item) => Promise.resolve(item).catch(onError)));
}
