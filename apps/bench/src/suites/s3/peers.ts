import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { GetObjectCommand, PutObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import { inLanes, upTo } from "@spillway/core";
import * as zarr from "zarrita";
import { checkStamps, MiB, stamp } from "./data.ts";

const OBJECT_BYTES = 8 * MiB;
const UPLOADS = 6;
const CHUNK_BYTES = MiB;

export interface Tuning {
  readonly requestBytes: number;
  readonly lanes: number;
}

export const TUNINGS: readonly Tuning[] = [
  { requestBytes: 8 * MiB, lanes: 2 },
  { requestBytes: 8 * MiB, lanes: 4 },
  { requestBytes: 8 * MiB, lanes: 8 },
  { requestBytes: 8 * MiB, lanes: 16 },
  { requestBytes: 4 * MiB, lanes: 16 },
  { requestBytes: 2 * MiB, lanes: 32 },
];

/** The bare SDK, on plain objects of 8 MiB. */
export class PlainObjects {
  readonly #Bucket: string;
  readonly #byteLength: number;
  readonly #buffers: Uint8Array[] = [];

  constructor(bucket: string, byteLength: number) {
    this.#Bucket = bucket;
    this.#byteLength = byteLength;
  }

  write(client: S3Client): Promise<void> {
    return inLanes(upTo(this.#byteLength / OBJECT_BYTES), UPLOADS, (index, lane) => {
      const Body = stamp(this.#buffer(lane), index * OBJECT_BYTES);
      return client.send(new PutObjectCommand({ Bucket: this.#Bucket, Key: `plain/${index}`, Body }));
    });
  }

  /** In any order, and with no checksum. */
  read(client: S3Client, { requestBytes, lanes }: Tuning): Promise<void> {
    return inLanes(upTo(this.#byteLength / requestBytes), lanes, async (index, lane) => {
      const byteOffset = index * requestBytes;
      const start = byteOffset % OBJECT_BYTES;
      const Key = `plain/${Math.floor(byteOffset / OBJECT_BYTES)}`;
      const Range = `bytes=${start}-${start + requestBytes - 1}`;
      const { Body } = await client.send(new GetObjectCommand({ Bucket: this.#Bucket, Key, Range }));
      const into = this.#buffer(lane);
      let at = 0;
      const body = (Body as Readable).on("data", (chunk: Uint8Array<ArrayBuffer>) => {
        into.set(chunk, at);
        at += chunk.length;
        // As in Spillway, this spares half of the garbage collection.
        if (chunk.length === chunk.buffer.byteLength) chunk.buffer.transfer(0);
      });
      await finished(body);
      checkStamps(into, byteOffset, requestBytes);
    });
  }

  #buffer(lane: number): Uint8Array {
    this.#buffers[lane] ??= new Uint8Array(OBJECT_BYTES);
    return this.#buffers[lane];
  }
}

function zarrStore(client: S3Client, Bucket: string) {
  return {
    async get(key: string): Promise<Uint8Array | undefined> {
      return (
        await client.send(new GetObjectCommand({ Bucket, Key: `zarr${key}` }))
      ).Body?.transformToByteArray();
    },
    async set(key: string, Body: Uint8Array): Promise<void> {
      await client.send(new PutObjectCommand({ Bucket, Key: `zarr${key}`, Body }));
    },
  };
}

export async function writeZarr(client: S3Client, bucket: string, byteLength: number): Promise<void> {
  const store = zarrStore(client, bucket);
  await zarr.create(zarr.root(store), { dtype: "uint8", shape: [byteLength], chunkShape: [CHUNK_BYTES] });
  await inLanes(upTo(byteLength / CHUNK_BYTES), UPLOADS, (index) =>
    store.set(`/c/${index}`, stamp(new Uint8Array(CHUNK_BYTES), index * CHUNK_BYTES)),
  );
}

/** Opens the array, and returns a loop over its chunks. */
export async function zarrLoop(client: S3Client, bucket: string): Promise<() => Promise<void>> {
  const array = await zarr.open.v3(zarrStore(client, bucket), { kind: "array" });
  return async () => {
    for (let index = 0; index * CHUNK_BYTES < array.shape[0]!; index++)
      checkStamps((await array.getChunk([index])).data as Uint8Array, index * CHUNK_BYTES, CHUNK_BYTES);
  };
}
