// The row that compares the vector with a typed array.
import { openStore } from "@spillway/page-store/node";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { checkClose, sampleValues } from "../../sample.ts";
import { type Contender, rateOf } from "../suite.ts";
import type { Rig } from "./rig.ts";

function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]!;
  return sum;
}

export async function resident(rig: Rig): Promise<void> {
  const byteLength = rig.dataBytes / 2;
  const plain = new Float32Array(byteLength / 4);
  sampleValues(plain, 0);
  const expected = sumOf(plain);
  await using store = await openStore();
  const array = await store.create("u", { dtype: "f32", shape: [plain.length] });
  await using vector = await cpuVector<Float32Array>(array, { cacheBytes: byteLength });
  await vector.preload(plain);
  await vector.prefetch();
  const timed = (sum: () => number | Promise<number>) => (): Promise<number> =>
    rateOf(byteLength, async () => {
      const total = await sum();
      return () => checkClose("sum", total, expected, 1e-9);
    });
  const byRuns = async (): Promise<number> => {
    let sum = 0;
    // Not by `sumOf`, which V8 would inline into mid-tier code and leave there.
    for await (const { data } of vector.runs()) for (let i = 0; i < data.length; i++) sum += data[i]!;
    return sum;
  };
  const contenders: Contender[] = [
    { by: "Spillway", role: "ours", run: timed(byRuns) },
    { by: "a typed array", role: "peer", run: timed(() => sumOf(plain)) },
  ];
  await rig.compare("resident scan", "GB/s", contenders, { "a typed array": 0.95 }, 3 * rig.rounds);
}
