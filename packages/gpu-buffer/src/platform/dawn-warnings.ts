// Whenever Dawn finds a Vulkan adapter, it warns that it has lowered two limits that Spillway does not use. It writes
// straight to file descriptor 2 and has no setting for that, so only a redirection keeps the lines from the user.
import { randomUUID } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const STDERR = 2;
const LIMIT_WARNING = /^Warning: maxDynamic\w+ artificially reduced .*\n/gm;

type Redirect = <T>(call: () => T) => T;

/** Node has no `dup2`, so this calls the C library's. */
async function loadRedirect(): Promise<Redirect> {
  const { DataType, load, open } = await import("ffi-rs");
  open({ library: "process", path: "" });
  const callLibc = (funcName: string, ...paramsValue: number[]): number =>
    load({
      library: "process",
      funcName,
      retType: DataType.I32,
      paramsType: paramsValue.map(() => DataType.I32),
      paramsValue,
    }) as number;
  const path = join(tmpdir(), `spillway-${randomUUID()}.stderr`);
  const capture = openSync(path, "wx+", 0o600);
  rmSync(path);
  return (call) => {
    const original = callLibc("dup", STDERR);
    if (original >= 0) callLibc("dup2", capture, STDERR);
    try {
      return call();
    } finally {
      if (original >= 0) callLibc("dup2", original, STDERR);
      if (original >= 0) callLibc("close", original);
      const captured = Buffer.alloc(fstatSync(capture).size);
      readSync(capture, captured, 0, captured.length, 0);
      closeSync(capture);
      const rest = captured.toString().replace(LIMIT_WARNING, "");
      if (rest !== "") writeSync(STDERR, rest);
    }
  };
}

/** Requests an adapter. Whatever else is written to stderr meanwhile, by any thread, is passed on. */
export async function requestAdapterQuietly(
  entry: GPU,
  options: GPURequestAdapterOptions,
): Promise<GPUAdapter | null> {
  const request = (): Promise<GPUAdapter | null> => entry.requestAdapter(options);
  // Elsewhere Dawn does not run on Vulkan. A worker's redirection could interleave with another thread's.
  const isRedirected =
    process.platform === "linux" && process.getBuiltinModule("node:worker_threads").isMainThread;
  const redirect = isRedirected ? await loadRedirect().catch(() => undefined) : undefined;
  return redirect ? redirect(request) : request();
}
