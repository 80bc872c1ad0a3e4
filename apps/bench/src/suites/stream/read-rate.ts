import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { checkClose } from "../../sample.ts";
import { type Contender, rateOf } from "../suite.ts";

const READER = `
const { parentPort, workerData: path } = require("node:worker_threads");
const fs = require("node:fs");
const [file, chunk] = [fs.openSync(path), new Uint8Array(1 << 20)];
parentPort.on("message", (nextChunk) => {
  let total = 0;
  for (let count = -1; count !== 0; total += count)
    count = fs.readSync(file, chunk, 0, chunk.length, Atomics.add(nextChunk, 0, 1) * chunk.length);
  parentPort.postMessage(total);
});`;

/** Blocking reads of a file on every core, each into a buffer that stays in that core's cache. */
export function createReadRate(path: string, fileBytes: number): Contender & AsyncDisposable {
  const workers = Array.from(
    { length: availableParallelism() },
    () => new Worker(READER, { eval: true, workerData: path, execArgv: [] }),
  );
  return {
    by: "reading the file on all cores",
    role: "limit",
    run: () =>
      rateOf(fileBytes, async () => {
        const nextChunk = new Int32Array(new SharedArrayBuffer(4));
        for (const worker of workers) worker.postMessage(nextChunk);
        const totals = await Promise.all(workers.map((worker) => once(worker, "message")));
        return () =>
          checkClose(
            "count of bytes read",
            totals.reduce((sum, [total]) => sum + total, 0),
            fileBytes,
            0,
          );
      }),
    [Symbol.asyncDispose]: async () => void (await Promise.all(workers.map((worker) => worker.terminate()))),
  };
}
