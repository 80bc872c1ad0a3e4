import { strictEqual } from "node:assert";
import { Worker } from "node:worker_threads";
import { attachHeap, createHeap } from "@spillway/slab-alloc";
import { expect, onTestFinished, test } from "vitest";
import { assertDisjoint, assertWhole, freeAll, MIB, randomFrom } from "./support/heaps.ts";
import { RACES } from "./support/races.ts";
import { CUE, DIRECTOR, ORDER, passTurn } from "./support/stage.ts";

// A schedule says which thread starts, and before which contested accesses the running thread is preempted.
// A word is contested if two threads have used it in some run, and one of them wrote it.

/** Schedules with two or more preemptions in each race. Raise it with INTERLEAVINGS for a deeper search. */
const BUDGET = Number(process.env.INTERLEAVINGS ?? 500);

const shared = (Type, length) => new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));

function openStage(name) {
  const { setup, scripts, freed = [] } = RACES[name];
  const first = createHeap({ maxBytes: 2 * MIB, maxThreads: 4 });
  const { handle } = first;
  first.detach();
  const books = new Int32Array(handle.books);
  const pristine = books.slice();
  const [cues, box] = [shared(Int32Array, 16), shared(Int32Array, 128)];
  const [accesses, contested] = [shared(Uint8Array, books.length), shared(Uint8Array, books.length)];
  const threads = scripts.map((_, me) => me);
  for (const me of threads) {
    const workerData = { me, name, handle, cues, box, accesses, contested };
    const worker = new Worker(new URL("./support/stage.ts", import.meta.url), { workerData });
    onTestFinished(() => worker.terminate());
  }

  function order(thread, what) {
    cues[CUE.order] = what;
    passTurn(cues, DIRECTOR, thread);
    strictEqual(cues[CUE.failed], 0, "a script threw");
  }

  function play(starter, direction, switches) {
    books.set(pristine);
    box.fill(-1);
    for (const thread of threads) order(thread, ORDER.attach);
    for (const [step, [thread]] of setup.entries()) order(thread, step);
    cues.fill(0, CUE.switches).set(switches, CUE.switches);
    cues.set([(1 << threads.length) - 1, 0, direction], CUE.running);
    order(starter, ORDER.race);

    using judge = attachHeap(handle, { prewarm: 0 });
    judge.check({ othersIdle: true });
    const live = box.filter((offset, index) => offset >= 0 && !freed.includes(index));
    assertDisjoint(judge, live);
    freeAll(judge, live);
    for (const thread of threads) order(thread, ORDER.detach);
    judge.trim();
    assertWhole(judge);
  }

  return {
    threads,
    /** Returns how many contested accesses there were. */
    run(starter, direction, switches) {
      try {
        play(starter, direction, switches);
      } catch (cause) {
        throw new Error(`Schedule ${JSON.stringify({ starter, direction, switches })} failed`, { cause });
      }
      return cues[CUE.steps];
    },
    learn() {
      contested.set(accesses.map((mask) => mask > 0x80 && (mask & 0x7f & (mask - 1)) !== 0));
    },
  };
}

test.each(Object.keys(RACES))("%s", (name) => {
  const { threads, run, learn } = openStage(name);
  const random = randomFrom(1);
  const direction = () => 1 + random(threads.length - 1);
  for (const starter of threads) run(starter, 1, []);
  learn();
  let steps = 0;
  for (const starter of threads) {
    const length = run(starter, 1, []);
    const stride = Math.ceil((length / BUDGET) * threads.length);
    for (let at = 1; at <= length; at += stride) steps = Math.max(steps, run(starter, direction(), [at]));
  }
  learn();
  expect(steps).toBeGreaterThan(3);
  for (let left = BUDGET; left > 0; left--) {
    const switches = Array.from({ length: 2 + random(5) }, () => 1 + random(steps));
    run(random(threads.length), direction(), switches);
  }
});
