import type { Access } from "@spillway/coherency";
import type { Memory } from "./backend.ts";
import { SpanIndex } from "./span-index.ts";

interface Claim extends Access<Memory> {
  readonly released: Promise<void>;
  /** Asks the holder to do without the claim from now on, and says whether it can. */
  readonly giveWay: (() => boolean) | undefined;
}

const kindOf = ({ write }: Claim): "reads" | "writes" => (write ? "writes" : "reads");

function covers(outer: Access<Memory>, inner: Access<Memory>): boolean {
  return (
    outer.byteOffset <= inner.byteOffset &&
    outer.byteOffset + outer.byteLength >= inner.byteOffset + inner.byteLength
  );
}

/**
 * Makes calls take effect in the order they were made, though some of them are asynchronous.
 *
 * A call that has not finished on the CPU claims its ranges. A later call that conflicts with a claim is
 * put off until the claim is released, and claims its own ranges meanwhile. Any other call runs at once.
 */
export class CallOrder {
  readonly #claims = new Map<Memory, Record<"reads" | "writes", SpanIndex<Claim>>>();
  readonly #pending = new Set<Promise<void>>();

  hasClaimsOn(memory: Memory): boolean {
    return this.#claims.has(memory);
  }

  isFree(access: Access<Memory>): boolean {
    return this.#blockers([access]).length === 0;
  }

  /** Runs `action` in its turn. Returns a promise if it was put off or is itself asynchronous. */
  run<T>(accesses: readonly Access<Memory>[], action: () => T | Promise<T>): T | Promise<T> {
    const blockers = this.#blockers(accesses);
    const result = blockers.length === 0 ? action() : Promise.all(blockers).then(action);
    if (result instanceof Promise) this.claim(accesses, result);
    return result;
  }

  /** Resolves once the calls made so far have finished on the CPU. */
  async settled(): Promise<void> {
    await Promise.all(this.#pending);
  }

  get busy(): boolean {
    return this.#pending.size > 0;
  }

  #blockers(accesses: readonly Access<Memory>[]): Promise<void>[] {
    const blockers: Promise<void>[] = [];
    for (const access of accesses) {
      const claims = this.#claims.get(access.buffer);
      if (!claims) continue;
      const writes = claims.writes.overlapping(access);
      for (const claim of access.write ? writes.concat(claims.reads.overlapping(access)) : writes) {
        if (claim.giveWay?.()) this.#drop(claim);
        else blockers.push(claim.released);
      }
    }
    return blockers;
  }

  #drop(claim: Claim): void {
    const others = this.#claims.get(claim.buffer);
    others?.[kindOf(claim)].delete(claim);
    if (others?.reads.isEmpty && others.writes.isEmpty) this.#claims.delete(claim.buffer);
  }

  /** Claims ranges that are free, for a call that has started, until `result` settles. */
  claim(accesses: readonly Access<Memory>[], result: Promise<unknown>, giveWay?: () => boolean): void {
    const release = (): void => {
      this.#pending.delete(released);
      for (const claim of claims) this.#drop(claim);
    };
    const released = result.then(release, release);
    const claims = accesses.map((access) => ({ ...access, released, giveWay }));
    this.#pending.add(released);
    for (const claim of claims) {
      const others = this.#claims.get(claim.buffer) ?? { reads: new SpanIndex(), writes: new SpanIndex() };
      // A write waits for all that it covers, so it can stand for them. That keeps long chains linear.
      if (claim.write)
        for (const index of [others.reads, others.writes])
          for (const other of index.overlapping(claim)) if (covers(claim, other)) index.delete(other);
      others[kindOf(claim)].add(claim);
      this.#claims.set(claim.buffer, others);
    }
  }
}
