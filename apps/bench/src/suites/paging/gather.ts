// Two gathers that a stream serves badly: one that touches few pages, and one that learns each address from the last.
import { pagedKernel, stream } from "@spillway/paged-vector/gpu";
import { Owned } from "../../owned.ts";
import { duel, type Findings, gathering, MIB, PAGE_LENGTH, type Rig, wordAt } from "./rig.ts";

const HOPS = 8;

const GATHER = `
  var<storage, read> indices: array<u32>;
  var<storage, read_write> out: array<u32>;
  fn main(block: u32, lane: u32) {
    await v.fetch(indices[block * 256], 1);
    out[block * 256 + lane] = v.load(indices[block * 256 + lane]);
  }`;

const STREAMED_GATHER = `
  struct Window { firstRow: u32, rows: u32 }
  @group(0) @binding(0) var<uniform> window: Window;
  @group(0) @binding(1) var<storage, read> v: array<u32>;
  @group(0) @binding(2) var<storage, read> indices: array<u32>;
  @group(0) @binding(3) var<storage, read_write> out: array<u32>;
  @group(0) @binding(4) var<uniform> params: u32;
  @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
    // The indices are in order, a group of 256 in every \`params\` elements.
    let i = window.firstRow / params * 256 + id.x;
    if (i < arrayLength(&indices) && indices[i] - window.firstRow < window.rows) { out[i] = v[indices[i] - window.firstRow]; }
  }`;

/** Each block follows a chain of rows of 256 words, in which a row's first word names the next. */
const CHASE = `
  var<storage, read_write> out: array<u32>;
  fn main(block: u32, lane: u32) {
    var row = block;
    var total = 0u;
    for (var hop = 0; hop < ${HOPS}; hop++) {
      let h = await v.readRange(row * 256, 256);
      total = total * 31 + v.get(h, lane);
      let next = v.get(h, 0) % (v.length() / 256);
      v.unpin(row * 256, 256);
      row = next;
    }
    out[block * 256 + lane] = total;
  }`;

/** One pass takes a chain one hop, and further while its next row is still to come. */
const STREAMED_CHASE = `
  struct Window { firstRow: u32, rows: u32 }
  @group(0) @binding(0) var<uniform> window: Window;
  @group(0) @binding(1) var<storage, read> v: array<u32>;
  @group(0) @binding(2) var<storage, read_write> out: array<u32>;
  @group(0) @binding(3) var<storage, read_write> chains: array<vec2u>;
  @group(0) @binding(4) var<uniform> params: u32;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    var chain = chains[id.x];
    while (chain.y < ${HOPS} && chain.x * 256 - window.firstRow < window.rows) {
      let at = chain.x * 256 - window.firstRow;
      for (var k = 0u; k < 256; k++) { out[id.x * 256 + k] = out[id.x * 256 + k] * 31 + v[at + k]; }
      chain = vec2u(v[at] % params, chain.y + 1);
    }
    chains[id.x] = chain;
  }`;

export async function sparseGather(rig: Rig, path: string, length: number): Promise<Findings> {
  using owned = new Owned();
  const stretch = 100 * PAGE_LENGTH;
  const blocks = Math.floor(length / stretch);
  const list = Uint32Array.from(
    { length: 256 * blocks },
    (_, i) => (i >> 8) * stretch + (wordAt(i >> 8) % 100) * PAGE_LENGTH + ((wordAt(i) >>> 8) % PAGE_LENGTH),
  );
  const moved = new Map<string, number>();
  const { measurements, ratios } = await duel(rig, {
    work: "a gather from 1% of the pages",
    against: "a stream of the whole array",
    rounds: 5,
    repeats: 5,
    async jobs(gpu, backend) {
      const indices = owned.use(gpu.upload(list.byteLength));
      await indices.write(list);
      const [paged, streamed] = [await pagedKernel(gpu, GATHER), await gpu.kernel(STREAMED_GATHER)];
      const job = gathering(gpu, owned, path, list.map(wordAt));
      return {
        paged: job({ pageBytes: 4 * PAGE_LENGTH, cacheBytes: 16 * MIB }, async (v, out) => {
          const { bytesRead } = await paged.run({ read: { v }, buffers: { indices, out }, blocks });
          moved.set(backend, Math.max(moved.get(backend) ?? 0, bytesRead / (4 * PAGE_LENGTH * blocks)));
        }),
        other: job({ cacheBytes: 16 * MIB }, (v, out) =>
          stream(streamed, {
            read: { v },
            buffers: { indices, out },
            params: stretch,
            workgroups: ({ rows }) => Math.ceil(rows / stretch) + 1,
          }),
        ),
      };
    },
  });
  const targets = ratios.flatMap(([backend, ratio]) => [
    { what: `1% gather: streamed ÷ paged, on ${backend}`, goal: 10, measured: 1 / ratio },
    {
      what: `1% gather: pages moved ÷ touched, on ${backend}`,
      goal: 1.2,
      measured: moved.get(backend)!,
      atMost: true,
    },
  ]);
  return { measurements, targets };
}

export async function pointerChase(rig: Rig, path: string, length: number): Promise<Findings> {
  using owned = new Owned();
  const rows = length / 256;
  const blocks = rig.quick ? 64 : 256;
  const expected = new Uint32Array(256 * blocks);
  for (let block = 0; block < blocks; block++) {
    for (let hop = 0, row = block; hop < HOPS; hop++, row = wordAt(256 * row) % rows)
      for (let k = 0; k < 256; k++)
        expected[256 * block + k] = Math.imul(expected[256 * block + k]!, 31) + wordAt(256 * row + k);
  }
  const { measurements } = await duel(rig, {
    work: `${blocks} chains of ${HOPS} pointers`,
    against: "streams until every chain ends",
    rounds: 2,
    async jobs(gpu) {
      const chains = owned.use(gpu.bidirectional(8 * blocks));
      const [paged, streamed] = [await pagedKernel(gpu, CHASE), await gpu.kernel(STREAMED_CHASE)];
      const job = gathering(gpu, owned, path, expected);
      return {
        paged: job({ pageBytes: 4096, cacheBytes: 16 * MIB }, (v, out) =>
          paged.run({ read: { v }, buffers: { out }, blocks }),
        ),
        other: job({ cacheBytes: 16 * MIB }, async (v, out) => {
          await chains.write(Uint32Array.from({ length: 2 * blocks }, (_, i) => (i % 2 ? 0 : i / 2)));
          do
            await stream(streamed, {
              read: { v },
              buffers: { out, chains },
              params: rows,
              workgroups: () => blocks / 64,
            });
          while ((await chains.read(Uint32Array)).some((hops, i) => i % 2 === 1 && hops < HOPS));
        }),
      };
    },
  });
  return { measurements, targets: [] };
}
