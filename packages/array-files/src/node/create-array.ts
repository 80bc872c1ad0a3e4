import { fileURLToPath } from "node:url";
import { ArrayError } from "@spillway/core";
import { explained } from "@spillway/core/node";
import type { OutputArray, OutputLayout } from "../file-array.ts";
import { outputArray } from "../output-array.ts";
import { npyDraft } from "./npy-draft.ts";

export interface CreateArrayOptions extends OutputLayout {
  /** Default: Zarr if the path ends with `.zarr`, and else npy. */
  readonly format?: "npy" | "zarr" | undefined;
  /** Whether `close()` waits for the disk, so that a power cut cannot leave a partial file. Default true. */
  readonly durable?: boolean | undefined;
}

function formatOf(path: string): "npy" | "zarr" {
  if (/\.zarr[/\\]*$/i.test(path)) return "zarr";
  if (!/\.(npz|safetensors|zip)$|^[a-z\d]{2,}:\/\//i.test(path)) return "npy";
  throw new ArrayError("UNSUPPORTED", `Could not create ${path}: Spillway writes local .npy and .zarr.`, {
    path,
  });
}

/**
 * Starts an npy file or a Zarr v3 array of zeros. It appears under its name, replacing the one there, only at
 * `close()`. Disposal never publishes: it drops the array, and throws UNCOMMITTED if that loses writes.
 */
export async function createArray(file: string | URL, options: CreateArrayOptions): Promise<OutputArray> {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  const { format = formatOf(path), durable = true } = options;
  const layout = { ...options, shape: [...options.shape] };
  const start = format === "zarr" ? (await import("./zarr-draft.ts")).zarrDraft : npyDraft;
  const draft = await explained("create", path, () => start(path, layout, durable));
  return outputArray(path, layout, {
    read: (...range) => explained("read", path, () => draft.read(...range)),
    write: (...range) => explained("write", path, () => draft.write(...range)),
    publish: (signal) => explained("write", path, () => draft.publish(signal)),
    remove: draft.remove,
    descriptor: draft.descriptor,
    recordWrite: draft.recordWrite,
    readsBack: true,
  });
}
