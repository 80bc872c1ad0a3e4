import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import {
  DeleteObjectCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  type GetObjectCommandInput,
  type GetObjectCommandOutput,
  ListObjectsV2Command,
  PutObjectCommand,
  type PutObjectCommandInput,
  type S3Client,
} from "@aws-sdk/client-s3";
import { ArrayError, inLanes } from "@spillway/core";
import { ignore } from "../pages/tasks.ts";
import { readBody } from "./body.ts";
import { explainFailure, type Failure, isPassing, statusOf } from "./failures.ts";

/** S3's limit for one listing and for one deletion. */
const BATCH_KEYS = 1000;
const FIRST_BACKOFF_MS = 50;
const MAX_BACKOFF_MS = 5000;
/** The SDK shows no progress of an upload, so one may take the stall time for each of these. */
const UPLOAD_STEP_BYTES = 1 << 20;

export interface BucketOptions {
  readonly stallMs: number;
  readonly attempts: number;
  readonly ownsClient: boolean;
}

export interface Listed {
  /** Without the store's prefix. */
  readonly key: string;
  readonly byteLength: number;
  readonly modifiedMs: number;
}

export type Condition = Pick<PutObjectCommandInput, "IfMatch" | "IfNoneMatch">;

interface Attempt {
  readonly abortSignal: AbortSignal;
  progress(): void;
}

/** The objects under one prefix. Every request is retried, times out, and reads or destroys its body. */
export class Bucket {
  readonly name: string;
  /** By method and the first part of the key, such as "GET packs". */
  readonly requests: Record<string, number> = {};
  readonly #client: S3Client;
  readonly #bucket: string;
  readonly #prefix: string;
  readonly #options: BucketOptions;

  constructor(client: S3Client, bucket: string, path: readonly string[], options: BucketOptions) {
    this.name = [`s3://${bucket}`, ...path].join("/");
    this.#client = client;
    this.#bucket = bucket;
    this.#prefix = `${[...path, "spillway"].join("/")}.`;
    this.#options = options;
  }

  /** Undefined if there is no such object, and "unchanged" if its ETag is still `knownTag`. */
  async get(
    key: string,
    knownTag?: string,
    signal?: AbortSignal,
  ): Promise<{ bytes: Uint8Array; tag: string } | "unchanged" | undefined> {
    const chunks: Uint8Array[] = [];
    const result = await this.#get(key, { IfNoneMatch: knownTag }, signal, (chunk, at) => {
      if (at === 0) chunks.length = 0;
      chunks.push(new Uint8Array(chunk));
    });
    if (typeof result === "number") return result === 304 ? "unchanged" : undefined;
    return { bytes: Buffer.concat(chunks), tag: result.ETag! };
  }

  /** Returns how many of the bytes the object has, or undefined if there is no such object. */
  async getRange(
    key: string,
    start: number,
    into: Uint8Array,
    signal?: AbortSignal,
  ): Promise<number | undefined> {
    const range = { Range: `bytes=${start}-${start + into.length - 1}` };
    const result = await this.#get(key, range, signal, (chunk, at, { ContentRange }) => {
      if (!ContentRange?.startsWith(`bytes ${start}-`) || at + chunk.length > into.length)
        throw new ArrayError(
          "UNSUPPORTED",
          `The server of ${this.name} does not honour range requests, which a store needs.`,
        );
      into.set(chunk, at);
    });
    if (typeof result === "number") return result === 416 ? 0 : undefined;
    return result.ContentLength;
  }

  /** Returns the new ETag, or undefined if the condition failed, perhaps only because an earlier attempt got through. */
  put(
    key: string,
    Body: Uint8Array,
    condition?: Condition,
    signal?: AbortSignal,
  ): Promise<string | undefined> {
    const steps = Math.ceil(Body.length / UPLOAD_STEP_BYTES);
    return this.#request("PUT", key, signal, steps, async ({ abortSignal }) => {
      try {
        const command = new PutObjectCommand({ ...this.#at(key), Body, ...condition });
        return (await this.#client.send(command, { abortSignal })).ETag;
      } catch (error) {
        const status = statusOf(error as Failure);
        if (!condition) throw error;
        if (status === 412 || (error as Failure).name === "NoSuchKey") return undefined;
        throw status === 501 ? unconditional(this.name) : error;
      }
    });
  }

  async list(folder: string, limit = Infinity): Promise<Listed[]> {
    const listed: Listed[] = [];
    let ContinuationToken: string | undefined;
    do {
      const command = {
        Bucket: this.#bucket,
        Prefix: this.#prefix + folder,
        MaxKeys: Math.min(limit, BATCH_KEYS),
        ContinuationToken,
      };
      const page = await this.#request("LIST", folder, undefined, 1, ({ abortSignal }) =>
        this.#client.send(new ListObjectsV2Command(command), { abortSignal }),
      );
      for (const { Key, Size, LastModified } of page.Contents ?? [])
        listed.push({
          key: Key!.slice(this.#prefix.length),
          byteLength: Size!,
          modifiedMs: LastModified!.getTime(),
        });
      ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (ContinuationToken && listed.length < limit);
    return listed;
  }

  async delete(key: string): Promise<void> {
    await this.#request("DELETE", key, undefined, 1, ({ abortSignal }) =>
      this.#client.send(new DeleteObjectCommand(this.#at(key)), { abortSignal }),
    );
  }

  async deleteAll(keys: readonly string[]): Promise<void> {
    const starts = Array.from({ length: Math.ceil(keys.length / BATCH_KEYS) }, (_, at) => at * BATCH_KEYS);
    await inLanes(starts, 4, (start) => {
      const Objects = keys.slice(start, start + BATCH_KEYS).map((key) => ({ Key: this.#prefix + key }));
      return this.#request("DELETE", keys[start]!, undefined, 4, async ({ abortSignal }) => {
        const command = new DeleteObjectsCommand({ Bucket: this.#bucket, Delete: { Objects, Quiet: true } });
        // The answer is 200 even if no key could be deleted.
        const name = (await this.#client.send(command, { abortSignal })).Errors?.[0]?.Code;
        if (name)
          throw Object.assign(new Error(name), {
            name,
            $metadata: { httpStatusCode: name === "AccessDenied" ? 403 : 500 },
          });
      });
    });
  }

  close(): void {
    if (this.#options.ownsClient) this.#client.destroy();
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + key };
  }

  /** Gives the status in place of a response that has no body to offer. */
  #get(
    key: string,
    input: Partial<GetObjectCommandInput>,
    signal: AbortSignal | undefined,
    take: (chunk: Uint8Array, at: number, response: GetObjectCommandOutput) => void,
  ): Promise<GetObjectCommandOutput | number> {
    return this.#request("GET", key, signal, 1, async ({ abortSignal, progress }) => {
      let response: GetObjectCommandOutput;
      try {
        response = await this.#client.send(new GetObjectCommand({ ...this.#at(key), ...input }), {
          abortSignal,
        });
      } catch (error) {
        const status = statusOf(error as Failure)!;
        if ((error as Failure).name === "NoSuchKey" || status === 304 || status === 416) return status;
        throw error;
      }
      let at = 0;
      await readBody(response.Body as Readable, abortSignal, (chunk) => {
        take(chunk, at, response);
        at += chunk.length;
        progress();
      });
      if (at < response.ContentLength!)
        throw Object.assign(new Error("The body was cut short."), { code: "ECONNRESET" });
      return { ...response, ContentLength: at };
    });
  }

  async #request<T>(
    method: string,
    key: string,
    signal: AbortSignal | undefined,
    steps: number,
    send: (attempt: Attempt) => Promise<T>,
  ): Promise<T> {
    const { stallMs, attempts } = this.#options;
    const purpose = `${method} ${key.split("/")[0]}`;
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      this.requests[purpose] = (this.requests[purpose] ?? 0) + 1;
      const stall = new AbortController();
      const timer = setTimeout(() => stall.abort(), Math.min(2 ** 31 - 1, stallMs * Math.max(1, steps)));
      const abortSignal = signal ? AbortSignal.any([signal, stall.signal]) : stall.signal;
      try {
        return await send({ abortSignal, progress: () => timer.refresh() });
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof ArrayError) throw error;
        const failure = stall.signal.aborted ? { code: "ETIMEDOUT" } : (error as Failure);
        const verb = method === "GET" || method === "LIST" ? "read" : "write to";
        if (attempt >= attempts || !isPassing(failure))
          throw explainFailure(failure, verb, this.name, attempt);
        // Most likely the server had closed an idle connection, as MinIO does after a failed condition.
        if (attempt === 1 && failure.code === "ECONNRESET") continue;
      } finally {
        clearTimeout(timer);
      }
      const backoffMs = Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (attempt - 1));
      await delay(backoffMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(ignore);
    }
  }
}

export function unconditional(store: string): ArrayError {
  return new ArrayError(
    "UNSUPPORTED",
    `The server of ${store} does not enforce conditional writes (If-Match and If-None-Match), so writers would lose each other's commits. Use a server that does.`,
    { store },
  );
}
