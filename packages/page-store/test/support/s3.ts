import { paginateListObjectsV2 } from "@aws-sdk/client-s3";
import { openStore } from "@spillway/page-store/node";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { available } from "#testing";
import { foundMinio, type Minio, startMinio } from "../../../../tools/src/minio.ts";
import { startProxy } from "../../../../tools/src/minio-proxy.ts";
import { bytesOf, PAGE, pattern } from "./bytes.ts";
import { expectArrays } from "./model.ts";

export const hasMinio = available("MinIO", foundMinio());

/** One server for the file, and a new place in it for each test. */
export function useMinio() {
  let minio: Minio;
  let bucket: string;
  let count = 0;
  beforeAll(async () => {
    if (!hasMinio) return;
    minio = await startMinio();
    bucket = await minio.createBucket();
  });
  afterAll(() => minio?.stop());
  return () => {
    const prefix = `stores/${count++}`;
    const url = `${bucket}/${prefix}`;
    const Bucket = bucket.slice("s3://".length);
    return {
      minio,
      url,
      at: (key) => ({ Bucket, Key: `${prefix}/spillway.${key}` }),
      async open(options = {}) {
        const store = await openStore(url, { client: minio.config, ...options });
        onTestFinished(() => store.discard());
        return store;
      },
      async proxy() {
        const proxy = await startProxy(minio);
        onTestFinished(() => proxy[Symbol.asyncDispose]());
        return proxy;
      },
      async objects(folder = "") {
        const objects = [];
        const pages = paginateListObjectsV2(
          { client: minio.client },
          { Bucket, Prefix: `${prefix}/spillway.${folder}` },
        );
        for await (const page of pages) objects.push(...(page.Contents ?? []));
        return objects;
      },
    };
  };
}

export const isRootRead = ({ method, url }) => method === "GET" && url.includes("spillway.root");
export const isRootWrite = ({ method, url }) => method === "PUT" && url.includes("spillway.root");
export const isPackRead = ({ method, url }) => method === "GET" && url.includes("spillway.packs/");
export const isPackWrite = ({ method, url }) => method === "PUT" && url.includes("spillway.packs/");
export const isLeaseWrite = ({ method, url }) => method === "PUT" && url.includes("spillway.leases/");

/** A rule that spoils the first few matching requests. */
export function first(count, matches, fault) {
  return (seen) => (matches(seen) && count-- > 0 ? fault : undefined);
}

export const DENIED = { status: 403, code: "AccessDenied" };

/** A committed array "u", and a store that reaches it through a proxy. */
export async function behindProxy(s3, options = {}, pages = 8) {
  const u = pattern(pages * PAGE, 0);
  const other = await s3.open({ tiers: [] });
  const theirs = await other.create("u", bytesOf(pages));
  await theirs.write(0, u);
  await other.commit();
  const proxy = await s3.proxy();
  const store = await s3.open({ client: proxy.config, ...options });
  const write = (array, byteOffset, byteLength, seed) => {
    u.set(pattern(byteLength, seed), byteOffset);
    return array.write(byteOffset, pattern(byteLength, seed));
  };
  const expectStored = async () => expectArrays(await s3.open({ readOnly: true }), { u });
  return { s3, u, proxy, store, array: await store.open("u"), other, theirs, write, expectStored };
}
