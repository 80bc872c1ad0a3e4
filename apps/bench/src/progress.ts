import type { Progress } from "@spillway/paged-vector/cpu";

export type OnProgress = (progress: Progress) => void;

/** Runs work with a progress bar on stderr, if that is a terminal. */
export async function withProgress<T>(
  label: string,
  work: (onProgress?: OnProgress) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work();
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  const format = `${label} {bar} {percentage}%  {eta_formatted} left`;
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
  bar.start(1, 0);
  try {
    return await work(({ doneBytes, totalBytes }) => bar.update(doneBytes / totalBytes));
  } finally {
    bar.stop();
  }
}
