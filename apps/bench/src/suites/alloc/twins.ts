import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { MissingTool } from "../../output.ts";
import { spinsFor } from "./barrier.ts";
import type { SeatResult } from "./worker.ts";
import type { Workload } from "./workloads.ts";

export type Twin = (load: Workload, threads: number) => Promise<Pick<SeatResult, "seconds" | "checksum">>;

export const execute = promisify(execFile);

/** Compiles twin.c into `folder`. Each run is a new process, which does the work twice and reports the second time. */
export async function buildTwin(allocator: "glibc" | "mimalloc", folder: string): Promise<Twin> {
  const program = join(folder, allocator);
  // A library lies beside its headers.
  const libraries = (process.env.CPATH?.split(delimiter) ?? []).map((headers) => join(headers, "../lib"));
  const mimalloc = [
    "-DMIMALLOC",
    ...libraries.flatMap((at) => [`-L${at}`, `-Wl,-rpath,${at}`]),
    "-lmimalloc",
  ];
  const source = fileURLToPath(import.meta.resolve("#alloc-twin"));
  await execute("cc", [
    "-O3",
    "-pthread",
    source,
    "-o",
    program,
    ...(allocator === "mimalloc" ? mimalloc : []),
  ]).catch((cause: Error): never => {
    throw new MissingTool(
      `bench alloc needs Linux, a C compiler and mimalloc to build its peers. ${cause.message}`,
    );
  });
  return async (
    { kind, slots, minBytes, maxBytes, steps, rounds }: Workload,
    threads: number,
  ): ReturnType<Twin> => {
    const values = [kind, slots, minBytes, maxBytes, steps, rounds, threads, spinsFor(threads), 2];
    const { stdout } = await execute(program, values.map(String));
    const [seconds, checksum] = stdout.trim().split(/\s/).slice(-2).map(Number);
    return { seconds: seconds!, checksum: checksum! };
  };
}
