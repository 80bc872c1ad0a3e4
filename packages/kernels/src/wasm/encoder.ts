// Encodes a WebAssembly module of one function. The encoders on npm take longer to load and run than all the rest of a
// small job, and this needs five sections of the binary format.

export const ValueType = { i32: 0x7f, v128: 0x7b } as const;

const SIMD_PREFIX = 0xfd;
const V128_CONST = 12;

function encodeUnsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encodeUnsigned(value >>> 7)];
}

function encodeSigned(value: number): number[] {
  return value >= -0x40 && value < 0x40
    ? [value & 0x7f]
    : [(value & 0x7f) | 0x80, ...encodeSigned(value >> 7)];
}

const withLength = (bytes: readonly number[]): number[] => encodeUnsigned(bytes.length).concat(bytes);
const encodeList = (items: readonly number[][]): number[] =>
  encodeUnsigned(items.length).concat(items.flat());
const encodeName = (name: string): number[] => withLength([...new TextEncoder().encode(name)]);

/** Builds `run(i32, i32, i32) -> i32` in a module that imports `env.memory`. */
export class FunctionEncoder {
  readonly #code: number[] = [];
  readonly #localTypes: number[] = [];
  /** By their 128 bits. */
  readonly #constants = new Map<bigint, number>();

  addLocal(type: number): number {
    return 3 + this.#localTypes.push(type) - 1;
  }

  /** Appends an opcode and its unsigned immediates. */
  op(opcode: number, ...immediates: number[]): this {
    this.#code.push(opcode);
    for (const immediate of immediates) this.#code.push(...encodeUnsigned(immediate));
    return this;
  }

  simd(opcode: number, ...immediates: number[]): this {
    return this.op(SIMD_PREFIX, opcode, ...immediates);
  }

  get(local: number): this {
    return this.op(0x20, local);
  }

  set(local: number): this {
    return this.op(0x21, local);
  }

  i32(value: number): this {
    this.#code.push(0x41, ...encodeSigned(value));
    return this;
  }

  /** Through a mutable global, which is one load. V8 builds a `v128.const` anew from scalars on each iteration. */
  v128(bits: bigint): this {
    if (!this.#constants.has(bits)) this.#constants.set(bits, this.#constants.size);
    return this.op(0x23, this.#constants.get(bits)!);
  }

  /** Runs `emitBody` if the i32 on the stack is nonzero. */
  ifNonzero(emitBody: () => void): void {
    this.op(0x04, 0x40);
    emitBody();
    this.op(0x0b);
  }

  /** `emitCondition` leaves an i32 on the stack. */
  whileNonzero(emitCondition: () => void, emitBody: () => void): void {
    this.op(0x03, 0x40);
    emitCondition();
    this.ifNonzero(() => {
      emitBody();
      this.op(0x0c, 1);
    });
    this.op(0x0b);
  }

  encode(): Uint8Array<ArrayBuffer> {
    const { i32, v128 } = ValueType;
    const globals = [...this.#constants.keys()].map((bits) => {
      const words = BigUint64Array.of(bits, bits >> 64n);
      return [v128, 1, SIMD_PREFIX, V128_CONST, ...new Uint8Array(words.buffer), 0x0b];
    });
    const body = encodeList(this.#localTypes.map((type) => [1, type])).concat(this.#code, 0x0b);
    const sections: [id: number, items: number[][]][] = [
      [1, [[0x60, 3, i32, i32, i32, 1, i32]]],
      [2, [[...encodeName("env"), ...encodeName("memory"), 2, 0, 0]]],
      [3, [[0]]],
      [6, globals],
      [7, [[...encodeName("run"), 0, 0]]],
      [10, [withLength(body)]],
    ];
    const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
    return new Uint8Array(
      header.concat(...sections.map(([id, items]) => [id].concat(withLength(encodeList(items))))),
    );
  }
}
