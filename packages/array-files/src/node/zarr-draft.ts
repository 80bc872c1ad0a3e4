import { chmod, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ArrayError, elementCount, inLanes, itemBytes } from "@spillway/core";
import type { OutputLayout } from "../file-array.ts";
import { rowMajorTile } from "../layout/boxes.ts";
import type { Draft } from "../output-array.ts";
import { zarrType } from "../zarr/dtypes.ts";
import { registerNodeProviders, ZARR_DRAFT_PROVIDER } from "./providers.ts";
import { dropTemporary, findTarget, syncFolder, temporaryBeside } from "./unpublished.ts";
import { ChunkFiles } from "./zarr-chunk-files.ts";

const CHUNK_BYTES = 8 << 20;
const SYNCS_AT_ONCE = 4;
/** What a Zarr array's folder holds: metadata and chunks, and what a file browser leaves. */
const ARRAY_FILES = /^(zarr\.json|\.zarray|\.zattrs|\.DS_Store|c|(c\.)?\d+(\.\d+)*)$/;

/** Only an empty folder or a lone Zarr array may be replaced, since all that it holds is deleted. */
async function requireReplaceable(path: string, target: string): Promise<void> {
  const names = (await stat(target)).isDirectory() ? await readdir(target) : undefined;
  if (names?.length === 0) return;
  const isArray =
    names?.includes(".zarray") ||
    (names?.includes("zarr.json") &&
      !/"node_type"\s*:\s*"group"/.test(await readFile(join(target, "zarr.json"), "utf8")));
  if (isArray && names!.every((name) => ARRAY_FILES.test(name))) return;
  const message = `Could not create ${path}: it exists, and is something other than one Zarr array. Remove it first.`;
  throw new ArrayError("INVALID_ARGUMENT", message, { path });
}

/** An uncompressed Zarr v3 array under a temporary name beside its target. A chunk never written is left out. */
export async function zarrDraft(path: string, layout: OutputLayout, durable: boolean): Promise<Draft> {
  const { dtype, shape, transposed } = layout;
  elementCount(layout);
  const asStored = <T>(values: readonly T[]): readonly T[] => (transposed ? values.toReversed() : values);
  const sizes = shape.map((size) => Math.max(1, size));
  const grid = {
    shape,
    tileShape: rowMajorTile(sizes, CHUNK_BYTES / itemBytes(dtype)),
    itemBytes: itemBytes(dtype),
  };
  const transpose = { name: "transpose", configuration: { order: [...shape.keys()].reverse() } };
  const metadata = {
    zarr_format: 3,
    node_type: "array",
    shape: asStored(shape),
    data_type: zarrType(dtype),
    chunk_grid: { name: "regular", configuration: { chunk_shape: asStored(grid.tileShape) } },
    chunk_key_encoding: { name: "default", configuration: { separator: "/" } },
    fill_value: dtype === "bool" ? false : 0,
    codecs: [...(transposed ? [transpose] : []), { name: "bytes", configuration: { endian: "little" } }],
    attributes: {},
  };

  const { target, existing } = await findTarget(path.replace(/(?<=.)[/\\]+$/, ""));
  if (existing) await requireReplaceable(path, target);
  const temporary = temporaryBeside(target);
  const remove = (): Promise<void> => dropTemporary(temporary);
  await mkdir(temporary).catch((error) => remove().then(() => Promise.reject(error)));
  if (existing) await chmod(temporary, existing.mode & 0o777);

  const location = { directory: temporary, name: path, grid, transposed: transposed ?? false };
  const files = new ChunkFiles(location);
  registerNodeProviders();

  return {
    descriptor: { provider: ZARR_DRAFT_PROVIDER, location, writable: true },
    read: (start, into, options) => files.read(start, into, options),
    write: (start, from, options) => files.write(start, from, options),
    async publish(signal) {
      await writeFile(join(temporary, "zarr.json"), `${JSON.stringify(metadata, null, 2)}\n`, {
        flush: durable,
      });
      if (durable) {
        const entries = await readdir(temporary, { recursive: true, withFileTypes: true });
        const getPaths = (isDirectory: boolean): string[] =>
          entries
            .filter((entry) => entry.isDirectory() === isDirectory && entry.name !== "zarr.json")
            .map(({ parentPath, name }) => join(parentPath, name));
        const folders = [temporary, ...getPaths(true)];
        await inLanes(getPaths(false), SYNCS_AT_ONCE, (chunk) =>
          files.withChunk(chunk, (file) => file.sync()),
        );
        await inLanes(folders, SYNCS_AT_ONCE, syncFolder);
      }
      // No rename replaces a folder that holds files, so the old one steps aside, under a name that no exit removes.
      const old = (await findTarget(target)).existing && temporary.replace(/partial$/, "replaced");
      if (old) await requireReplaceable(path, target);
      signal?.throwIfAborted();
      if (old) await rename(target, old);
      await rename(temporary, target).catch(async (error) => {
        if (old) await rename(old, target);
        throw error;
      });
      await dropTemporary(temporary);
      if (durable) await syncFolder(dirname(target));
      if (old) await rm(old, { recursive: true });
    },
    remove,
  };
}
