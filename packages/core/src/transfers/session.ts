import { type ArrayDescriptor, findProvider } from "../array/descriptor.ts";
import { deserializeError } from "../array/errors.ts";
import type { PoolWorker } from "../pool/connection.ts";
import { leaseSharedWorkers, type WorkerLease } from "../pool/pool.ts";
import type { SessionEvent, SessionSetup } from "./consumer.ts";
import { MAX_REQUEST_PIECES, MAX_REQUESTS, type Piece, TransferQueue } from "./queue.ts";

/** A job's staging buffers are far fewer. */
const MAX_BUFFERS = 64;

let lastSessionId = 0;

/** Workers that have one array open, and move its bytes to and from shared memory. The first failure closes it. */
export class TransferSession {
  readonly #sessionId = ++lastSessionId;
  readonly #descriptor: ArrayDescriptor;
  readonly #queue = new TransferQueue();
  readonly #buffers: SharedArrayBuffer[] = [];
  /** Indexed by request ID. */
  readonly #requests: (PromiseWithResolvers<void> | undefined)[] = [];
  /** For each worker that was sent the setup, a promise that resolves once it has stopped serving. */
  readonly #serving = new Map<PoolWorker, Promise<void>>();
  readonly #leases: WorkerLease[];
  #readyCount = 0;
  #closing: Promise<void> | undefined;

  constructor(descriptor: ArrayDescriptor, threadCount: number) {
    this.#descriptor = descriptor;
    this.#leases = leaseSharedWorkers(findProvider(descriptor)?.program, threadCount);
    for (const { worker, ready } of this.#leases)
      ready.then(
        () => this.#startServing(worker),
        () => {},
      );
  }

  get closed(): boolean {
    return this.#closing !== undefined;
  }

  /** Starts a transfer in pieces of a multiple of `pieceBytes`, or returns undefined if no worker can take it now. */
  submit(
    write: boolean,
    byteOffset: number,
    bytes: Uint8Array,
    pieceBytes: number,
  ): Promise<void> | undefined {
    let requestId = 0;
    while (this.#requests[requestId]) requestId++;
    if (this.#readyCount === 0 || this.closed || requestId === MAX_REQUESTS) return undefined;
    const bufferId = this.#getBufferId(bytes.buffer as SharedArrayBuffer);
    if (bufferId === undefined) return undefined;

    // Cutting at multiples of the stride in the array can add one piece.
    const stride = pieceBytes * Math.ceil(bytes.length / pieceBytes / (MAX_REQUEST_PIECES - 1));
    const pieces: Piece[] = [];
    for (let done = 0; done < bytes.length; ) {
      const arrayOffset = byteOffset + done;
      const byteLength = Math.min(bytes.length - done, stride - (arrayOffset % stride));
      pieces.push({
        requestId,
        write,
        bufferId,
        bufferOffset: bytes.byteOffset + done,
        arrayOffset,
        byteLength,
      });
      done += byteLength;
    }
    const request = Promise.withResolvers<void>();
    this.#requests[requestId] = request;
    this.#queue.push(pieces);
    return request.promise;
  }

  /** Resolves once no worker is using the buffers. Only then do the unfinished requests reject, with `error`. */
  close(error?: unknown): Promise<void> {
    this.#closing ??= (async () => {
      this.#queue.close();
      await Promise.all(this.#serving.values());
      for (const lease of this.#leases) lease.release();
      for (const request of this.#requests.splice(0)) request?.reject(error);
    })();
    return this.#closing;
  }

  #getBufferId(buffer: SharedArrayBuffer): number | undefined {
    const known = this.#buffers.indexOf(buffer);
    if (known >= 0) return known;
    if (this.#buffers.length === MAX_BUFFERS) return undefined;
    // A worker's exit is reported by its `serveTransfers` call.
    for (const worker of this.#serving.keys())
      worker.call("addTransferBuffer", { sessionId: this.#sessionId, buffer }).catch(() => {});
    return this.#buffers.push(buffer) - 1;
  }

  #startServing(worker: PoolWorker): void {
    if (this.closed) return;
    let ready = false;
    const onEvent = (event: SessionEvent): void => {
      if (event === "ready") {
        ready = true;
        this.#readyCount++;
      } else if (event.error) this.close(deserializeError(event.error));
      else {
        this.#requests[event.requestId]?.resolve();
        this.#requests[event.requestId] = undefined;
      }
    };
    const setup: SessionSetup = {
      sessionId: this.#sessionId,
      descriptor: this.#descriptor,
      queueMemory: this.#queue.memory,
      buffers: this.#buffers,
    };
    // A worker that could not open the array has claimed nothing, so the others go on.
    const serving = worker.call<void>("serveTransfers", setup, { onEvent }).catch((error) => {
      if (ready) this.close(error);
    });
    this.#serving.set(worker, serving);
  }
}
