/** Follows `NUMPY_PEER`. Makes input files, and their answers in f64 by code that the peers do not share. */
export const INPUTS = `
import functools, zlib

def iterate_chunks(a, step=2**18):
    return (a[offset : offset + step] for offset in range(0, a.size, step))

def make_input(path, dtype, byte_length):
    length, random = byte_length // np.dtype(dtype).itemsize, np.random.default_rng(1)
    with open(path, "wb") as file:
        np.lib.format.write_array_header_1_0(file, dict(descr=np.dtype(dtype).str, fortran_order=False, shape=(length,)))
        for offset in range(0, length, 2**18):
            values = 50 * random.random(min(2**18, length - offset), "f4") + 50 * offset / length
            (values > 40 if dtype == "b1" else values).astype(dtype).tofile(file)
        os.fsync(file)
    wide = (part.astype("f8") for part in iterate_chunks(load(path)))
    counts, lows, highs, means, variances = np.array([(p.size, p.min(), p.max(), p.mean(), p.var()) for p in wide]).T
    mean = np.average(means, weights=counts)
    return to_result(length, lows.min(), highs.max(), mean, np.average(variances + (means - mean) ** 2, weights=counts) ** 0.5)

def get_mapped_checksum(path):
    parts = (~part if part.dtype == bool else part + 1 for part in iterate_chunks(load(path)))
    return functools.reduce(lambda checksum, part: zlib.crc32(part, checksum), parts, 0)

def take_output_checksum(path):
    checksum = zlib.crc32(load(path))
    os.remove(path)
    return checksum
`;
