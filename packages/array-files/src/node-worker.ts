// The program of the pool's workers in Node.
import { serveCalls, type WorkerMethod } from "@spillway/core/worker";
import { DECODERS } from "./blosc/decode.ts";
import { freeNow } from "./layout/buffer-pool.ts";
import { registerNodeProviders } from "./node/providers.ts";
import { BLOCKING_DECOMPRESSORS } from "./node/zlib.ts";
import type { DecodeJob } from "./platform.ts";

const decodeChunk: WorkerMethod = async ({ codec, chunk, maxBytes }: DecodeJob, { transfer }) => {
  const decoded = await DECODERS[codec](chunk, maxBytes, BLOCKING_DECOMPRESSORS);
  transfer.push(decoded.buffer as ArrayBuffer);
  if (decoded.buffer !== chunk.buffer) freeNow(chunk);
  return decoded;
};

registerNodeProviders();
serveCalls({ decodeChunk });
