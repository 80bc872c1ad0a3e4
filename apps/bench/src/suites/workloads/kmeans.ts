import { join } from "node:path";
import { openArray } from "@spillway/array-files/node";
import { gpuPasses, shapeFor, tiled } from "../../kmeans/gpu.ts";
import { lloydStep } from "../../kmeans/lloyd.ts";
import { LANES, nearestWgsl, SEGMENT_ROWS, teamOf, totalsWgsl } from "../../kmeans/wgsl.ts";
import { checkNear, readAll, type Setting, type Workload } from "./workload.ts";

const K = 16;
const WIDTH = 64;
/** Larger than a CPU's caches, as the whole array is. */
const RESIDENT_ROWS = 1 << 18;

export async function kmeansWorkload({ folder, python, quick, keep }: Setting): Promise<Workload> {
  const rows = quick ? 1 << 15 : 1 << 22;
  const start = Float64Array.from(await python.run<number[]>(`make_points(${rows}, ${K}, ${WIDTH})`));
  const step = (dtype: string): Promise<number[]> => python.run(`lloyd_step([${start}], "${dtype}")`);
  const expected = await step("f8");
  const checkOf = (centroids: ArrayLike<number>) => () =>
    checkNear("the centroids", centroids, expected, 1e-4);
  const path = join(folder, "points.npy");
  const array = keep(await openArray(path));
  return {
    name: `a k-means step, k ${K}, ${rows.toLocaleString("en")} rows of ${WIDTH}`,
    budgetBytes: quick ? 4 << 20 : 128 << 20,
    linkBytes: 4 * array.length,
    async ours(gpu) {
      const passes = keep(await gpuPasses(gpu, array, K));
      return async () =>
        checkOf((await lloydStep(passes, { centroids: start, steps: 0, converged: false }, {})).centroids);
    },
    async resident(gpu) {
      const shape = shapeFor(gpu, array, K);
      const [nearestKernel, totalsKernel] = [
        await gpu.kernel(nearestWgsl(shape)),
        await gpu.kernel(totalsWgsl(shape)),
      ];
      const window = { rows: Math.min(rows, RESIDENT_ROWS) };
      const segments = window.rows / SEGMENT_ROWS;
      const points = keep(gpu.upload(4 * WIDTH * window.rows));
      const centroids = keep(gpu.upload(4 * K * WIDTH));
      const members = keep(gpu.deviceOnly((K * window.rows) / 8));
      const found = { nearest: keep(gpu.deviceOnly(8 * window.rows)), tooLarge: keep(gpu.deviceOnly(4)) };
      const partials = keep(gpu.readback(4 * segments * K * (WIDTH + 1)));
      await points.fill((bytes) => array.read(0, bytes));
      await centroids.write(tiled(start, shape, 1));
      const params = { firstTile: 0, endTile: 1, scale: 1, limit: 0x7f7fffff };
      const shared = { window, params, points, members };
      return async () => {
        for (let done = 0; done < rows; done += window.rows) {
          members.clear();
          gpu.dispatch(
            nearestKernel,
            { ...shared, ...found, centroids },
            window.rows / shape.rowsPerLane / LANES,
          );
          gpu.dispatch(totalsKernel, { ...shared, partials }, [(K * teamOf(WIDTH)) / LANES, segments]);
        }
        await gpu.idle();
        return async () => {
          const counts = (await partials.read(Float32Array)).filter((_, at) => at % (WIDTH + 1) === WIDTH);
          checkNear("the rows counted", [counts.reduce((sum, count) => sum + count)], [window.rows], 0);
        };
      };
    },
    async disk() {
      const size = await readAll(path);
      return () => checkNear("the bytes read", [size], [4 * array.length], 4096);
    },
    numpy: async () => checkOf(await step("f4")),
  };
}
