import { changed } from "./errors.ts";
import { ZARR_METADATA } from "./zarr/files.ts";

/** What is known of a file as it is read. Both times are by the clock of whoever serves it, and may be NaN. */
export interface Sighting {
  readonly version: string | null;
  readonly modifiedMs: number;
  readonly nowMs: number;
}

/** Takes each file of a folder as it is read, or undefined for a missing one. Throws if the folder has changed. */
export type ChangeWatch = (path: string, inParts: boolean, sighting: Sighting | undefined) => void;

/** What a watch has seen so far. A clone lets another thread go on watching the same version. */
export interface WatchState {
  readonly versions: Map<string, string | null>;
  openedMs?: number;
}

/**
 * A Zarr has no version of its own. It has changed if a file was modified after the first was read, or if a shard or
 * the metadata is not as it was last time. Other files are too many to remember.
 */
export function changeWatch(name: string, state: WatchState = { versions: new Map() }): ChangeWatch {
  const { versions } = state;
  return (path, inParts, sighting) => {
    if (versions.has(path) && versions.get(path) !== sighting?.version) throw changed(name);
    if (!sighting) return;
    const { version, modifiedMs, nowMs } = sighting;
    state.openedMs ??= nowMs;
    // A date in the future, as a zip from another time zone leaves, says nothing.
    if (modifiedMs > state.openedMs && modifiedMs <= nowMs) throw changed(name);
    if (inParts || ZARR_METADATA.test(path)) versions.set(path, version);
  };
}
