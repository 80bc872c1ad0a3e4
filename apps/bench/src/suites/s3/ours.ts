import type { Store } from "@spillway/page-store";
import { openStore, type S3StoreOptions } from "@spillway/page-store/node";
import { CommandError } from "../../output.ts";
import { millisecondsOf } from "../suite.ts";
import { checkStamps, MiB, stamp } from "./data.ts";

const PAGE_BYTES = 64 << 10;

export function requestsOf(store: Store, purpose = ""): number {
  const counts = Object.entries(store.stats().requests!).filter(
    ([key]) => key.startsWith(purpose) && !key.endsWith("leases"),
  );
  return counts.reduce((sum, [, count]) => sum + count, 0);
}

/** Writes the array "u" a MiB at a time, and commits. */
export async function fill(store: Store, byteLength: number): Promise<void> {
  const array = await store.openOrCreate("u", { dtype: "u8", shape: [byteLength] });
  const bytes = new Uint8Array(MiB);
  for (let at = 0; at < byteLength; at += MiB) await array.write(at, stamp(bytes, at));
  await store.commit();
}

/** The plainest loop: one read of a MiB at a time, in order. */
export async function scan(store: Store): Promise<void> {
  const array = await store.open("u");
  const bytes = new Uint8Array(MiB);
  for (let at = 0; at < array.length; at += MiB) {
    await array.read(at, bytes, { cached: true });
    checkStamps(bytes, at, MiB);
  }
}

/** The requests that it takes a new process to change one page and commit. */
export async function requestsForOnePage(url: string, options: S3StoreOptions): Promise<number> {
  await using store = await openStore(url, options);
  const array = await store.open("u");
  const before = requestsOf(store);
  await array.write(0, stamp(new Uint8Array(PAGE_BYTES), 0));
  await store.commit();
  return requestsOf(store) - before;
}

/** Writers that each commit a page of their own, over and over, as fast as they can. */
export async function contend(
  url: string,
  options: S3StoreOptions,
  writers: number,
  rounds: number,
): Promise<{ perSecond: number; requests: number }> {
  const stores = await Promise.all(Array.from({ length: writers }, () => openStore(url, options)));
  try {
    const layout = { dtype: "u8", shape: [writers * PAGE_BYTES] } as const;
    const before = stores.reduce((sum, store) => sum + requestsOf(store), 0);
    const elapsedMs = await millisecondsOf(async () => {
      await Promise.all(
        stores.map(async (store, writer) => {
          const array = await store.openOrCreate("u", layout);
          for (let round = 1; round <= rounds; round++) {
            await array.write(writer * PAGE_BYTES, new Uint8Array(PAGE_BYTES).fill(round));
            await store.commit();
          }
        }),
      );
      return async () => {
        await using reader = await openStore(url, options);
        const bytes = new Uint8Array(writers * PAGE_BYTES);
        await (await reader.open("u")).read(0, bytes);
        if (bytes.some((byte) => byte !== rounds)) throw new CommandError("A writer's commit was lost.");
      };
    });
    const requests = stores.reduce((sum, store) => sum + requestsOf(store), 0) - before;
    return { perSecond: (1000 * writers * rounds) / elapsedMs, requests: requests / (writers * rounds) };
  } finally {
    await Promise.all(stores.map((store) => store.discard()));
  }
}
