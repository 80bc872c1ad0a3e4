// What the first line of a y4m file says about its frames.
import { CommandError } from "../output.ts";

export const SIGNATURE = "YUV4MPEG2 ";
/** Up to here a 10-bit plane's sum of squares is below 2^53, so a number holds it exactly. */
const MAX_SIDE = 1 << 16;

/** How many luma samples, across and down, share one chroma sample. */
const SUBSAMPLING: Readonly<Record<string, readonly [number, number]>> = {
  420: [2, 2],
  422: [2, 1],
  444: [1, 1],
  411: [4, 1],
};
/** The three suffixes of 420 say only where its chroma samples sit. */
const COLOUR_TAG = /^(?:(420)(?:jpeg|mpeg2|paldv)|(420|422|444|411|mono)(?:p?(8|9|10|12|14|16))?)$/;

export interface VideoFormat {
  readonly width: number;
  readonly height: number;
  /** Such as `4:2:0`, or `mono`. */
  readonly chroma: string;
  readonly bits: number;
  /** `full` or `limited`, where the header says. */
  readonly range: string | undefined;
  /** Samples of more than 8 bits take two bytes, little-endian. */
  readonly sampleBytes: 1 | 2;
  /** Y, then U and V unless the video is mono. */
  readonly planeBytes: readonly number[];
  readonly frameBytes: number;
}

/** A piece of a file, made safe to print. */
const quoted = (text: string): string => `"${text.slice(0, 24).replace(/[^ -~]/g, "?")}"`;

export function parseHeader(name: string, line: string): VideoFormat {
  const fields = line.slice(SIGNATURE.length).split(/\s+/);
  const field = (key: string): string | undefined =>
    fields.findLast((text) => text.startsWith(key))?.slice(key.length);
  const side = (key: string, what: string): number => {
    const text = field(key);
    if (text === undefined) throw new CommandError(`${name} has no ${what} (${key}) in its header.`);
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_SIDE) return Number(text);
    throw new CommandError(`${name} gives its ${what} as ${quoted(text)}. It must be from 1 to ${MAX_SIDE}.`);
  };
  const [width, height] = [side("W", "width"), side("H", "height")];

  // Older writers give the format only in an extension field.
  const tag = field("C") ?? field("XYSCSS=")?.toLowerCase() ?? "420";
  const [, sited, layout = sited, depth = "8"] = COLOUR_TAG.exec(tag) ?? [];
  if (layout === undefined) {
    throw new CommandError(
      `${name} has the colour format ${quoted(tag)}. Convert it to 4:2:0, 4:2:2, 4:4:4, 4:1:1 or mono, with 8 to 16 bits and no alpha.`,
    );
  }
  const bits = Number(depth);
  const sampleBytes = bits > 8 ? 2 : 1;
  const plane = ([across, down]: readonly [number, number]): number =>
    Math.ceil(width / across) * Math.ceil(height / down) * sampleBytes;
  const shared = SUBSAMPLING[layout];
  const planeBytes = [plane([1, 1]), ...(shared ? [plane(shared), plane(shared)] : [])];
  return {
    width,
    height,
    chroma: shared ? [...layout].join(":") : layout,
    bits,
    range: /^(full|limited)$/.exec(field("XCOLORRANGE=")?.toLowerCase() ?? "")?.[0],
    sampleBytes,
    planeBytes,
    frameBytes: planeBytes.reduce((sum, bytes) => sum + bytes),
  };
}

export const describeSize = ({ width, height }: VideoFormat): string => `${width}x${height}`;
export const describeSamples = ({ bits, chroma }: VideoFormat): string => `${bits}-bit ${chroma}`;
