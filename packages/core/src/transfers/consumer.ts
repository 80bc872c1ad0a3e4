// The worker's side of a TransferSession.
import type { ArrayDescriptor } from "../array/descriptor.ts";
import { type SerializedError, serializeError } from "../array/errors.ts";
import { openDescriptor } from "../array/open-descriptor.ts";
import { yieldIfDue } from "../async/event-loop.ts";
import type { CallContext, WorkerMethod } from "../pool/server.ts";
import { accountSharedMemory } from "../shared-memory.ts";
import { TransferQueue } from "./queue.ts";

export interface SessionSetup {
  readonly sessionId: number;
  readonly descriptor: ArrayDescriptor;
  readonly queueMemory: SharedArrayBuffer;
  /** Indexed by buffer ID. `addTransferBuffer` appends to it. */
  readonly buffers: SharedArrayBuffer[];
}

/** The worker has opened the array; or a request has finished, or one of its pieces has failed. */
export type SessionEvent = "ready" | { readonly requestId: number; readonly error?: SerializedError };

interface Session {
  readonly buffers: SharedArrayBuffer[];
  onBuffer?: () => void;
}

const sessions = new Map<number, Session>();

export const TRANSFER_METHODS: Readonly<Record<string, WorkerMethod>> = {
  /** Resolves once the queue is closed. */
  async serveTransfers({ sessionId, descriptor, queueMemory, buffers }: SessionSetup, context: CallContext) {
    const emit: (event: SessionEvent) => void = context.emit;
    const session: Session = { buffers };
    sessions.set(sessionId, session);
    buffers.forEach(accountSharedMemory);
    try {
      const io = await openDescriptor(descriptor);
      const queue = new TransferQueue(queueMemory);
      emit("ready");
      for (let piece = await queue.claim(); piece; piece = await queue.claim()) {
        const { requestId, bufferId, arrayOffset } = piece;
        // The message with the buffer was sent before the piece was pushed, and may not have been handled yet.
        while (!buffers[bufferId]) {
          const { promise, resolve } = Promise.withResolvers<void>();
          session.onBuffer = resolve;
          await promise;
        }
        try {
          const bytes = new Uint8Array(buffers[bufferId], piece.bufferOffset, piece.byteLength);
          await (piece.write ? io.write!(arrayOffset, bytes) : io.read(arrayOffset, bytes));
          if (queue.finish(piece)) emit({ requestId });
        } catch (error) {
          // The piece stays unfinished, so no other worker can report its request as a success.
          emit({ requestId, error: serializeError(error) });
        }
        await yieldIfDue();
      }
      await io.close();
    } finally {
      sessions.delete(sessionId);
    }
  },

  addTransferBuffer({ sessionId, buffer }: { sessionId: number; buffer: SharedArrayBuffer }) {
    const session = sessions.get(sessionId);
    accountSharedMemory(buffer);
    session?.buffers.push(buffer);
    session?.onBuffer?.();
  },
};
