import { GpuError } from "@spillway/gpu-buffer";
import type { Flags } from "../flags.ts";
import { CommandError, MissingTool, printJson } from "../output.ts";
import { asShown } from "../report/figures.ts";
import { printReport } from "../report/tables.ts";
import { requireWritable, writeReport } from "../report/write.ts";
import { cpuName } from "../runner.ts";
import { SUITES } from "../suites/registry.ts";
import type { Report } from "../suites/suite.ts";

/** A `--device` that matches nothing is the user's mistake, and is not a reason to skip. */
function lacksTools(error: unknown, flags: Flags): boolean {
  if (error instanceof GpuError) return error.code === "NO_GPU" && flags.device === undefined;
  // Dawn and the Vulkan addon are optional dependencies.
  const { code, message } = error as NodeJS.ErrnoException;
  return (
    error instanceof MissingTool ||
    (code === "ERR_MODULE_NOT_FOUND" && /'(webgpu|@spillway\/native-vk)'/.test(message))
  );
}

export async function bench(
  only: string | undefined,
  flags: Flags & { readonly quick?: boolean; readonly html?: string },
  signal: AbortSignal,
): Promise<void> {
  if (flags.html !== undefined) await requireWritable(flags.html);
  const quick = flags.quick === true;
  const start = performance.now();
  const suites: Record<string, Report> = {};
  const skipped: Record<string, string> = {};
  for (const [name, load] of Object.entries(SUITES)) {
    if (only !== undefined && only !== name) continue;
    try {
      suites[name] = await (await load())({ flags, quick, signal });
      if (!flags.json) printReport(name, asShown(suites[name], quick));
    } catch (error) {
      if (only !== undefined || !lacksTools(error, flags)) throw error;
      skipped[name] = (error as Error).message;
      console.error(`Skipping the ${name} suite: ${skipped[name]}`);
    }
  }
  const reports = Object.values(suites);
  if (reports.length === 0) throw new CommandError("No suite can run on this machine.");
  if (flags.html !== undefined) await writeReport(flags.html, { suites, skipped, quick });
  if (!flags.json) return;
  const { backend, device } = reports[0]!;
  const peakGpuBytes = Math.max(...reports.map((report) => report.peakGpuBytes));
  printJson({
    suites,
    skipped,
    backend,
    device,
    cpu: cpuName(),
    seconds: (performance.now() - start) / 1000,
    peakGpuBytes,
  });
}
