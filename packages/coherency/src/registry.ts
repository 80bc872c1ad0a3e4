import { CoherencyError, invalid, requireOneOf, requireWholeNumber } from "./errors.ts";
import type {
  Access,
  BufferDescription,
  BufferType,
  GpuStage,
  PlannerOptions,
  Range,
  Route,
} from "./types.ts";

const TYPES: readonly BufferType[] = ["RO", "PV", "GC", "SC", "UC"];
const ROUTES: readonly Route[] = ["garlic", "onion", "onion+"];

/** A buffer's description, checked and with its defaults filled in. */
export class Tracked<Buffer> {
  readonly buffer: Buffer;
  readonly type: BufferType;
  readonly byteLength: number;
  readonly coherent: boolean;
  readonly route: Route;
  readonly label: string;
  readonly #atomBytes: number;

  constructor(buffer: Buffer, description: BufferDescription, atomBytes: number) {
    const { type, byteLength, coherent, label = "a buffer" } = description;
    const { route = type === "UC" ? "onion+" : type === "SC" ? "onion" : "garlic" } = description;
    requireOneOf("type", type, TYPES);
    requireOneOf("route", route, ROUTES);
    requireWholeNumber("byteLength", byteLength, 0);
    if (typeof coherent !== "boolean") throw invalid(`coherent must be true or false, not ${coherent}.`);
    if ((type === "UC") !== (route === "onion+")) {
      throw invalid(`${type} memory cannot take ${route}: UC and onion+ go together.`);
    }
    this.buffer = buffer;
    this.type = type;
    this.byteLength = byteLength;
    this.coherent = coherent;
    this.route = route;
    this.label = label;
    this.#atomBytes = coherent ? 1 : atomBytes;
  }

  atomStart(at: number): number {
    return at - (at % this.#atomBytes);
  }

  /** The last atom stops with the buffer. */
  atomEnd(at: number): number {
    return Math.min(this.atomStart(at + this.#atomBytes - 1), this.byteLength);
  }

  /** The whole atoms under a range. An empty range has none. */
  footprint({ byteOffset, byteLength }: Range<Buffer>): [start: number, end: number] {
    if (byteLength === 0) return [byteOffset, byteOffset];
    return [this.atomStart(byteOffset), this.atomEnd(byteOffset + byteLength)];
  }

  /** The parts of the footprint whose old bytes matter to the CPU: for a write, the atoms that it covers in part. */
  keptBy(access: Access<Buffer>): [start: number, end: number][] {
    const [start, end] = this.footprint(access);
    const last = access.byteOffset + access.byteLength;
    const wholeStart = this.atomEnd(access.byteOffset);
    const wholeEnd = last === end ? end : this.atomStart(last);
    if (!access.write || wholeStart >= wholeEnd) return [[start, end]];
    return [
      [start, wholeStart],
      [wholeEnd, end],
    ];
  }

  range(start: number, end: number): Range<Buffer> {
    return { buffer: this.buffer, byteOffset: start, byteLength: end - start };
  }
}

type TrackedClass<Buffer, State> = new (
  buffer: Buffer,
  description: BufferDescription,
  atomBytes: number,
) => State;

/** Finds a buffer's state, and refuses accesses that no step could make right. It keeps no buffer alive. */
export class Registry<Buffer extends object, State extends Tracked<Buffer>> {
  readonly atomBytes: number;
  readonly #State: TrackedClass<Buffer, State>;
  readonly #states = new WeakMap<Buffer, State>();

  constructor(State: TrackedClass<Buffer, State>, { atomBytes = 1 }: PlannerOptions) {
    requireWholeNumber("atomBytes", atomBytes, 1);
    this.atomBytes = atomBytes;
    this.#State = State;
  }

  add(buffer: Buffer, description: BufferDescription): State {
    if (Object(buffer) !== buffer) throw invalid(`A buffer must be an object, not ${String(buffer)}.`);
    const state = new this.#State(buffer, description, this.atomBytes);
    this.#states.set(buffer, state);
    return state;
  }

  remove(buffer: Buffer): State {
    const state = this.get(buffer);
    this.#states.delete(buffer);
    return state;
  }

  get(buffer: Buffer): State {
    const state = this.#states.get(buffer);
    if (!state) throw new CoherencyError("UNTRACKED", "This buffer is not known. Call track() first.");
    return state;
  }

  at({ buffer, byteOffset, byteLength }: Range<Buffer>): State {
    const state = this.get(buffer);
    const whole = Number.isInteger(byteOffset) && Number.isInteger(byteLength);
    if (whole && byteOffset >= 0 && byteLength >= 0 && byteOffset + byteLength <= state.byteLength)
      return state;
    const fault = whole ? "lie outside" : "are not whole bytes of";
    throw invalid(
      `${byteLength} bytes at offset ${byteOffset} ${fault} ${state.label} of ${state.byteLength} bytes.`,
    );
  }

  forGpu(access: Access<Buffer>, stage: GpuStage): State {
    const state = this.at(access);
    if (access.write && state.type === "RO" && stage === "compute") {
      throw new CoherencyError("READ_ONLY", "A shader cannot write an RO buffer. Track it as GC or SC.");
    }
    return state;
  }
}
