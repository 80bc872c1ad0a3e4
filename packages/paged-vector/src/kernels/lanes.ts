// Eight neighbouring lanes of a stencil interleave over one strip:
// a GPU sees coalesced loads, and a software driver's 8-wide SIMD walks memory in sequence.

export const TEAM_LANES = 8;
export const WORKGROUP_LANES = 64;

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
