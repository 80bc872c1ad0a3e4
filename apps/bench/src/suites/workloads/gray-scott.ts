import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openStore } from "@spillway/page-store/node";
import { stencilKernel } from "@spillway/paged-vector/kernels";
import { GRAY_SCOTT_RULE, openGrayScott } from "../../gray-scott/simulation.ts";
import { spots } from "../../gray-scott/start.ts";
import { checkNear, type Run, rewrite, type Setting, type Workload } from "./workload.ts";

const STEPS = 50;
/** In 50 steps its middle row feels nothing of its ends. */
const BAND_ROWS = 128;

export async function grayScottWorkload({ folder, python, quick, keep }: Setting): Promise<Workload> {
  const size = quick ? 256 : 4096;
  const start = spots(size);
  const cells = new Float32Array(2 * size * size);
  const path = join(folder, "cells.bin");
  await start.read(0, cells);
  await writeFile(path, cells);
  await python.run(`load_grid(${size})`);

  // Each run goes on from where its last ended. Whoever reaches a step first is compared with all the others.
  const sampled = [BAND_ROWS / 2 + 10, 0, 20, size - 20, size - 1];
  const seen: number[][] = [];
  const checked = (
    advance: () => Promise<unknown>,
    rowAt: (row: number) => Promise<ArrayLike<number>>,
  ): Run => {
    let rounds = 0;
    return async () => {
      await advance();
      const round = rounds++;
      return async () => {
        const values: number[] = [];
        for (const row of sampled) values.push(...Array.from(await rowAt(row)));
        seen[round] ??= values;
        checkNear(`the grid at step ${STEPS * (round + 1)}`, values, seen[round], 1e-3);
      };
    };
  };

  return {
    name: `${STEPS} Gray-Scott steps and a checkpoint, ${size} by ${size}`,
    budgetBytes: quick ? 512 << 10 : 32 << 20,
    linkBytes: 2 * cells.byteLength,
    async ours(gpu) {
      const store = await openStore(join(folder, gpu.info.backend));
      keep({ [Symbol.asyncDispose]: () => store.discard() });
      const simulation = keep(await openGrayScott({ gpu, store, start }));
      return checked(
        () => simulation.advance(STEPS).then(() => simulation.checkpoint()),
        (row) => simulation.readRows(row, new Float32Array(2 * size)),
      );
    },
    async resident(gpu) {
      const { software } = gpu.info;
      const code = stencilKernel(GRAY_SCOTT_RULE, {
        type: "f32",
        channels: 2,
        radius: 1,
        edges: "wrap",
        hasParams: false,
        software,
      });
      const kernel = await gpu.kernel(code.wgsl);
      // A software driver is much faster on rows that fit the CPU's cache, so there it repeats one band.
      const rows = software ? BAND_ROWS : size;
      const [first, ...spares] = [0, 1, 2].map(() =>
        keep(gpu.bidirectional(8 * size * rows, { prefer: "gpu" })),
      );
      const strayed = keep(gpu.deviceOnly(4));
      const top = rows - code.reach;
      const band = {
        columns: size,
        rows,
        inputRow: top,
        inputRows: rows,
        outputRow: 0,
        outputRows: rows,
        gridRow: top,
        gridRows: rows,
      };
      await first!.write(cells.subarray(0, 2 * size * rows));
      return async () => {
        for (let row = 0; row < size; row += rows) {
          for (let done = 0; done < STEPS; done += code.steps, spares.reverse()) {
            const sweep = { ...band, steps: Math.min(code.steps, STEPS - done) };
            const input = done === 0 ? first! : spares[0]!;
            gpu.dispatch(kernel, { sweep, input, output: spares[1]!, strayed }, code.workgroups(sweep));
          }
        }
        await gpu.idle();
        return async () => {
          const middle = await spares[0]!.range(8 * size * sampled[0]!, 8 * size).read(Float32Array);
          checkNear("the resident grid", middle, seen[0]!.slice(0, 2 * size), 1e-3);
        };
      };
    },
    async disk() {
      const moved = rewrite(path);
      return () => checkNear("the bytes written", [moved], [cells.byteLength], 0);
    },
    numpy: checked(
      () => python.run(`gray_scott(${STEPS})`),
      (row) => python.run<number[]>(`grid_rows([${row}])`),
    ),
  };
}
