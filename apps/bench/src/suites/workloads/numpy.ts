/** The peers, and k-means' data and reference. Both share blocks that fit the CPU's cache among all the cores. */
export const NUMPY = `
import os
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
import numpy as np
from concurrent.futures import ThreadPoolExecutor
cores = os.cpu_count()
pool = ThreadPoolExecutor(cores)

def make_points(rows, k, width):
    random = np.random.default_rng(1)
    centres = random.normal(size=(k, width)).astype("f4")
    block = centres[random.integers(k, size=1 << 15)] + random.standard_normal((1 << 15, width), "f4")
    points = np.lib.format.open_memmap("points.npy", "w+", "f4", (rows, width))
    for at in range(0, rows, len(block)):
        np.add(block, random.normal(0, 0.1, width).astype("f4"), out=points[at:at + len(block)])
    points.flush()
    return (centres + random.normal(0, 0.5, centres.shape).astype("f4")).ravel().tolist()

def lloyd_step(start, dtype):
    points = np.asarray(np.load("points.npy", mmap_mode="r"))
    centroids = np.array(start, dtype).reshape(-1, points.shape[1])
    halves, one_hot = (centroids ** 2).sum(1) / 2, np.eye(len(centroids), dtype=dtype)
    def share(part):
        sums, counts = np.zeros(centroids.shape), np.zeros(len(centroids))
        for at in range(0, len(part), 2048):
            block = part[at:at + 2048].astype(dtype, copy=False)
            scores = block @ centroids.T
            scores -= halves
            labels = scores.argmax(1)
            sums += one_hot.take(labels, 0).T @ block
            counts += np.bincount(labels, minlength=len(centroids))
        return sums, counts
    sums, counts = map(sum, zip(*pool.map(share, np.array_split(points, cores))))
    return (sums / counts[:, None]).ravel().tolist()

def load_grid(size):
    global grid, spare
    cells = np.fromfile("cells.bin", "f4").reshape(size, size, 2).transpose(2, 0, 1)
    grid = np.ascontiguousarray(np.pad(cells, ((0, 0), (1, 1), (1, 1)), "wrap"))
    spare = grid.copy()

def gray_scott(steps):
    global grid, spare
    side = grid.shape[1]
    def share(starts):
        old, new = grid.reshape(2, -1), spare.reshape(2, -1)
        scratch = np.empty(8 * side, "f4")
        for row in starts:
            a, b = row * side, min(row + 8, side - 1) * side
            u, v, reaction = old[0, a:b], old[1, a:b], scratch[:b - a]
            for field, out, rate in ((old[0], new[0, a:b], 0.16), (old[1], new[1, a:b], 0.08)):
                np.add(field[a - side:b - side], field[a + side:b + side], out=out)
                out += field[a - 1:b - 1]
                out += field[a + 1:b + 1]
                out *= rate
            new[0, a:b] += np.multiply(u, 1 - 0.64 - 0.035, out=reaction)
            new[1, a:b] += np.multiply(v, 1 - 0.32 - 0.1, out=reaction)
            np.multiply(u, v, out=reaction)
            reaction *= v
            new[1, a:b] += reaction
            reaction -= 0.035
            new[0, a:b] -= reaction
    for _ in range(steps):
        list(pool.map(share, np.array_split(np.arange(1, side - 1, 8), cores)))
        grid, spare = spare, grid
        grid[:, :, 0], grid[:, :, -1] = grid[:, :, -2], grid[:, :, 1]
        grid[:, 0], grid[:, -1] = grid[:, -2], grid[:, 1]
    with open("numpy.next", "wb") as file:
        grid.tofile(file)
        os.fsync(file.fileno())
    os.replace("numpy.next", "numpy.checkpoint")

def grid_rows(rows):
    return grid[:, np.array(rows) + 1, 1:-1].transpose(1, 2, 0).ravel().tolist()
`;
