import { ArrayError, type PagedArray } from "@spillway/page-store";
import { fingerprintOf } from "../fingerprint.ts";

/** The state at step 0. */
export interface Start {
  readonly height: number;
  readonly width: number;
  /** Tells one start from another. Without it, the cells are hashed. */
  readonly name?: string;
  /** Fills whole rows, with u and v side by side in each cell. */
  read(firstRow: number, cells: Float32Array): Promise<void>;
}

const SPACING = 64;

function hash(value: number): number {
  const mixed = Math.imul(value ^ (value >>> 15), 0x2c1b3c6d);
  return Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 8;
}

/** Where a tile's spot starts and ends along one axis. Squares of 10 or 12 die out, and these keep dividing. */
function spotIn(start: number, limit: number, seed: number): [start: number, end: number] {
  const room = Math.min(SPACING, limit - start);
  const size = Math.min(14 + (hash(seed) % 7), Math.ceil(room / 2));
  const offset = hash(hash(seed)) % (room - size + 1);
  return [start + offset, start + offset + size];
}

/** u is 1 and v is 0, but for a small rectangle at a scattered place in each tile of 64 by 64. */
export function spots(height: number, width: number = height): Start {
  const read = async (firstRow: number, cells: Float32Array): Promise<void> => {
    cells.fill(0);
    for (let at = 0; at < cells.length; at += 2) cells[at] = 1;
    for (let row = firstRow, at = 0; at < cells.length; row++, at += 2 * width) {
      const top = row - (row % SPACING);
      for (let left = 0; left < width; left += SPACING) {
        const tile = 1 + top * 65_537 + left;
        const [above, below] = spotIn(top, height, tile);
        if (row < above || row >= below) continue;
        const [start, end] = spotIn(left, width, ~tile);
        for (let column = start; column < end; column++) {
          cells[at + 2 * column] = 0.5;
          cells[at + 2 * column + 1] = 0.25;
        }
      }
    }
  };
  return { height, width, name: "spots", read };
}

/** From an f32 array of shape (2, height, width): u, then v. The array must stay open while it is in use. */
export function startFrom(array: PagedArray): Start {
  const { dtype, shape } = array;
  const [fields, height = 0, width = 0] = shape;
  if (dtype !== "f32" || shape.length !== 3 || fields !== 2 || array.length === 0) {
    const fix = dtype === "f32" ? "" : ' In numpy, save it with .astype("float32").';
    const message = `A Gray-Scott state is f32 of shape (2, H, W), with at least one cell, not ${dtype} (${shape.join(", ")}).${fix}`;
    throw new ArrayError("INVALID_ARGUMENT", message, { dtype, shape });
  }
  const read = async (firstRow: number, cells: Float32Array): Promise<void> => {
    const values = new Float32Array(cells.length / 2);
    for (const field of [0, 1]) {
      await array.read(4 * width * (field * height + firstRow), new Uint8Array(values.buffer), {
        cached: true,
      });
      for (let at = 0; at < values.length; at++) cells[2 * at + field] = values[at]!;
    }
  };
  return { height, width, read };
}

export interface Rows {
  readonly firstRow: number;
  readonly rows: number;
}

const BAND_BYTES = 4 << 20;

/** Cuts rows into bands of a few MiB, and lends a buffer for the cells of each. */
export function* bandsOf(
  { firstRow, rows }: Rows,
  width: number,
): Generator<[row: number, cells: Float32Array]> {
  const bandRows = Math.min(rows, Math.ceil(BAND_BYTES / (8 * width)));
  const cells = new Float32Array(2 * width * bandRows);
  for (let done = 0; done < rows; done += bandRows)
    yield [firstRow + done, cells.subarray(0, 2 * width * (rows - done))];
}

export async function nameOf(start: Start, part: Rows, signal?: AbortSignal): Promise<string> {
  async function* cellsOf(): AsyncGenerator<Float32Array> {
    for (const [row, cells] of bandsOf(part, start.width)) {
      await start.read(row, cells);
      yield cells;
    }
  }
  return start.name ?? fingerprintOf(cellsOf(), signal);
}
