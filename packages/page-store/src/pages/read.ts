import type { IoOptions } from "@spillway/core";
import { inLanes } from "@spillway/core";
import { moveBytes } from "#platform";
import { Resident } from "../tiers/shelf.ts";
import { type Contents, homeOf, type Source } from "./contents.ts";
import { MAX_RUN_BYTES } from "./home.ts";
import type { Ref } from "./place.ts";

const MAX_PARALLEL_RUNS = 16;

/** One page in a tier, or pages that lie one after another in their home. */
export interface Run {
  readonly first: number;
  readonly refs: Ref[];
  readonly resident?: Resident;
}

export function residentOf({ storage }: Contents, source: Source): Resident | undefined {
  if (source instanceof Resident && source.slot) return source;
  const home = homeOf(source);
  return home && storage.tiers.copyOf(home);
}

/** Fills `into`, with `byteOffset` and its end anywhere inside the array's pages. `keep: false` leaves the tiers alone. */
export async function readBytes(
  contents: Contents,
  byteOffset: number,
  into: Uint8Array,
  options?: IoOptions,
  keep = true,
): Promise<void> {
  const { blockBytes, storage } = contents;
  const { tiers, home } = storage;
  const first = Math.floor(byteOffset / blockBytes);
  const sources = await contents.locate(first, Math.ceil((byteOffset + into.length) / blockBytes));
  options?.signal?.throwIfAborted();

  /** Copies the wanted part of bytes that start at a page. */
  const deliver = (page: number, bytes: Uint8Array): void => {
    const at = page * blockBytes - byteOffset;
    moveBytes(bytes.subarray(Math.max(0, -at), into.length - at), into, Math.max(0, at));
  };

  const runs: Run[] = [];
  let open: Run | undefined;
  for (let page = first; page < first + sources.length; page++) {
    const source = sources[page - first];
    const resident = residentOf(contents, source);
    const ref = homeOf(source);
    if (resident) {
      tiers.touch(resident);
      const view = tiers.view(resident);
      if (view) deliver(page, view);
      else runs.push({ first: page, refs: [], resident });
    } else if (!ref) {
      const at = page * blockBytes - byteOffset;
      into.fill(0, Math.max(0, at), at + blockBytes);
    } else if (open && continues(open, page, ref, blockBytes)) open.refs.push(ref);
    else {
      open = { first: page, refs: [ref] };
      runs.push(open);
    }
  }

  const load = async ({ first, refs, resident }: Run, bytes: Uint8Array): Promise<void> => {
    if (resident && (await tiers.load(resident, bytes, first))) return;
    const damaged = await home.load(resident ? [resident.home!] : refs, bytes, options);
    if (damaged >= 0) throw contents.damage(first + damaged);
    // The system's page cache already does this for a folder.
    if (keep && home.backend.shared && !resident) await tiers.keep(refs, bytes, contents.name);
  };

  const fetch = (run: Run): Promise<void> => {
    const at = run.first * blockBytes - byteOffset;
    const byteLength = (run.refs.length || 1) * blockBytes;
    if (options?.cached && at >= 0 && at + byteLength <= into.length)
      return load(run, into.subarray(at, at + byteLength));
    return home.scratch.lend(byteLength, async (bytes) => {
      await load(run, bytes);
      deliver(run.first, bytes);
    });
  };

  if (runs.length === 1) await fetch(runs[0]!);
  else if (runs.length > 1) await inLanes(runs, home.backend.shared ? MAX_PARALLEL_RUNS : 4, fetch);
}

export function continues({ first, refs }: Run, page: number, ref: Ref, blockBytes: number): boolean {
  const runBytes = refs.length * blockBytes;
  return (
    first + refs.length === page &&
    ref.volume === refs[0]!.volume &&
    ref.offset === refs[0]!.offset + runBytes &&
    runBytes < MAX_RUN_BYTES
  );
}
