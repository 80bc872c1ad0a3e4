import { setTimeout as delay } from "node:timers/promises";
import { S3Client } from "@aws-sdk/client-s3";
import { CommandError } from "../../output.ts";
import type { Minio } from "./minio.ts";

export const MiB = 1 << 20;
const STAMP_BYTES = 4096;

/** Writes its position in the array at the start of each 4 KiB. */
export function stamp(bytes: Uint8Array, byteOffset: number): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  for (let at = 0; at < bytes.length; at += STAMP_BYTES) view.setFloat64(at, byteOffset + at, true);
  return bytes;
}

export function checkStamps(bytes: Uint8Array, byteOffset: number, byteLength: number): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < byteLength; at += STAMP_BYTES)
    if (view.getFloat64(at, true) !== byteOffset + at)
      throw new CommandError(`Wrong answer at byte ${byteOffset + at}.`);
}

/** Every contender's client. The delay is added inside it, since a proxy would take a core from them. */
export function clientFor(minio: Minio, latencyMs: number): S3Client {
  const client = new S3Client({
    ...minio.config,
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    expectContinueHeader: false,
  });
  if (latencyMs > 0)
    client.middlewareStack.add((next) => (args) => delay(latencyMs).then(() => next(args)), {
      step: "deserialize",
    });
  return client;
}
