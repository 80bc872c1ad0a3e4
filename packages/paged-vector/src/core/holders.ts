/** Someone is waiting for frames or write holds, and wants to hear of every release. */
export const WAITING = 1;
/** A commit or a copy is taking its cut, so no new write may begin. */
export const PAUSED = 2;
export const FAILED = 4;
export const CLOSED = 8;
/** Some of the owner's writes are not in the frames yet, so workers must ask for every page. */
export const BEHIND = 16;

/** The threads that hold a CPU vector's pages, as the cache core sees them. A GPU vector has none. */
export interface Holders {
  /** Hits on other threads, and write holds on any, so far. */
  readonly hits: number;
  readonly writes: number;
  /** Some thread has a write hold open. */
  readonly writing: boolean;
  /** Some released writes are in neither the cache nor the array yet. */
  readonly behind: boolean;
  /** A thread other than the owner pins the frame. */
  pins(frame: number): boolean;
  /** Who holds what, in words. */
  describe(): string;
  /** Tells every thread that a status is now on or off. */
  announce(status: number, on: boolean): void;
  /** Puts the writes that are `behind` into the array. */
  catchUp(): Promise<void>;
  /** Drops those writes instead. */
  forget(): void;
  /** Resolves once the writes that the owner has called so far have ended. Undefined if they have. */
  earlierWrites(): Promise<unknown> | undefined;
  /** Ends the owner's open holds, and keeps what they wrote. */
  releaseOwn(): void;
}

export const NO_HOLDERS: Holders = {
  hits: 0,
  writes: 0,
  writing: false,
  behind: false,
  pins: () => false,
  describe: () => "A job pins them",
  announce() {},
  async catchUp() {},
  forget() {},
  earlierWrites: () => undefined,
  releaseOwn() {},
};
