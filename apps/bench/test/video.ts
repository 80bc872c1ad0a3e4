// Writes y4m files and works out their PSNR by plain loops, with none of the command's code.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "#testing";

const CHROMA = { 420: [2, 2], 422: [2, 1], 444: [1, 1], 411: [4, 1] };

function planeLengths({ width, height, tag = "420" }) {
  const [across, down] = CHROMA[tag.slice(0, 3)] ?? [];
  const chroma = Math.ceil(width / across) * Math.ceil(height / down);
  return across ? [width * height, chroma, chroma] : [width * height];
}

const bitsOf = ({ tag = "" }) => Number(/(?:p|mono)(\d+)$/.exec(tag)?.[1] ?? 8);

/** Frames, each a list of planes, with the samples that `sampleAt(frame, plane, index)` gives. */
export function framesOf(format, count, sampleAt) {
  const Samples = bitsOf(format) > 8 ? Uint16Array : Uint8Array;
  return Array.from({ length: count }, (_, frame) =>
    planeLengths(format).map((length, plane) => new Samples(length).map((_, i) => sampleAt(frame, plane, i))),
  );
}

/** Noise, and a copy whose damage differs in each frame and plane, so that a sum in the wrong place shows. */
export function noisyPair(format, count) {
  const random = seededRandom(format.width + count);
  const levels = 2 ** bitsOf(format);
  const a = framesOf(format, count, () => random() * levels);
  const b = framesOf(format, count, (frame, plane, i) => {
    const damage = ((random() - 0.5) * levels) / (1 + ((3 * frame + plane) % 17));
    return Math.min(levels - 1, Math.max(0, a[frame][plane][i] + damage));
  });
  return [a, b];
}

export function encode({ width, height, tag, extra = "", frameLine = () => "FRAME" }, frames) {
  const header = `YUV4MPEG2 W${width} H${height} F25:1 Ip A1:1${tag ? ` C${tag}` : ""}${extra}\n`;
  const body = frames.flatMap((planes, index) => [
    Buffer.from(`${frameLine(index)}\n`),
    ...planes.map((plane) => Buffer.from(plane.buffer)),
  ]);
  return Buffer.concat([Buffer.from(header), ...body]);
}

/** Writes `a.y4m` and `b.y4m`. */
export function savePair(folder, format, [a, b], formatOfB = format) {
  writeFileSync(join(folder, "a.y4m"), encode(format, a));
  writeFileSync(join(folder, "b.y4m"), encode(formatOfB, b));
}

/** For each plane, each frame's sum of squared differences. */
export function plainSums([a, b]) {
  return a[0].map((_, plane) =>
    a.map((planes, frame) => planes[plane].reduce((sum, x, i) => sum + (x - b[frame][plane][i]) ** 2, 0)),
  );
}
