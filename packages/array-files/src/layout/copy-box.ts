import { type Block, type Box, offsetIn } from "./boxes.ts";
import { type Axis, copyPlane, copyRows, turnPlane, type Words } from "./copy-plane.ts";

/** From this size, one call that copies a row beats a loop over its elements. */
export const LONG_ROW_BYTES = 192;
const POINT: Axis = { size: 1, from: 0, to: 0 };

/** Integers, since a float that passes through a number may not keep the bits of a NaN. */
function wordsOf({ buffer, byteOffset, byteLength }: Uint8Array, itemBytes: number): Words {
  const Words =
    itemBytes === 4
      ? Int32Array
      : itemBytes === 8
        ? BigInt64Array
        : itemBytes === 2
          ? Uint16Array
          : Uint8Array;
  return new Words(buffer as ArrayBuffer, byteOffset, byteLength / itemBytes);
}

/** The axes that have something to step over, from the target's slowest to its fastest, merged where they can be. */
function axesOf(box: Box, source: Block, target: Block): Axis[] {
  const axes = box.size
    .map((size, axis) => ({ size, from: source.strides[axis]!, to: target.strides[axis]! }))
    .filter(({ size }) => size > 1)
    .sort((a, b) => b.to - a.to);
  for (let i = axes.length - 1; i > 0; i--) {
    const outer = axes[i - 1]!;
    const inner = axes[i]!;
    if (outer.from !== inner.from * inner.size || outer.to !== inner.to * inner.size) continue;
    inner.size *= outer.size;
    axes.splice(i - 1, 1);
  }
  return axes;
}

/** Removes and returns the axis that scores highest. */
function takeBest(axes: Axis[], score: (axis: Axis) => number): Axis {
  let best = 0;
  for (let i = 1; i < axes.length; i++) if (score(axes[i]!) > score(axes[best]!)) best = i;
  return axes.splice(best, 1)[0] ?? POINT;
}

/** Copies a box from a block in any order of axes to another, which it never reads. Each is under 2 GiB. */
export function copyBox(box: Box, source: Block, target: Block, itemBytes: number): void {
  const axes = axesOf(box, source, target);
  let along = axes.pop() ?? POINT;
  const byRows = along.from === 1 && along.to === 1 && along.size * itemBytes >= LONG_ROW_BYTES;
  // The source's fastest axis, unless that would make the planes too small to be worth a call.
  let across = takeBest(axes, ({ size, from }) => (size * along.size < 64 ? size - 2 ** 53 : -from));
  if (!byRows && along.size <= 64 && across.size > along.size) [along, across] = [across, along];

  const turns =
    itemBytes === 1 && ((along.from === 1 && across.to === 1) || (along.to === 1 && across.from === 1));
  const copy = byRows ? copyRows : turns ? turnPlane : copyPlane;
  const from = wordsOf(source.bytes, itemBytes);
  const to = wordsOf(target.bytes, itemBytes);
  const visit = (depth: number, fromAt: number, toAt: number): void => {
    const axis = axes[depth];
    if (!axis) copy(from, fromAt, to, toAt, along, across);
    else for (let i = 0; i < axis.size; i++) visit(depth + 1, fromAt + i * axis.from, toAt + i * axis.to);
  };
  visit(0, offsetIn(source, box.start), offsetIn(target, box.start));
}
