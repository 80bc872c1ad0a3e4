// numpy and zarr-python write the inputs, and are the peers.
import { type Python, startPython } from "../python.ts";
import { PYTHON_VALUES, SPOT_STEP } from "./values.ts";

const program = (maxElements: number): string => `
import json, math, struct, sys, time, zipfile
import numpy as np, zarr
${PYTHON_VALUES}
def safetensors(path, dtype, a):
    header = json.dumps({"a": dict(dtype=dtype, shape=a.shape, data_offsets=[0, a.nbytes])}).encode()
    with open(path, "wb") as file:
        file.write(struct.pack("<Q", len(header)) + header); a.tofile(file)
def npz(path, a, method):
    with zipfile.ZipFile(path, "w", method, compresslevel=1) as zipped, zipped.open("a.npy", "w") as file:
        np.save(file, a)
def timed(bands):
    seconds, at, start = 0, 0, time.perf_counter()
    for band in bands:
        seconds += time.perf_counter() - start
        flat = band.reshape(-1)
        assert np.array_equal(flat[::${SPOT_STEP}], every[at : at + flat.size : ${SPOT_STEP}]), "wrong answer"
        at += flat.size; start = time.perf_counter()
    return 4 * at / seconds / 1e9
def numpy_bands(path, rows):
    a = np.load(path, mmap_mode="r")
    band = np.empty((min(rows, len(a)), *a.shape[1:]), "f4")
    for at in range(0, len(a), rows):
        part = band[: len(a) - at]
        np.copyto(part, a[at : at + rows])
        yield part
def zarr_bands(path):
    a = zarr.open_array(path)
    rows = (a.shards or a.chunks)[0]
    rows *= max(1, 2**22 // (rows * math.prod(a.shape[1:])))
    for at in range(0, a.shape[0], rows):
        yield a[at : at + rows]
def npz_bands(path):
    yield np.load(path)["a"]
every = values(${maxElements})
def array(*shape):
    return every[: math.prod(shape)].reshape(shape)`;

export function startPeers(cwd: string, maxElements: number): Promise<Python> {
  return startPython(program(maxElements), "bench files needs python3 with numpy and zarr 3.", cwd);
}
