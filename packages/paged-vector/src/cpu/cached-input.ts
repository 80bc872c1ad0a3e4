import type { CpuInput } from "../core/cpu-jobs.ts";
import { bytesOf, type Elements } from "../core/elements.ts";
import type { Pager } from "../core/pager.ts";
import { Cursor } from "./cursor.ts";
import type { CpuFrames } from "./frames.ts";
import type { Owner } from "./owner.ts";

/** Lends `use` the vector's elements in order, through its cache. A job has already waited for the earlier writes. */
export async function withCachedInput<Result>(
  pager: Pager<CpuFrames>,
  owner: Owner<Elements>,
  signal: AbortSignal | undefined,
  use: (input: CpuInput) => Promise<Result>,
): Promise<Result> {
  const cursor = new Cursor(owner.access, [0, pager.geometry.length], "read");
  let unread: Uint8Array = new Uint8Array();
  let joined = new Uint8Array();
  const take = async (maxBytes: number): Promise<Uint8Array> => {
    if (unread.length === 0) unread = bytesOf((await owner.run(cursor.next(), [], signal))!.data);
    const taken = unread.subarray(0, maxBytes);
    unread = unread.subarray(taken.length);
    return taken;
  };
  const readNext = async (byteLength: number): Promise<Uint8Array> => {
    let piece = await take(byteLength);
    if (piece.length === byteLength) return piece;
    if (joined.length < byteLength) joined = new Uint8Array(byteLength);
    for (let filled = 0; ; piece = await take(byteLength - filled)) {
      joined.set(piece, filled);
      filled += piece.length;
      if (filled === byteLength) return joined.subarray(0, byteLength);
    }
  };
  try {
    return await use({ pager, readNext });
  } finally {
    cursor.close();
    await pager.transfers.settled();
  }
}
