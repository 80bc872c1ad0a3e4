import { type DType, itemBytes } from "@spillway/core";
import { type Python, startPython } from "../python.ts";
import { DASK_PEER } from "./dask.ts";
import { INPUTS } from "./inputs.ts";
import { NUMPY_PEER } from "./numpy.ts";
import { PYTORCH_PEER } from "./pytorch.ts";

/** Starts one Python process with all the peers. dask and PyTorch are imported only when asked for. */
export function startPythonPeers(suite: string, directory: string): Promise<Python> {
  const program = NUMPY_PEER + INPUTS + DASK_PEER + PYTORCH_PEER;
  return startPython(program, `bench ${suite} needs python3 with numpy.`, directory);
}

/** As numpy names the dtype. */
export const toNumpyType = (dtype: DType): string => `${dtype[0]}${itemBytes(dtype)}`;
