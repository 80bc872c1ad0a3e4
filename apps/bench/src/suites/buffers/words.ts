// The suite's two kernels, and the check of what they leave. Word i of a buffer is always `first + i * STRIDE`,
// and `first` changes with every run, so a stale, skipped or misplaced read gives a wrong answer.
import { checkClose } from "../../sample.ts";

const STRIDE = 0x9e3779b1;
const WORKGROUP_LANES = 256;

export const SMALL_BYTES: number = 4 << 10;
export const workgroupsFor = (byteLength: number): number => Math.ceil(byteLength / 4 / WORKGROUP_LANES);

const entryPoint = (value: string): string => `
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(${WORKGROUP_LANES}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&output)) { output[id.x] = ${value}; }
}`;

export const STAMP = `@group(0) @binding(0) var<uniform> first: u32;${entryPoint(`first + id.x * ${STRIDE}u`)}`;
export const ADD_ONE = `@group(0) @binding(0) var<storage, read> input: array<u32>;${entryPoint("input[id.x] + 1u")}`;

let runs = 0;
export const freshFirst = (): number => ++runs;

const wordAt = (first: number, index: number, stride: number): number =>
  (first + Math.imul(index, stride)) >>> 0;

export function stampInto<Words extends Uint32Array>(words: Words, first: number): Words {
  for (let i = 0; i < words.length; i++) words[i] = wordAt(first, i, STRIDE);
  return words;
}

export const stamped = (byteLength: number, first: number): Uint32Array<ArrayBuffer> =>
  stampInto(new Uint32Array(byteLength / 4), first);

export function checkWords(
  words: ArrayLike<number>,
  byteLength: number,
  first: number,
  stride: number = STRIDE,
): void {
  checkClose("number of bytes read", 4 * words.length, byteLength, 0);
  for (let i = 0; i < words.length; i++) {
    const expected = wordAt(first, i, stride);
    if (words[i] !== expected) checkClose(`word at index ${i}`, words[i]!, expected, 0);
  }
}
