// Two kernels over a window of rows. The first sets a bit for each row among its cluster's `members`, and the
// second adds up each cluster's rows in order. So no float is added atomically, and every run gives the same sums.
import type { DType } from "@spillway/page-store";
import { elementReader } from "@spillway/paged-vector/kernels";

export const LANES = 64;
/** The rows that are summed in f32, before the host takes over in f64. */
export const SEGMENT_ROWS = 1024;

export interface Shape {
  readonly dtype: DType;
  readonly k: number;
  readonly width: number;
  /** The centroids that a lane compares at once: a multiple of 4. They are stored by tile, then column. */
  readonly tile: number;
  readonly rowsPerLane: number;
}

const each = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Coordinates are multiplied by `scale`, which keeps their squares in range. `limit` is the bits of the largest. */
const common = ({ dtype, k, width }: Shape): string => `
struct Window { rows: u32 }
struct Params { firstTile: u32, endTile: u32, scale: f32, limit: u32 }
const K = ${k}u;
const WIDTH = ${width}u;
const WORDS = ${SEGMENT_ROWS / 32}u;
@group(0) @binding(0) var<uniform> window: Window;
@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(2) var<storage> points: array<u32>;
${elementReader(dtype, "points")}`;

/** Compares the rows with some tiles of centroids, going on from the tiles before. */
export function nearestWgsl(shape: Shape): string {
  const { width, tile, rowsPerLane } = shape;
  const eachRow = (line: (row: number) => string): string => each(rowsPerLane, line);
  const eachQuad = (line: (quad: number) => string): string => each(tile / 4, line);
  const addColumns = (count: number): string => `
      ${eachRow((r) => each(count, (c) => `let x${r}_${c} = coordinate(row${r} * WIDTH + column + ${c}u, scale, &largest${r});`))}
      ${eachQuad(
        (
          q,
        ) => `${each(count, (c) => `let c${q}_${c} = centroids[(tile * WIDTH + column + ${c}u) * ${tile / 4}u + ${q}u];`)}
      ${eachRow((r) => each(count, (c) => `sum${r}_${q} = plusSquare(sum${r}_${q}, x${r}_${c} - c${q}_${c});`))}`,
      )}`;
  return `${common(shape)}
struct Nearest { label: i32, distance: f32 }
@group(0) @binding(3) var<storage> centroids: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> nearest: array<Nearest>;
@group(0) @binding(5) var<storage, read_write> members: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> tooLarge: atomic<u32>;

fn plusSquare(sum: vec4f, x: vec4f) -> vec4f { return fma(x, x, sum); }

fn coordinate(index: u32, scale: f32, largest: ptr<function, u32>) -> f32 {
  let x = f32(element(index));
  *largest = max(*largest, bitcast<u32>(x) & 0x7fffffffu);
  return x * scale;
}

fn before(row: u32) -> Nearest {
  if (params.firstTile == 0u) { return Nearest(0, 3e38); }
  return nearest[row];
}

fn nearer(best: Nearest, first: u32, distances: vec4f) -> Nearest {
  var found = best;
  ${each(4, (i) => `if (first + ${i}u < K && distances[${i}] < found.distance) { found = Nearest(i32(first) + ${i}, distances[${i}]); }`)}
  return found;
}

fn record(row: u32, best: Nearest, largest: u32) {
  if (row >= window.rows) { return; }
  // WGSL may assume that every number is finite, so the bits decide.
  if (largest >= 0x7f800000u) { nearest[row].label = -1; return; }
  if (largest > params.limit) { atomicStore(&tooLarge, 1u); }
  nearest[row] = best;
  if (params.endTile * ${tile}u < K) { return; }
  atomicOr(&members[(row / ${SEGMENT_ROWS}u * K + u32(best.label)) * WORDS + row / 32u % WORDS], 1u << (row % 32u));
}

@compute @workgroup_size(${LANES}) fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * ${rowsPerLane}u;
  let scale = params.scale;
  ${eachRow((r) => `let row${r} = min(first + ${r}u, window.rows - 1u); var best${r} = before(row${r}); var largest${r} = 0u;`)}
  for (var tile = params.firstTile; tile < params.endTile; tile++) {
    ${eachRow((r) => eachQuad((q) => `var sum${r}_${q} = vec4f();`))}
    var column = 0u;
    for (; column + 1u < WIDTH; column += 2u) { ${addColumns(2)} }
    ${width % 2 === 1 ? addColumns(1) : ""}
    ${eachRow((r) => eachQuad((q) => `best${r} = nearer(best${r}, tile * ${tile}u + ${4 * q}u, sum${r}_${q});`))}
  }
  ${eachRow((r) => `record(first + ${r}u, best${r}, largest${r});`)}
}`;
}

/** The lanes that share one cluster's rows in one segment, each taking up to 8 columns. */
export const teamOf = (width: number): number => Math.ceil(width / 8);

/**
 * For each segment and cluster, `partials` gets the rows' mean, if there are any, then their count. They are summed as
 * offsets from the first of them, which stay small however far the cluster lies from zero.
 */
export function totalsWgsl(shape: Shape): string {
  const { width } = shape;
  const team = teamOf(width);
  const eachColumn = (line: (column: number) => string): string => each(Math.ceil(width / team), line);
  return `${common(shape)}
@group(0) @binding(4) var<storage> members: array<u32>;
@group(0) @binding(5) var<storage, read_write> partials: array<f32>;

fn rowStart(segment: u32, word: u32, bits: u32) -> u32 {
  return ((segment * WORDS + word) * 32u + firstTrailingBit(bits)) * WIDTH;
}

@compute @workgroup_size(${LANES}) fn main(@builtin(global_invocation_id) id: vec3u) {
  let cluster = id.x / ${team}u;
  if (cluster >= K) { return; }
  let slot = id.y * K + cluster;
  let scale = params.scale;
  var word = 0u;
  while (word < WORDS && members[slot * WORDS + word] == 0u) { word++; }
  if (word == WORDS) {
    if (id.x % ${team}u == 0u) { partials[slot * (WIDTH + 1u) + WIDTH] = 0.0; }
    return;
  }
  let first = rowStart(id.y, word, members[slot * WORDS + word]);
  ${eachColumn(
    (c) => `let column${c} = min(id.x % ${team}u + ${c * team}u, WIDTH - 1u); var sum${c} = 0.0;
  let origin${c} = f32(element(first + column${c})) * scale;`,
  )}
  var count = 0u;
  for (; word < WORDS; word++) {
    ${eachColumn((c) => `var part${c} = 0.0;`)}
    for (var bits = members[slot * WORDS + word]; bits != 0u; bits &= bits - 1u) {
      let start = rowStart(id.y, word, bits);
      ${eachColumn((c) => `part${c} += f32(element(start + column${c})) * scale - origin${c};`)}
      count++;
    }
    ${eachColumn((c) => `sum${c} += part${c};`)}
  }
  ${eachColumn((c) => `if (id.x % ${team}u + ${c * team}u < WIDTH) { partials[slot * (WIDTH + 1u) + column${c}] = origin${c} + sum${c} / f32(count); }`)}
  if (id.x % ${team}u == 0u) { partials[slot * (WIDTH + 1u) + WIDTH] = f32(count); }
}`;
}
