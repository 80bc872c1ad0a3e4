// The numpy peer: loops over cache-sized chunks of a memory map, on all cores.

/**
 * `tune` tries each way to run a job on a file, and `numpy_statistics` and `numpy_map` then take the fastest. Statistics are
 * summed in f32 up to 32-bit floats and 16-bit integers, which is fast and is wrong for data far from zero.
 */
export const NUMPY_PEER = `
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import concurrent.futures, itertools, multiprocessing, time
import numpy as np
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()

def load(path):
    return np.asarray(np.load(path, mmap_mode="r"))

def to_result(count, low, high, mean, std):
    return dict(count=count, nans=0, min=float(low), max=float(high), mean=float(mean), std=float(std))

def merge_sums(count, parts):
    lows, highs, totals, squares = zip(*parts)
    mean = sum(totals) / count
    return to_result(count, min(lows), max(highs), mean, (sum(squares) / count - mean * mean) ** 0.5)

def sum_range(a, start, end, chunk_bytes):
    a = load(a) if isinstance(a, str) else a
    work_type = np.result_type(a.dtype, "f4")
    step = min(end - start, chunk_bytes // work_type.itemsize)
    converted, ones = np.empty(step, work_type), np.ones(step, work_type)
    low, high, total, squares = np.inf, -np.inf, 0.0, 0.0
    for offset in range(start, end, step):
        stored = part = a[offset : min(end, offset + step)]
        if a.dtype != work_type:
            part = converted[: stored.size]
            np.copyto(part, stored)
        # numpy compares halves slowly, and narrow integers quickly.
        compared = part if a.dtype == "f2" else stored
        low, high = min(low, compared.min()), max(high, compared.max())
        total += float(part @ ones[: part.size])
        squares += float(part @ part)
    return float(low), float(high), total, squares

def apply_map(part, out):
    return np.logical_not(part, out=out) if part.dtype == bool else np.add(part, 1, out=out)

def map_range(a, start, end, chunk_bytes, output_path, header_bytes, maps_output):
    a = load(a) if isinstance(a, str) else a
    step = min(end - start, chunk_bytes // a.itemsize)
    target = np.asarray(np.load(output_path, mmap_mode="r+")) if maps_output else np.empty(step, a.dtype)
    file = os.open(output_path, os.O_WRONLY)
    for offset in range(start, end, step):
        part = a[offset : min(end, offset + step)]
        if maps_output:
            apply_map(part, target[offset : offset + part.size])
        else:
            os.pwrite(file, apply_map(part, target[: part.size]), header_bytes + offset * a.itemsize)
    os.close(file)

def create_output(path, a):
    with open(path, "wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(a))
        header_bytes = file.tell()
        file.truncate(header_bytes + a.nbytes)
    return header_bytes

# The processes are forked before there is any thread. They have no interpreter lock to share.
pools = dict(processes=concurrent.futures.ProcessPoolExecutor(CORES, multiprocessing.get_context("fork")))
pools["processes"].submit(int).result()
pools["threads"] = concurrent.futures.ThreadPoolExecutor(CORES)

def run_ranges(work, path, a, pool, *arguments):
    if pool is None:
        return [work(a, 0, a.size, *arguments)]
    edges = [a.size * core // CORES for core in range(CORES + 1)]
    source = path if pool == "processes" else a
    return [job.result() for job in [pools[pool].submit(work, source, *span, *arguments) for span in zip(edges, edges[1:])]]

best = {}

def numpy_statistics(path, settings=None):
    a = load(path)
    return merge_sums(a.size, run_ranges(sum_range, path, a, *(settings or best["statistics"])))

def numpy_map(path, output_path, settings=None):
    a = load(path)
    pool, chunk_bytes, maps_output = settings or best["map"]
    # Like ours, it appears under its name only when it is whole.
    temporary = output_path + ".partial"
    run_ranges(map_range, path, a, pool, chunk_bytes, temporary, create_output(temporary, a), maps_output)
    os.rename(temporary, output_path)

def find_fastest(run, candidates, clean_up=lambda: None):
    def measure(settings):
        start = time.perf_counter()
        run(settings)
        elapsed = time.perf_counter() - start
        clean_up()
        return elapsed
    rounds = max(1, min(9, int(0.2 / measure(candidates[0]))))
    return min(candidates, key=lambda settings: min(measure(settings) for _ in range(rounds)))

def tune(path, output_path=None):
    size = os.path.getsize(path)
    ways = [None] if size < 2**16 else ["threads", "processes"] + [None] * (size < 2**26)
    best["statistics"] = find_fastest(lambda settings: numpy_statistics(path, settings), list(itertools.product(ways, [2**18, 2**20])))
    if output_path:
        candidates = [(way, *rest) for way in ways for rest in [(2**18, False), (2**20, True)]]
        best["map"] = find_fastest(lambda settings: numpy_map(path, output_path, settings), candidates, lambda: os.remove(output_path))
`;
