// A breadth-first search of a graph whose edges are larger than the cache. Each level reads only the edges near it.
import { join } from "node:path";
import { openArray } from "@spillway/array-files/node";
import { type GpuVector, gpuVector, pagedKernel, stream } from "@spillway/paged-vector/gpu";
import { Owned } from "../../owned.ts";
import { checkWords, duel, type Findings, type Job, type Rig, wordAt, writeWords } from "./rig.ts";

const DEGREE = 16;
/** The vertices lie on a ring, and an edge spans at most this share of it. */
const REACH = 1 / 32;

/** A vertex's level is 0 until it is reached. `reached` flags each group of 256 vertices that has a new one. */
const VISIT = `
  fn visit(vertex: u32) {
    if (atomicLoad(&levels[vertex]) != 0) { return; }
    atomicStore(&levels[vertex], params.level + 1);
    atomicStore(&reached[vertex / 256], 1u);
  }`;

const PAGED = `
  var<storage, read> groups: array<u32>;
  var<storage, read_write> levels: array<atomic<u32>>;
  var<storage, read_write> reached: array<atomic<u32>>;
  ${VISIT}
  fn main(block: u32, lane: u32) {
    let first = groups[block] * 256;
    let h = await edges.readRange(first * ${DEGREE}, 256 * ${DEGREE});
    if (atomicLoad(&levels[first + lane]) != params.level) { return; }
    for (var k = 0u; k < ${DEGREE}; k++) { visit(edges.get(h, lane * ${DEGREE} + k)); }
  }`;

const STREAMED = `
  struct Window { firstRow: u32, rows: u32 }
  struct Params { level: u32 }
  @group(0) @binding(0) var<uniform> window: Window;
  @group(0) @binding(1) var<uniform> params: Params;
  @group(0) @binding(2) var<storage, read> edges: array<u32>;
  @group(0) @binding(3) var<storage, read_write> levels: array<atomic<u32>>;
  @group(0) @binding(4) var<storage, read_write> reached: array<atomic<u32>>;
  ${VISIT}
  @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= window.rows || atomicLoad(&levels[window.firstRow + id.x]) != params.level) { return; }
    for (var k = 0u; k < ${DEGREE}; k++) { visit(edges[id.x * ${DEGREE} + k]); }
  }`;

function plainSearch(vertices: number, edgeAt: (index: number) => number): Uint32Array {
  const levels = new Uint32Array(vertices);
  const queue = new Uint32Array(vertices);
  levels[0] = 1;
  for (let head = 0, tail = 1; head < tail; head++) {
    for (let k = 0; k < DEGREE; k++) {
      const next = edgeAt(queue[head]! * DEGREE + k);
      if (levels[next] !== 0) continue;
      levels[next] = levels[queue[head]!]! + 1;
      queue[tail++] = next;
    }
  }
  return levels;
}

export async function breadthFirstSearch(rig: Rig): Promise<Findings> {
  using owned = new Owned();
  const vertices = rig.quick ? 1 << 15 : 1 << 20;
  const reach = vertices * REACH * (rig.quick ? 4 : 1);
  const edgeAt = (index: number): number =>
    (Math.floor(index / DEGREE) + vertices - reach + ((wordAt(index) >>> 8) % (2 * reach))) % vertices;
  const path = join(rig.folder, "edges.npy");
  await writeWords(path, [vertices, DEGREE], rig, edgeAt);
  const expected = plainSearch(vertices, edgeAt);

  const { measurements } = await duel(rig, {
    work: "a breadth-first search",
    against: "a stream for each level",
    rounds: 2,
    async jobs(gpu) {
      const levels = owned.use(gpu.bidirectional(4 * vertices, { prefer: "gpu" }));
      const reached = owned.use(gpu.readback(vertices / 64));
      const groups = owned.use(gpu.upload(vertices / 64));
      const [paged, streamed] = [await pagedKernel(gpu, PAGED), await gpu.kernel(STREAMED)];
      const search =
        (expand: (edges: GpuVector, level: number, frontier: number[]) => Promise<unknown>): Job =>
        async () => {
          await using edges = await gpuVector(gpu, await openArray(path), {
            cacheBytes: (4 * DEGREE * vertices) / 8,
          });
          levels.clear();
          await levels.write(Uint32Array.of(1));
          for (let level = 1, frontier = [0]; frontier.length > 0; level++) {
            reached.clear();
            await expand(edges, level, frontier);
            const flags = await reached.read(Uint32Array);
            frontier = [...flags.keys()].filter((group) => flags[group]);
          }
          return async () => checkWords("level", await levels.read(Uint32Array), expected);
        };
      return {
        paged: search(async (edges, level, frontier) => {
          await groups.write(Uint32Array.from(frontier));
          await paged.run({
            read: { edges },
            buffers: { groups, levels, reached },
            params: { level },
            blocks: frontier.length,
          });
        }),
        other: search((edges, level) =>
          stream(streamed, {
            read: { edges },
            buffers: { levels, reached },
            params: { level },
            workgroups: ({ rows }) => Math.ceil(rows / 256),
          }),
        ),
      };
    },
  });
  return { measurements, targets: [] };
}
