import { ArrayError } from "@spillway/core";
import type { Bindings, Gpu, UniformValue } from "@spillway/gpu-buffer";
import { getCodec } from "@spillway/kernels/wgsl";
import { runJob } from "../core/job.ts";
import { stateOf } from "../core/state.ts";
import { gpuOf } from "../gpu/frames.ts";
import type { GpuVector } from "../gpu/vector.ts";
import type { Compiler } from "../wgsl/compiler.ts";
import { bankName } from "../wgsl/layout.ts";
import { drive, type PagedProgress, type PagedStats } from "./driver.ts";
import { kernelFault } from "./faults.ts";
import { planMarks } from "./marks.ts";
import { hasDirectTable } from "./page-map.ts";
import { type Prefetcher, prefetchersOf, registerPrefetcher } from "./prefetch.ts";
import { Residency } from "./residency.ts";
import { Tasks } from "./tasks.ts";

export interface PagedKernelOptions {
  /** The lanes of a block. Default 256. */
  readonly workgroupSize?: number | undefined;
  /** The most separate ranges that a block may have pinned at once. Default 64. */
  readonly maxPins?: number | undefined;
}

type Vectors = Readonly<Record<string, GpuVector>>;

/** Vectors and buffers go by their WGSL names. */
export interface PagedRunOptions {
  readonly read?: Vectors;
  /** The kernel may read these too. */
  readonly write?: Vectors;
  /** For the buffers and uniforms that the kernel declares. */
  readonly buffers?: Bindings;
  readonly params?: UniformValue;
  readonly blocks: number;
  /** Rejects with ROUND_LIMIT rather than dispatch more often. Default 1,000,000. */
  readonly maxRounds?: number | undefined;
  /** A block parks at its next await once its lanes have made about this many loop turns. With 0, at every await. */
  readonly turnsPerRound?: number | undefined;
  /** Stops the job. It rejects with the signal's reason once the round and the transfers in flight have ended. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each round. */
  readonly onProgress?: ((progress: PagedProgress) => void) | undefined;
}

/** Far enough below the 65,535 at which some software drivers cut loops short to allow for a poor guess. */
const DEFAULT_TURNS_PER_ROUND = 24_000;
const CONTROL_BUFFERS = 2;
const MAX_BANKS = 4;
const MAX_U32 = 2 ** 32 - 1;

function invalid(message: string): ArrayError {
  return new ArrayError("INVALID_ARGUMENT", message);
}

function requireWhole(name: string, value: number, min: number, max: number): void {
  if (!(Number.isInteger(value) && value >= min && value <= max))
    throw invalid(`${name} must be a whole number from ${min} to ${max}, not ${value}.`);
}

/** A kernel that asks for its pages as it runs. Its code is made for each set of dtypes and caches that it meets. */
export class PagedKernel {
  readonly #gpu: Gpu;
  readonly #compiler: Compiler;
  readonly #lanes: number;
  readonly #maxPins: number;

  constructor(gpu: Gpu, compiler: Compiler, lanes: number, maxPins: number) {
    this.#gpu = gpu;
    this.#compiler = compiler;
    this.#lanes = lanes;
    this.#maxPins = maxPins;
  }

  /** Installs a policy for every vector of this kernel's jobs. Returns a function that removes it. */
  registerPrefetcher<State>(policy: Prefetcher<State>): () => void {
    return registerPrefetcher(this, policy as Prefetcher);
  }

  /** Runs `main` for each block from 0 up to `blocks`, in no set order. */
  async run(options: PagedRunOptions): Promise<PagedStats> {
    if (!options) throw invalid("run needs options that name its vectors and its blocks.");
    const { blocks, maxRounds = 1_000_000, turnsPerRound = DEFAULT_TURNS_PER_ROUND, onProgress } = options;
    if (typeof blocks === "number" && blocks > MAX_U32)
      throw kernelFault({ reason: "block out of range", block: blocks - 1 }, "A block's number is a u32.");
    requireWhole("blocks", blocks, 0, MAX_U32);
    const fuel = Math.min(turnsPerRound, MAX_U32);
    requireWhole("turnsPerRound", fuel, 0, MAX_U32);
    requireWhole("maxRounds", Math.min(maxRounds, MAX_U32), 1, MAX_U32);
    const gpu = this.#gpu;
    const bound = this.#bind(options);
    const dtypes = bound.map(({ name, vector }) => ({ name, dtype: vector.dtype }));
    const { members, values } = this.#compiler.params(dtypes, options.params);
    const own = { ...options.buffers, ...(values !== undefined && { params: structuredClone(values) }) };
    const all = bound.map(({ vector }) => vector);
    const outputs = bound.filter(({ written }) => written).map(({ vector }) => vector);

    return runJob(all, outputs, { signal: options.signal }, async () => {
      const tasks = new Tasks(options.signal);
      const vectors = bound.map(
        ({ name, vector, written }) =>
          new Residency(name, stateOf(vector).pager, written, prefetchersOf(vector, this), tasks),
      );
      await this.#reserve(vectors);
      const marks = planMarks(vectors);
      const compiled = await this.#compiler.compile(gpu, {
        lanes: this.#lanes,
        maxPins: this.#maxPins,
        params: members,
        markWords: marks.words,
        vectors: vectors.map(({ name, written, pager }) => ({
          name,
          written,
          direct: hasDirectTable(pager),
          dtype: pager.geometry.dtype,
          shift: 31 - Math.clz32(pager.geometry.pageLength),
          banks: pager.banks.length,
          wide: pager.geometry.length > MAX_U32,
        })),
      });
      const banks = vectors.flatMap(({ name, pager }) =>
        pager.banks.map((bank, i) => [bankName(name, i), bank]),
      );
      const bindings = { ...own, ...Object.fromEntries(banks) };
      return drive({
        ...compiled,
        gpu,
        vectors,
        marks,
        bindings,
        blocks,
        fuel,
        tasks,
        maxRounds,
        onProgress,
      });
    });
  }

  /** The vectors that the kernel uses, in its own order. */
  #bind({
    read = {},
    write = {},
    buffers = {},
  }: PagedRunOptions): { name: string; vector: GpuVector; written: boolean }[] {
    const { vectors: uses, buffers: declared } = this.#compiler;
    const given = [...Object.entries(read), ...Object.entries(write)];
    const bound = uses.map(({ name, written, line }) => {
      const vector = given.find(([other]) => other === name)?.[1];
      if (!vector)
        throw kernelFault(
          { reason: "unbound vector", vector: name },
          `Line ${line} uses it. Give it under \`${written ? "write" : "read"}\`.`,
        );
      if (written && !Object.hasOwn(write, name))
        throw invalid(`The kernel writes or flushes ${name}, so give it under \`write\`.`);
      if (gpuOf(vector) !== this.#gpu) throw invalid(`${name} is on another Gpu than the kernel.`);
      getCodec(vector.dtype);
      if (stateOf(vector).pager.geometry.pageCount >= MAX_U32)
        throw new ArrayError("UNSUPPORTED", `${name} has more pages than a u32 can count. Raise pageBytes.`);
      return { name, vector, written };
    });
    const unknown = given.find(([name]) => !uses.some((use) => use.name === name));
    if (unknown)
      throw invalid(
        `The kernel has no vector named ${unknown[0]}. It has: ${uses.map(({ name }) => name).join(", ")}.`,
      );
    if (given.length > uses.length || new Set(bound.map(({ vector }) => vector)).size < bound.length)
      throw invalid("List each vector once. One under `write` can be read too.");
    const stray = Object.keys(buffers).find((name) => !declared.includes(name));
    if (stray) throw invalid(`The kernel declares no buffer named ${stray}.`);
    return bound;
  }

  /** Each vector has a bank, and they share the bindings that are left. */
  async #reserve(vectors: readonly Residency[]): Promise<void> {
    const { maxStorageBuffers } = this.#gpu.limits;
    const { storageBuffers } = this.#compiler;
    let spare = maxStorageBuffers - CONTROL_BUFFERS - storageBuffers - vectors.length;
    if (spare < 0) {
      const message = `This device binds ${maxStorageBuffers} storage buffers, and the kernel needs ${CONTROL_BUFFERS} for control, ${vectors.length} for its vectors and ${storageBuffers} of its own. Merge some.`;
      throw new ArrayError("UNSUPPORTED", message, { maxStorageBuffers });
    }
    for (const { pager } of vectors) {
      await pager.reserveAll(Math.min(MAX_BANKS, 1 + spare));
      spare -= pager.banks.length - 1;
    }
  }
}

/**
 * Makes a kernel from WGSL with `await` and the vectors' verbs. Mistakes reject with a ShaderError that quotes
 * the line; those that depend on a vector's dtype can show only at the first `run`.
 */
export async function pagedKernel(
  gpu: Gpu,
  source: string,
  options: PagedKernelOptions = {},
): Promise<PagedKernel> {
  if (typeof gpu?.kernel !== "function" || typeof source !== "string")
    throw invalid("pagedKernel takes a Gpu and a string of WGSL.");
  const { workgroupSize = 256, maxPins = 64 } = options;
  requireWhole("workgroupSize", workgroupSize, 1, 1024);
  requireWhole("maxPins", maxPins, 1, 4096);
  const { Compiler } = await import("../wgsl/compiler.ts");
  return new PagedKernel(gpu, new Compiler(source), workgroupSize, maxPins);
}
