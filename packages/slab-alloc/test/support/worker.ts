import { attachHeap } from "@spillway/slab-alloc";
import { joinParent } from "../../../../tools/src/testing/threads.ts";
import { ok, randomFrom } from "./heaps.ts";

const { data, post } = await joinParent();
const { job, handle, id, slots, steps } = data;
const heap = attachHeap(handle, { id });
const words = new Int32Array(heap.buffer);
const random = randomFrom(id);
const randomSize = () => 16 + random([100, 100, 1000, 1000, 8000, 60_000][random(6)]);

const JOBS = {
  /** Swaps stamped blocks into shared slots, and checks and frees whichever comes out. */
  swap() {
    for (let step = 0; step < steps; step++) {
      const offset = heap.alloc(randomSize());
      heap.view(Int32Array, offset).fill(id * steps + step);
      const other = Atomics.exchange(slots, random(slots.length), offset);
      if (other >= 0) {
        const stamped = heap.view(Int32Array, other);
        ok(
          stamped.every((word) => word === stamped[0]),
          `the block at ${other} was overwritten`,
        );
        heap.free(other);
      }
      if (step % 5000 === 0) heap.trim();
    }
    heap.check();
    heap.detach();
    post("done");
  },
  /** Runs until terminated. Each live block is in `slots`, apart from the one in hand. */
  churn() {
    for (let step = 0; ; step++) {
      const slot = random(slots.length);
      const old = Atomics.exchange(slots, slot, -1);
      if (old >= 0) heap.free(old);
      const offset = heap.alloc(randomSize());
      words[offset >> 2] = step;
      const displaced = Atomics.exchange(slots, slot, offset);
      if (displaced >= 0) heap.free(displaced);
      if (step === 500) post("running");
    }
  },
  pool() {
    for (;;) if (heap.topUpPool(Number.POSITIVE_INFINITY) > 0) post("filled");
  },
};

JOBS[job]();
