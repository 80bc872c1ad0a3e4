// The process's one pool of workers. Jobs made of short calls share workers, so concurrent jobs start no more
// threads than one job does. A call that blocks, or may have to be terminated, gets a worker to itself.
import { getCoreCount } from "#spawn";
import type { WorkerProgram } from "../array/descriptor.ts";
import { type PoolWorker, WorkerConnection } from "./connection.ts";

/** An unused worker is kept this long, which saves the next job its start-up and its compiled code. */
const IDLE_TIMEOUT_MS = 5000;

export interface WorkerLease {
  readonly worker: PoolWorker;
  /** Resolves once the worker has loaded the program, and rejects if it cannot. */
  readonly ready: Promise<void>;
  /** Returns the worker to the pool. Later calls do nothing. */
  release(): void;
}

interface PoolEntry {
  readonly connection: WorkerConnection;
  leaseCount: number;
  exclusive: boolean;
  idleTimer?: ReturnType<typeof setTimeout>;
}

const entries = new Set<PoolEntry>();

/** Those that have loaded the program come first. */
function findAvailable(program: WorkerProgram | undefined): PoolEntry[] {
  for (const entry of entries) if (entry.connection.exited) entries.delete(entry);
  return [...entries]
    .filter(({ connection, exclusive }) => !exclusive && connection.canLoad(program))
    .sort((a, b) => +b.connection.hasLoaded(program) - +a.connection.hasLoaded(program));
}

function startWorker(program: WorkerProgram | undefined): PoolEntry {
  const entry = { connection: new WorkerConnection(program), leaseCount: 0, exclusive: false };
  entries.add(entry);
  return entry;
}

function scheduleRetirement(entry: PoolEntry): void {
  const idleCount = [...entries].filter(({ leaseCount }) => leaseCount === 0).length;
  const retire = (): void => {
    entries.delete(entry);
    entry.connection.terminate();
  };
  entry.idleTimer = setTimeout(retire, idleCount > getCoreCount() ? 0 : IDLE_TIMEOUT_MS);
  (entry.idleTimer as { unref?(): void }).unref?.();
}

function createLease(entry: PoolEntry, program: WorkerProgram | undefined, exclusive: boolean): WorkerLease {
  clearTimeout(entry.idleTimer);
  entry.leaseCount++;
  entry.exclusive = exclusive;
  const ready = entry.connection.load(program);
  ready.catch(() => {});
  let released = false;
  const release = (): void => {
    if (released) return;
    released = true;
    entry.exclusive = false;
    if (--entry.leaseCount === 0) scheduleRetirement(entry);
  };
  return { worker: entry.connection, ready, release };
}

/** How many shared workers could take a call for the program without starting or loading. */
export function countReadyWorkers(program: WorkerProgram | undefined): number {
  return findAvailable(program).filter(({ connection }) => connection.hasLoaded(program)).length;
}

/**
 * Leases `count` distinct workers that other jobs may be using too, or fewer if threads cannot be started, as under
 * Node's permission model. Calls on them must not block for long.
 */
export function leaseSharedWorkers(program: WorkerProgram | undefined, count: number): WorkerLease[] {
  const chosen = findAvailable(program).slice(0, count);
  try {
    while (chosen.length < count) chosen.push(startWorker(program));
  } catch {
    // The caller does the work on its own thread.
  }
  return chosen.map((entry) => createLease(entry, program, false));
}

/** Leases a worker that no other job uses until it is released. */
export function leaseExclusiveWorker(program: WorkerProgram): WorkerLease {
  const idle = findAvailable(program).find(({ leaseCount }) => leaseCount === 0);
  return createLease(idle ?? startWorker(program), program, true);
}
