/** Follows `NUMPY_PEER`. dask's threads compute all four results in one pass over a memory map. */
export const DASK_PEER = `
def dask_statistics(path, chunk_bytes=None):
    import dask, dask.array
    a = load(path)
    x = dask.array.from_array(a, chunks=(chunk_bytes or best["dask"]) // a.itemsize, name=False, getitem=lambda a, index: a[index], asarray=False)
    return to_result(a.size, *dask.compute(x.min(), x.max(), x.mean(), x.std(), num_workers=CORES))

def tune_dask(path):
    best["dask"] = find_fastest(lambda chunk_bytes: dask_statistics(path, chunk_bytes), [2**22, 2**24, 2**26])

def find_dask_problem():
    try:
        import dask.array
    except ImportError as error:
        return str(error)
`;
