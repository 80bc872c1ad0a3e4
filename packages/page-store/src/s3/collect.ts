// Garbage collection. It is safe by the order of its steps, whatever the clocks say:
//   1. List the packs. No later upload is ever deleted.
//   2. Read the root and then the leases. A process that is not among them started from that root or a later one.
//   3. Advance the epoch. A writer whose lease was not live learns of it before its next commit can succeed.
//   4. Mark what the roots from the oldest lease on reach, and delete the rest of the listing.
import { ArrayError } from "@spillway/core";
import { fromRecord, type Place } from "../pages/place.ts";
import { sleep } from "../pages/tasks.ts";
import type { Backend, Collected, Mark, Tracer } from "../store/backend.ts";
import { extendLog, readLog } from "../store/log.ts";
import type { Root } from "../store/root.ts";
import type { Bucket, Listed } from "./bucket.ts";
import type { Lease, Terms } from "./lease.ts";
import { PACKS, packOf, parsePackKey } from "./packs.ts";

/** A writer whose lease has run out can still merge if it has missed no more commits than this. */
const KEPT_LOG_ENTRIES = 4096;
const MAX_LOSSES = 200;

export async function collectGarbage(
  backend: Backend,
  bucket: Bucket,
  lease: Lease,
  tracer: Tracer,
): Promise<Collected> {
  const packs = await bucket.list(PACKS);
  const before = await backend.loadRoot();
  const { live, expiredKeys } = await lease.survey();
  const root = await advanceEpoch(backend, tracer, before, live);
  const sharing = root.sharing!;

  const reached = new Set<string>();
  const mark: Mark = (place) => reached.add(packOf(place).key);
  const entries = await readLog(tracer.home, sharing, root.seq, sharing.logFloor, (refs) => {
    for (const ref of refs) mark(fromRecord(ref), 0);
  });
  const replaced = entries.filter(({ seq }) => seq > sharing.floor).flatMap((entry) => entry.replaced);
  await tracer.arrays([...root.arrays, ...replaced], mark);

  const unreached = packs.filter(({ key }) => {
    const pack = parsePackKey(key);
    return pack && !reached.has(key) && pack.number < (live.get(pack.writer)?.firstPack ?? Infinity);
  });
  const { damaged } = tracer;
  const garbage = unreached.filter((pack) => !damaged.some((node) => mayLieUnder(node, pack)));
  await bucket.deleteAll([...garbage.map(({ key }) => key), ...expiredKeys]);
  return {
    freedBytes: bytesIn(garbage),
    deletedObjects: garbage.length,
    ...(damaged.length > 0 && { keptBytes: bytesIn(unreached) - bytesIn(garbage) }),
  };
}

function bytesIn(packs: readonly Listed[]): number {
  return packs.reduce((sum, { byteLength }) => sum + byteLength, 0);
}

/**
 * A damaged object may yet be put back, so its nodes' pages must stay. Its own writer put none of them in a later pack.
 * Nothing rules out another writer's pack: not its date, which a restore or a copy of the bucket renews.
 */
function mayLieUnder(node: Place, { key }: Listed): boolean {
  const own = parsePackKey(packOf(node).key)!;
  const pack = parsePackKey(key)!;
  return pack.writer !== own.writer || pack.number <= own.number;
}

async function advanceEpoch(
  backend: Backend,
  { home }: Tracer,
  before: Root,
  live: Map<number, Terms>,
): Promise<Root> {
  const oldestNeeded = Math.min(before.seq, ...[...live.values()].map(({ seq }) => seq));
  for (let losses = 0, base = before; losses < MAX_LOSSES; losses++, base = await backend.loadRoot()) {
    const last = base.sharing!;
    const seq = base.seq + 1;
    const epoch = last.epoch + 1;
    const since = new Map(last.spared);
    const floor = Math.max(last.floor, oldestNeeded);
    const entry = { seq, writer: backend.writer, attempt: 0, writes: [], metaKeys: [], replaced: [] };
    const sharing = {
      epoch,
      floor,
      spared: [...live.keys()].map((writer) => [writer, since.get(writer) ?? epoch] as const),
      log: await extendLog(home, last.log, entry),
      logFloor: Math.max(last.logFloor, Math.min(floor, seq - KEPT_LOG_ENTRIES)),
    };
    const next = { ...base, seq, sharing };
    await backend.sync();
    if (await backend.swapRoot(next, base)) return next;
    await sleep(Math.random() * 10 * Math.min(losses, 10));
  }
  throw new ArrayError(
    "TIMEOUT",
    `Writers kept changing ${backend.name}, so nothing was collected. Try again when it is quieter.`,
  );
}
