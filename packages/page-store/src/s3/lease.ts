import { inLanes } from "@spillway/core";
import { ignore } from "../pages/tasks.ts";
import { type Bucket, type Condition, unconditional } from "./bucket.ts";
import { hex } from "./packs.ts";

const LEASES = "leases/";

export interface Terms {
  /** The holder may use anything that this root, or a later one, reaches. */
  readonly seq: number;
  /** Its packs from this one on may hold pages that it has not committed yet. */
  readonly firstPack: number;
  readonly leaseMs: number;
}

/** Tells garbage collection what this process uses. Terms only ever loosen, so they are sent at leisure. */
export class Lease {
  terms: Terms;
  readonly #bucket: Bucket;
  readonly #key: string;
  #timer: ReturnType<typeof setInterval> | undefined;
  #renewing: Promise<unknown> | undefined;

  constructor(bucket: Bucket, writer: number, leaseMs: number) {
    this.#bucket = bucket;
    this.#key = LEASES + hex(writer);
    this.terms = { seq: 0, firstPack: 0, leaseMs };
  }

  /** Comes before the first root is read. */
  async take(): Promise<void> {
    await this.#put();
    this.#timer = setInterval(() => this.renewSoon(), this.terms.leaseMs / 5).unref();
  }

  /** Tries two writes that a server must refuse. */
  async requireConditionalWrites(): Promise<void> {
    const conditions = [{ IfNoneMatch: "*" }, { IfMatch: `"${"0".repeat(32)}"` }];
    const results = await Promise.allSettled(conditions.map((condition) => this.#put(condition)));
    for (const result of results) {
      if (result.status === "rejected") throw result.reason;
      if (result.value !== undefined) throw unconditional(this.#bucket.name);
    }
  }

  renewSoon(): void {
    if (!this.#timer) return;
    this.#renewing ??= this.#put()
      .catch(ignore)
      .then(() => {
        this.#renewing = undefined;
      });
  }

  /** Renews this one, and sorts all the leases by the server's clock. */
  async survey(): Promise<{ live: Map<number, Terms>; expiredKeys: string[] }> {
    await this.#renewing;
    await this.#put();
    const listed = (await this.#bucket.list(LEASES)).filter(({ key }) => /^leases\/[\da-f]{12}$/.test(key));
    const nowMs = listed.find(({ key }) => key === this.#key)?.modifiedMs ?? 0;
    const live = new Map<number, Terms>();
    const expiredKeys: string[] = [];
    await inLanes(listed, 16, async ({ key, modifiedMs }) => {
      const object = await this.#bucket.get(key);
      if (typeof object !== "object") return;
      const terms: Terms = JSON.parse(new TextDecoder().decode(object.bytes));
      if (nowMs - modifiedMs > terms.leaseMs) expiredKeys.push(key);
      else live.set(Number.parseInt(key.slice(LEASES.length), 16), terms);
    });
    return { live, expiredKeys };
  }

  /** One that cannot be removed runs out by itself. */
  async end(): Promise<void> {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#renewing;
    await this.#bucket.delete(this.#key).catch(ignore);
  }

  #put(condition?: Condition): Promise<string | undefined> {
    return this.#bucket.put(this.#key, new TextEncoder().encode(JSON.stringify(this.terms)), condition);
  }
}
