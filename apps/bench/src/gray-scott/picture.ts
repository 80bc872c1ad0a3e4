import { PNG } from "pngjs";
import { colourOf } from "./colours.ts";

const MAX_SIDE = 4096;
const SHADES = 1024;

/** A PNG of v. A grid of more than 4096 a side is shown by every so many cells. */
export class Picture {
  readonly #png: PNG;
  readonly #width: number;
  readonly #stride: number;
  readonly #palette = Uint8Array.from(
    Array.from({ length: SHADES + 1 }, (_, shade) => [...colourOf(shade / SHADES), 255]).flat(),
  );

  constructor(height: number, width: number) {
    const stride = Math.ceil(Math.max(height, width) / MAX_SIDE);
    this.#png = new PNG({ width: Math.ceil(width / stride), height: Math.ceil(height / stride) });
    this.#width = width;
    this.#stride = stride;
  }

  draw(firstRow: number, cells: Float32Array): void {
    const { data, width: across } = this.#png;
    const pixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
    const palette = new Uint32Array(this.#palette.buffer);
    const stride = this.#stride;
    const width = this.#width;
    for (let y = Math.ceil(firstRow / stride); y * stride < firstRow + cells.length / (2 * width); y++) {
      for (let x = 0; x < across; x++) {
        const v = cells[2 * ((y * stride - firstRow) * width + x * stride) + 1]!;
        pixels[y * across + x] = palette[v > 0 ? Math.round(Math.min(1, v) * SHADES) : 0]!;
      }
    }
  }

  encode(): Buffer {
    return PNG.sync.write(this.#png, { filterType: 1 });
  }
}
