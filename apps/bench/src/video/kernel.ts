// Sums of squared differences, in integers. Eight neighbouring lanes take turns over one block, so a GPU's
// loads coalesce and a software driver's SIMD walks memory in sequence. Each lane leaves its own sum.

const TEAM_LANES = 8;
const WORKGROUP_LANES = 64;
const QUADS_PER_LANE = 32;
const UNROLL = 8;

export const BLOCK_BYTES: number = 16 * TEAM_LANES * QUADS_PER_LANE;

export interface ErrorKernel {
  /** Binds `a`, `b` and `partials`, in that order. The length of `a`, in whole blocks, says how much to do. */
  readonly wgsl: string;
  workgroups(byteLength: number): number;
  /** The size of the partial sums for so many bytes of each video. */
  partialBytes(byteLength: number): number;
  /** The sum of squared differences over some whole blocks of the input. */
  total(partials: Uint32Array, byteOffset: number, byteLength: number): number;
}

const BYTES = `
alias Sum = u32;
fn ofQuad(at: u32) -> Sum {
  let x = a[at];
  let y = b[at];
  let mask = vec4u(0xffu);
  let s = squares(x & mask, y & mask)
    + squares((x >> vec4u(8u)) & mask, (y >> vec4u(8u)) & mask)
    + squares((x >> vec4u(16u)) & mask, (y >> vec4u(16u)) & mask)
    + squares(x >> vec4u(24u), y >> vec4u(24u));
  return s.x + s.y + s.z + s.w;
}`;

/**
 * One square of 16-bit samples can fill a word. So a lane keeps the sum of the squares, which may wrap, and the
 * sum of their upper halves, which cannot. Together they give the whole.
 */
const WORDS = `
alias Sum = vec2u;
fn ofQuad(at: u32) -> Sum {
  let x = a[at];
  let y = b[at];
  let even = squares(x & vec4u(0xffffu), y & vec4u(0xffffu));
  let odd = squares(x >> vec4u(16u), y >> vec4u(16u));
  let s = even + odd;
  let upper = (even >> vec4u(16u)) + (odd >> vec4u(16u));
  return vec2u(s.x + s.y + s.z + s.w, upper.x + upper.y + upper.z + upper.w);
}`;

function source(arithmetic: string): string {
  const step = Array.from({ length: UNROLL }, (_, turn) => `ofQuad(at + ${turn * TEAM_LANES}u)`);
  return `
@group(0) @binding(0) var<storage, read> a: array<vec4u>;
@group(0) @binding(1) var<storage, read> b: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> partials: array<Sum>;
// A negative difference wraps round, and its square is right all the same.
fn squares(x: vec4u, y: vec4u) -> vec4u { return (x - y) * (x - y); }
${arithmetic}
@compute @workgroup_size(${WORKGROUP_LANES})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = (id.x / ${TEAM_LANES}u) * ${BLOCK_BYTES / 16}u + id.x % ${TEAM_LANES}u;
  if (first >= arrayLength(&a)) { return; }
  var sum = Sum();
  for (var turn = 0u; turn < ${QUADS_PER_LANE}u; turn += ${UNROLL}u) {
    let at = first + turn * ${TEAM_LANES}u;
    sum += ${step.join(" + ")};
  }
  partials[id.x] = sum;
}`;
}

export function errorKernel(sampleBytes: 1 | 2): ErrorKernel {
  const lanes = (byteLength: number): number => (byteLength / BLOCK_BYTES) * TEAM_LANES;
  return {
    wgsl: source(sampleBytes === 1 ? BYTES : WORDS),
    workgroups: (byteLength) => Math.ceil(lanes(byteLength) / WORKGROUP_LANES),
    partialBytes: (byteLength) => 4 * sampleBytes * lanes(byteLength),
    total(partials, byteOffset, byteLength) {
      const end = lanes(byteOffset + byteLength);
      let sum = 0;
      for (let lane = lanes(byteOffset); lane < end; lane++) {
        if (sampleBytes === 1) sum += partials[lane]!;
        else {
          const upper = partials[2 * lane + 1]!;
          sum += upper * 0x10000 + ((partials[2 * lane]! - (upper << 16)) >>> 0);
        }
      }
      return sum;
    },
  };
}
