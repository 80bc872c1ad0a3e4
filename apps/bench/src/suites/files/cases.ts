import { crc32 } from "node:zlib";
import type { OpenArrayOptions } from "@spillway/array-files/node";
import { scanDeflated, scanFile, scanWithZarrita, scanWithZstd } from "./scans.ts";

export const FILE = "input";
const COLUMNS = 4096;
const CHUNK_ROWS = 64;

export interface Case {
  readonly name: string;
  readonly shape: readonly number[];
  /** Python that writes the array `a` to `FILE`. */
  readonly write: string;
  readonly options?: OpenArrayOptions;
  /** The format's decoders alone. The fastest is the one to keep up with. */
  readonly decoders?: Readonly<Record<string, (path: string, byteLength: number) => Promise<void>>>;
  /** It should keep up with a plain npy. */
  readonly likeNpy?: boolean;
  /** Python that yields the array in bands of rows. The fastest counts. */
  readonly peers?: Readonly<Record<string, string>>;
}

export const saveNpy = (file: string, array: string): string => `np.save(open("${file}", "wb"), ${array})`;

function zarrCase(name: string, shape: readonly number[], settings: string): Case {
  const write = `zarr.create_array("${FILE}", data=a, ${settings})`;
  return { name, shape, write, peers: { "zarr-python": `zarr_bands("${FILE}")` } };
}

function npyCase(name: string, shape: readonly number[], array: string): Case {
  const rowBytes = 4 * shape.slice(1).reduce((all, size) => all * size, 1);
  const bands = (mebibytes: number): string[] => [
    `numpy, mapped, in bands of ${mebibytes} MiB`,
    `numpy_bands("${FILE}", ${Math.ceil((mebibytes << 20) / rowBytes)})`,
  ];
  return { name, shape, write: saveNpy(FILE, array), peers: Object.fromEntries([1, 32].map(bands)) };
}

/** Each format with its elements in row-major order. */
export function formatCases(length: number): Case[] {
  const shape = [length / COLUMNS, COLUMNS];
  const quarter = [shape[0]! / 4, COLUMNS];
  const rows = `chunks=(${CHUNK_ROWS}, ${COLUMNS})`;
  const zarrita = { "zarrita's getChunk": scanWithZarrita };
  const zstd: Case["decoders"] = {
    "Node's zstd": (path, byteLength) => scanWithZstd(path, byteLength, 4 * CHUNK_ROWS * COLUMNS),
  };
  return [
    { ...npyCase("npy", shape, "a"), decoders: { "fs.read": scanFile } },
    { name: "safetensors", shape, write: `safetensors("${FILE}", "F32", a)`, likeNpy: true },
    { name: "raw", shape, write: `a.tofile("${FILE}")`, options: { raw: { dtype: "f32" } }, likeNpy: true },
    {
      name: "npz, stored",
      shape,
      write: `npz("${FILE}", a, zipfile.ZIP_STORED)`,
      decoders: { "fs.read and Node's crc32": (path, byteLength) => scanFile(path, byteLength, crc32) },
      peers: { numpy: `npz_bands("${FILE}")` },
    },
    {
      name: "npz, deflated",
      shape: quarter,
      write: `npz("${FILE}", a, zipfile.ZIP_DEFLATED)`,
      decoders: { "Node's zlib": scanDeflated },
      peers: { numpy: `npz_bands("${FILE}")` },
    },
    { ...zarrCase("Zarr, uncompressed", shape, `${rows}, compressors=None`), decoders: zarrita },
    { ...zarrCase("Zarr, zstd", quarter, rows), decoders: { ...zarrita, ...zstd } },
    {
      ...zarrCase("Zarr, zstd, sharded", quarter, `${rows}, shards=(${16 * CHUNK_ROWS}, ${COLUMNS})`),
      decoders: zarrita,
    },
    {
      ...zarrCase("Zarr v2, blosc", quarter, `${rows}, zarr_format=2, compressors=dict(id="blosc")`),
      decoders: zarrita,
    },
  ];
}

/** Arrays whose elements have to be converted or reordered. */
export function layoutCases(length: number): Case[] {
  const fortran = (name: string, ...shape: number[]): Case =>
    npyCase(`Fortran order, ${name}`, shape, "np.asfortranarray(a)");
  const chunked = (name: string, shape: number[], chunks: number[], more = ""): Case =>
    zarrCase(`Zarr, ${name}`, shape, `chunks=(${chunks},)${more}`);
  const rowsOf = (rowLength: number, share = 1): number => Math.floor((share * length) / rowLength);
  const side = Math.floor(Math.sqrt(length));
  const edge = Math.floor(Math.cbrt(length));
  return [
    npyCase("npy, big-endian", [length], 'a.astype(">f4")'),
    {
      name: "safetensors, bf16",
      shape: [length],
      write: `safetensors("${FILE}", "BF16", a.view("u2")[1::2].copy())`,
    },
    {
      name: "raw, 12 bytes of every 16",
      shape: [rowsOf(4), 3],
      write: `np.pad(a, ((0, 0), (0, 1))).tofile("${FILE}")`,
      options: { raw: { dtype: "f32", shape: [-1, 3], strideBytes: 16 } },
    },
    fortran("square", side, side),
    fortran("tall", rowsOf(3), 3),
    fortran("3 rows", 3, rowsOf(3)),
    fortran("wide", 100, rowsOf(100)),
    fortran("3-D", edge, edge, edge),
    // As a file of 2 GiB is to the default memory, so that it goes through scratch space.
    { ...fortran("wide, 16 times its memory", 100, rowsOf(100)), options: { reorderBytes: length / 4 } },
    chunked("square chunks", [side / 2, side / 2].map(Math.floor), [500, 500]),
    chunked("a chunk for each column", [rowsOf(200, 0.5), 200], [rowsOf(200, 0.5), 1]),
    chunked("chunks of 4 KiB", [rowsOf(1024, 1 / 64), 1024], [32, 32]),
  ];
}
