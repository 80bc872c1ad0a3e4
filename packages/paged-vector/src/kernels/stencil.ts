// Turns a rule for one cell into a kernel. Each lane walks down a strip of columns and keeps the last rows of
// several steps in registers, so a cell is loaded and stored once for all of those steps.
import type { WgslScalar } from "@spillway/kernels/wgsl";
import { TEAM_LANES, times, WORKGROUP_LANES } from "./lanes.ts";

export type Edges = "wrap" | "clamp" | "zero";

export interface StencilShape {
  readonly type: Exclude<WgslScalar, "bool">;
  /** The numbers in a cell, from 1 to 4. */
  readonly channels: number;
  readonly radius: number;
  readonly edges: Edges;
  readonly hasParams: boolean;
  /** A software driver pays most for loads and stores, and a GPU for registers and for too few lanes. */
  readonly software: boolean;
}

/** The uniform `sweep`. Both buffers are rings of rows, so a whole grid in each is a periodic one. */
export interface Sweep {
  readonly columns: number;
  /** How many rows to write. */
  readonly rows: number;
  /** From 0, which copies, to the kernel's `steps`. */
  readonly steps: number;
  /** The first row to read, which lies `reach` rows before the first to write. */
  readonly inputRow: number;
  readonly inputRows: number;
  readonly outputRow: number;
  readonly outputRows: number;
  /** Where that first row to read is in the grid. */
  readonly gridRow: number;
  readonly gridRows: number;
}

/** Its bindings are `sweep`, `input`, `output`, `params` if it has any, and a word `strayed`. */
export interface StencilKernel {
  readonly wgsl: string;
  /** The most steps in one dispatch. */
  readonly steps: number;
  /** How many rows it reads before and after those that it writes. */
  readonly reach: number;
  workgroups(sweep: Pick<Sweep, "rows" | "columns">): number;
}

export function stencilKernel(rule: string, shape: StencilShape): StencilKernel {
  const { type, channels, radius, edges, hasParams, software } = shape;
  const steps = radius > 1 ? 1 : software ? 4 : 2;
  const width = radius > 2 ? 2 : software ? 16 : 4;
  const stripRows = software ? 256 : 16;
  // A software driver gives each workgroup to one core.
  const lanes = software ? TEAM_LANES : WORKGROUP_LANES;
  const reach = steps * radius;
  const span = width + 2 * reach;
  const side = 2 * radius + 1;
  const cell = channels === 1 ? type : `vec${channels}<${type}>`;
  // WGSL pads a vec3 in an array.
  const stored = channels === 3 ? `array<${type}, 3>` : cell;
  const recast = (to: string, value: string): string =>
    channels === 3 ? `${to}(${times(3, (i) => `${value}[${i}]`)})` : value;

  /** A cell after so many steps, by its place among the last rows and in the lane's columns. */
  const value = (step: number, row: number, column: number): string => `s_${step}_${row}_${column}`;
  const columnsOf = (step: number): number[] => times(span - 2 * step * radius, (i) => i + step * radius);
  const following = (index: string, count: string): string =>
    `select(${index} + 1u, 0u, ${index} + 1u == ${count})`;
  const isOutside = (index: string, offset: number, count: string): string =>
    offset < 0 ? `${index} < ${-offset}u` : `${index} + ${offset}u >= ${count}`;

  const neighbour = (step: number, column: number, down: number, right: number): string => {
    const beyond = (nearerDown: number, nearerRight: number): string =>
      edges === "zero" ? `${cell}()` : `s_near[${(nearerDown + radius) * side + nearerRight + radius}]`;
    let near = value(step - 1, radius + down, column + right);
    if (edges === "wrap") return near;
    if (right !== 0)
      near = `select(${near}, ${beyond(down, right - Math.sign(right))}, ${isOutside(`s_x${column}`, right, "s_columns")})`;
    if (down !== 0)
      near = `select(${near}, ${beyond(down - Math.sign(down), right)}, ${isOutside(`s_y${step}`, down, "s_gridRows")})`;
    return near;
  };
  // From the centre outwards, since a clamped neighbour may stand for a nearer one.
  const offsets = times(side, (i) => i - radius).sort((a, b) => Math.abs(a) - Math.abs(b));
  const apply = (step: number, column: number): string => `
    ${offsets.flatMap((down) => offsets.map((right) => `s_near[${(down + radius) * side + right + radius}] = ${neighbour(step, column, down, right)};`)).join(" ")}
    let ${value(step, side - 1, column)} = select(${value(step - 1, radius, column)}, next(s_y${step}, s_x${column}), s_steps >= ${step}u);`;
  const eachKept = (line: (step: number, row: number, column: number) => string): string =>
    times(steps, (step) => times(side - 1, (row) => columnsOf(step).map((column) => line(step, row, column))))
      .flat(2)
      .join(" ");
  const lines = (count: number, line: (index: number) => string): string => times(count, line).join("\n  ");

  // The rule comes first, so that its errors have its own line numbers.
  const wgsl = `${rule}
struct StencilSweep {
  columns: u32, rows: u32, steps: u32, inputRow: u32, inputRows: u32, outputRow: u32, outputRows: u32,
  gridRow: u32, gridRows: u32,
}
@group(0) @binding(0) var<uniform> sweep: StencilSweep;
@group(0) @binding(1) var<storage, read> input: array<${stored}>;
@group(0) @binding(2) var<storage, read_write> output: array<${stored}>;
@group(0) @binding(3) var<storage, read_write> strayed: atomic<u32>;
${hasParams ? "@group(0) @binding(4) var<uniform> params: Params;" : ""}
var<private> s_near: array<${cell}, ${side * side}>;
var<private> s_strayed: bool;

fn at(down: i32, right: i32) -> ${cell} {
  s_strayed |= max(abs(down), abs(right)) > ${radius};
  return s_near[min(u32((down + ${radius}) * ${side} + right + ${radius}), ${side * side - 1}u)];
}

@compute @workgroup_size(${lanes})
fn s_main(@builtin(global_invocation_id) s_id: vec3u) {
  let s_columns = sweep.columns;
  let s_steps = sweep.steps;
  let s_inputRows = sweep.inputRows;
  let s_outputRows = sweep.outputRows;
  let s_gridRows = sweep.gridRows;
  let s_across = (s_columns + ${width - 1}u) / ${width}u;
  let s_left = s_id.x % s_across * ${width}u;
  let s_top = s_id.x / s_across * ${stripRows}u;
  if (s_top >= sweep.rows) { return; }
  let s_count = min(${stripRows}u, sweep.rows - s_top) + ${2 * reach}u;
  let s_x0 = (s_left + s_columns - ${reach}u % s_columns) % s_columns;
  ${lines(span - 1, (i) => `let s_x${i + 1} = ${following(`s_x${i}`, "s_columns")};`)}
  ${lines(steps, (i) => `var s_y${i + 1} = (sweep.gridRow + s_top + s_gridRows - ${(i + 1) * radius}u % s_gridRows) % s_gridRows;`)}
  var s_from = (sweep.inputRow + s_top) % s_inputRows;
  var s_to = (sweep.outputRow + s_top) % s_outputRows;
  ${eachKept((step, row, column) => `var ${value(step, row, column)} = ${cell}();`)}
  for (var s_row = 0u; s_row < s_count; s_row++) {
    ${lines(span, (i) => `let ${value(0, side - 1, i)} = ${recast(cell, `input[s_from * s_columns + s_x${i}]`)};`)}
    ${lines(steps, (i) =>
      columnsOf(i + 1)
        .map((column) => apply(i + 1, column))
        .join(""),
    )}
    if (s_row >= ${2 * reach}u) {
      ${lines(width, (i) => `if (s_left + ${i}u < s_columns) { output[s_to * s_columns + s_left + ${i}u] = ${recast(stored, value(steps, side - 1, reach + i))}; }`)}
      s_to = ${following("s_to", "s_outputRows")};
    }
    ${eachKept((step, row, column) => `${value(step, row, column)} = ${value(step, row + 1, column)};`)}
    ${lines(steps, (i) => `s_y${i + 1} = ${following(`s_y${i + 1}`, "s_gridRows")};`)}
    s_from = ${following("s_from", "s_inputRows")};
  }
  if (s_strayed) { atomicStore(&strayed, 1u); }
}`;
  const workgroups: StencilKernel["workgroups"] = ({ rows, columns }) =>
    Math.ceil((Math.ceil(columns / width) * Math.ceil(rows / stripRows)) / lanes);
  return { wgsl, steps, reach, workgroups };
}
