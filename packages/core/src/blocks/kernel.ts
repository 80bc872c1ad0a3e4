// Runs a WebAssembly kernel on one block, in a memory that all kernels on the thread share.
//
//   0              INPUT_ADDRESS        OUTPUT_ADDRESS
//   | unused       | input, padding     | output, padding |
import { ArrayError } from "../array/errors.ts";

/**
 * A WebAssembly module that imports `env.memory` and exports `run(inputAddress, outputAddress, count)`. That returns
 * the index of the first element whose result is out of range, or -1. It may read and write up to 4 KiB past the ends.
 */
export interface BlockKernel {
  readonly module: WebAssembly.Module;
  readonly inputItemBytes: number;
  /** Each `groupLength` elements of input, and any remainder, give `groupOutputBytes` of output. A power of two. */
  readonly groupLength: number;
  readonly groupOutputBytes: number;
  /** An estimate of the arithmetic for each element, on one core. */
  readonly elementNs: number;
}

/** Small enough to stay in a core's L2 cache between the read, the kernel and the write. */
const MAP_BLOCK_BYTES = 256 << 10;
/** A reduction is fast enough that the calls for each block show. */
export const MAX_BLOCK_BYTES: number = 1 << 20;

const WASM_PAGE_BYTES = 64 << 10;
const INPUT_ADDRESS = 0;
const OUTPUT_ADDRESS = MAX_BLOCK_BYTES + WASM_PAGE_BYTES;

type RunFunction = (inputAddress: number, outputAddress: number, count: number) => number;

let threadMemory: WebAssembly.Memory | undefined;
const instances = new WeakMap<WebAssembly.Module, RunFunction>();

/** The calling thread's memory. V8 reserves about 10 GiB of address space for it, however small it is. */
export function getKernelMemory(): WebAssembly.Memory {
  try {
    threadMemory ??= new WebAssembly.Memory({ initial: (2 * OUTPUT_ADDRESS) / WASM_PAGE_BYTES });
    return threadMemory;
  } catch (cause) {
    const message = `Could not allocate WebAssembly memory (${cause}). Under an address space limit (ulimit -v), set NODE_OPTIONS=--disable-wasm-trap-handler.`;
    throw new ArrayError("UNSUPPORTED", message);
  }
}

export function getOutputBytes({ groupLength, groupOutputBytes }: BlockKernel, count: number): number {
  return Math.ceil(count / groupLength) * groupOutputBytes;
}

/** The most elements whose input and output each fit a block. */
export function getBlockLength({ inputItemBytes, groupLength, groupOutputBytes }: BlockKernel): number {
  return groupLength === 1
    ? MAP_BLOCK_BYTES / Math.max(inputItemBytes, groupOutputBytes)
    : MAX_BLOCK_BYTES / inputItemBytes;
}

export interface BlockResult {
  /** Valid until the next kernel runs on this thread, so it must not be held across an await. */
  readonly output: Uint8Array;
  /** The first element whose result is out of range, or -1. */
  readonly faultIndex: number;
}

/** `input` is the bytes of `count` elements, at most a block of them, or a function that writes those bytes. */
export function runKernel(
  kernel: BlockKernel,
  count: number,
  input: Uint8Array | ((into: Uint8Array) => unknown),
): BlockResult {
  const memory = getKernelMemory();
  let run = instances.get(kernel.module);
  if (!run) {
    run = new WebAssembly.Instance(kernel.module, { env: { memory } }).exports.run as RunFunction;
    instances.set(kernel.module, run);
  }
  const into = new Uint8Array(memory.buffer, INPUT_ADDRESS, count * kernel.inputItemBytes);
  if (typeof input === "function") input(into);
  else into.set(input);
  const faultIndex = run(INPUT_ADDRESS, OUTPUT_ADDRESS, count);
  return { output: new Uint8Array(memory.buffer, OUTPUT_ADDRESS, getOutputBytes(kernel, count)), faultIndex };
}
