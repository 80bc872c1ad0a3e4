// The statistics on the CPU, beside numpy and dask.
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { openArray } from "@spillway/array-files/node";
import { cpuVector, type Statistics } from "@spillway/paged-vector/cpu";
import { checkStatistics } from "../../sample.ts";
import { toNumpyType } from "../peers/python-peers.ts";
import { type Contender, rateOf } from "../suite.ts";
import { createReadRate } from "./read-rate.ts";
import type { StreamRun } from "./run.ts";

const GOALS = { numpy: 1.4, dask: 8 };

export async function timeCpuStatistics(
  run: StreamRun,
  directory: string,
  byteLength: number,
): Promise<void> {
  const { python } = run;
  const hasDask = await run.checkPeer("dask", "find_dask_problem()");
  for (const dtype of ["f32", "f64"] as const) {
    const path = join(directory, `${dtype}.npy`);
    const expected = await python.run<Statistics>(
      `make_input("${dtype}.npy", "${toNumpyType(dtype)}", ${byteLength})`,
    );
    const createContender = (
      by: string,
      role: Contender["role"],
      compute: () => Promise<Statistics>,
    ): Contender => ({
      by,
      role,
      run: () =>
        rateOf(byteLength, () => compute().then((result) => () => checkStatistics(result, expected))),
    });
    await python.run(`tune("${dtype}.npy")`);
    if (hasDask) await python.run(`tune_dask("${dtype}.npy")`);
    const ours = createContender("Spillway on the CPU", "ours", async () => {
      await using vector = await cpuVector(await openArray(path));
      return await vector.statistics();
    });
    const numpy = createContender("numpy, chunked on all cores", "peer", () =>
      python.run(`numpy_statistics("${dtype}.npy")`),
    );
    const dask = createContender("dask", "peer", () => python.run(`dask_statistics("${dtype}.npy")`));
    await using reading = createReadRate(path, (await stat(path)).size);

    const work = `stats of ${dtype} on the CPU`;
    const getRate = await run.race(work, [ours, numpy, ...(hasDask ? [dask] : []), reading]);
    run.targets.push({
      what: `${work} ÷ numpy`,
      goal: GOALS.numpy,
      measured: getRate(ours) / getRate(numpy),
    });
    if (hasDask)
      run.targets.push({ what: `${work} ÷ dask`, goal: GOALS.dask, measured: getRate(ours) / getRate(dask) });
    await rm(path);
  }
}
