// A few blocks that each step through the pages, with the prefetcher that suits them and with none.
import { type Prefetcher, pagedKernel } from "@spillway/paged-vector/gpu";
import { Owned } from "../../owned.ts";
import { duel, type Findings, gathering, type Job, MIB, PAGE_LENGTH, type Rig, wordAt } from "./rig.ts";

const BLOCKS = 8;

const WALK = `
  var<storage, read_write> out: array<u32>;
  fn main(block: u32, lane: u32) {
    for (var step = 0u; step < params.steps; step++) {
      let at = (block * params.steps + step) * params.stride;
      out[block * 256 + lane] += v.get(await v.readRange(at, 256), lane);
      v.unpin(at, 256);
    }
  }`;

export async function walk(
  rig: Rig,
  path: string,
  length: number,
  stridePages: number,
  policy: Prefetcher,
): Promise<Findings> {
  using owned = new Owned();
  const stride = stridePages * PAGE_LENGTH;
  const steps = Math.min(256, Math.floor(length / stride / BLOCKS));
  const expected = new Uint32Array(256 * BLOCKS).map((_, i) => {
    let sum = 0;
    for (let step = 0; step < steps; step++) sum += wordAt(((i >> 8) * steps + step) * stride + (i % 256));
    return sum;
  });
  const { measurements } = await duel(rig, {
    work: `${BLOCKS} walks in steps of ${stridePages} × 64 KiB, with a prefetcher`,
    against: "no prefetcher",
    rounds: 5,
    async jobs(gpu) {
      const kernel = await pagedKernel(gpu, WALK);
      const job = gathering(gpu, owned, path, expected);
      const under = (chosen: Prefetcher): Job =>
        job({ cacheBytes: 16 * MIB }, (v, out) => {
          v.registerPrefetcher(chosen);
          return kernel.run({ read: { v }, buffers: { out }, params: { steps, stride }, blocks: BLOCKS });
        });
      return { paged: under(policy), other: under({ onYield() {} }) };
    },
  });
  return { measurements, targets: [] };
}
