import { isMainThread, parentPort, workerData } from "node:worker_threads";
import { attachHeap } from "@spillway/slab-alloc";
import { PROBES } from "./probes.ts";

// Run as a process, this prints one probe's figure. Run as a worker, it is the pool's background thread.
if (isMainThread) {
  const [name, ...values] = JSON.parse(process.argv[2]!);
  console.log(String(await Reflect.apply(PROBES[name as keyof typeof PROBES], undefined, values)));
} else {
  const heap = attachHeap(workerData, { prewarm: 0 });
  heap.topUpPool();
  parentPort!.postMessage("ready");
  for (;;) heap.topUpPool(Number.POSITIVE_INFINITY);
}
