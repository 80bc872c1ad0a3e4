import type { Tracked } from "../registry.ts";
import type { Access, Range } from "../types.ts";
import { bytesOf, type Span } from "./missing-step.ts";

const ADVICE = {
  "needless-flush":
    "A flush had nothing to write. Only the CPU's writes to memory that is not coherent need one.",
  "needless-invalidate":
    "An invalidate had nothing to fetch. Only the GPU's writes to memory that is not coherent need one.",
  "needless-barrier": "A barrier ordered nothing that was not ordered already.",
  "uncached-read": "The CPU read uncached memory. Put what it reads on the onion route.",
  "repeated-uc-read": "A UC line was read again with no write between. Read it once and keep the value.",
  "piecemeal-uc-write": "A UC line was written in pieces. Gather them into one write.",
} as const;

export type WasteKind = keyof typeof ADVICE;

/** Work that is right but costs more than it has to. There is one report for each kind and buffer. */
export interface Waste<Buffer> {
  readonly kind: WasteKind;
  /** Of the first case. A barrier has none. */
  readonly range: Range<Buffer> | undefined;
  readonly count: number;
  readonly message: string;
}

/** What has been done to a UC line since its last write, or by a write of a part of it. */
const CPU_READ = 1;
const GPU_READ = 2;
const CPU_PIECE = 4;
const GPU_PIECE = 8;

export class WasteLog<Buffer> {
  readonly #lineBytes: number;
  readonly #reports = new Map<Tracked<Buffer> | undefined, Map<WasteKind, Waste<Buffer>>>();
  readonly #ucLines = new WeakMap<Tracked<Buffer>, Map<number, number>>();

  constructor(lineBytes: number) {
    this.#lineBytes = lineBytes;
  }

  list(): Waste<Buffer>[] {
    return [...this.#reports.values()].flatMap((reports) => [...reports.values()]);
  }

  add(kind: WasteKind, at?: { readonly state: Tracked<Buffer> } & Span): void {
    const reports = this.#reports.get(at?.state) ?? new Map<WasteKind, Waste<Buffer>>();
    const report = reports.get(kind) ?? {
      kind,
      range: at?.state.range(at.start, at.end),
      count: 0,
      message: at ? `${ADVICE[kind]} First at ${bytesOf(at.state, at)}.` : ADVICE[kind],
    };
    this.#reports.set(at?.state, reports.set(kind, { ...report, count: report.count + 1 }));
  }

  access(
    state: Tracked<Buffer>,
    { byteOffset: start, byteLength, write }: Access<Buffer>,
    byCpu: boolean,
  ): void {
    if (byteLength === 0) return;
    const end = start + byteLength;
    if (byCpu && !write && state.route === "garlic") this.add("uncached-read", { state, start, end });
    if (state.type !== "UC") return;

    const lines = this.#ucLines.get(state) ?? new Map<number, number>();
    this.#ucLines.set(state, lines);
    const [read, piece] = byCpu ? [CPU_READ, CPU_PIECE] : [GPU_READ, GPU_PIECE];
    let wasted = false;
    for (let at = start - (start % this.#lineBytes); at < end; at += this.#lineBytes) {
      const past = lines.get(at) ?? 0;
      const partly = start > at || end < Math.min(at + this.#lineBytes, state.byteLength);
      wasted ||= write ? partly && past === piece : (past & read) !== 0;
      lines.set(at, write ? (partly ? piece : 0) : past | read);
    }
    if (wasted) this.add(write ? "piecemeal-uc-write" : "repeated-uc-read", { state, start, end });
  }
}
