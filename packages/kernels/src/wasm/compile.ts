import { ArrayError, type BlockKernel, itemBytes, runKernel } from "@spillway/core";
import { getRecordLayout, getRequirements, type Program, type TileProgram } from "../ir/program.ts";
import { encodeMap } from "./map.ts";
import { encodeTiles, TILE_LENGTH } from "./tiles.ts";

const kernels = new WeakMap<Program, BlockKernel>();

function buildKernel(program: Program): BlockKernel {
  const { needsGpu, elementNs } = getRequirements(program);
  if (needsGpu) {
    const message =
      "The expression uses WGSL vectors, matrices or arrays, or expands to over 20,000 operations, so it runs only on a GPU. Write it with fewer scalars, or use a GPU backend.";
    throw new ArrayError("UNSUPPORTED", message);
  }
  const isMap = program.kind === "map";
  return {
    module: new WebAssembly.Module(isMap ? encodeMap(program) : encodeTiles(program)),
    inputItemBytes: itemBytes(program.inputDtype),
    groupLength: isMap ? 1 : TILE_LENGTH,
    groupOutputBytes: isMap ? itemBytes(program.outputDtype) : getRecordLayout(program).byteLength,
    elementNs,
  };
}

/** Compiles a program to WebAssembly SIMD, for `runKernel` and `runBlocks` of @spillway/core. */
export function compileWasm(program: Program): BlockKernel {
  if (!kernels.has(program)) kernels.set(program, buildKernel(program));
  return kernels.get(program)!;
}

/** A TileRunner that runs on the calling thread. */
export function runTilesOnHost(program: TileProgram, elements: Uint8Array): Uint8Array {
  const kernel = compileWasm(program);
  return runKernel(kernel, elements.length / kernel.inputItemBytes, elements).output.slice();
}
