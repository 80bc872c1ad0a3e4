import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listArrays, openArray } from "@spillway/array-files/node";
import { expect, test } from "vitest";
import { python } from "#testing";
import { serve } from "./server.ts";
import { bytesOf, hasZarr, npy, refusal, sharedFolder } from "./support.ts";

const folder = sharedFolder();
const data = Buffer.from(Int32Array.from({ length: 1 << 17 }, (_, i) => i).buffer);
writeFileSync(
  join(folder, "a.npy"),
  npy(`{'descr': '<i4', 'fortran_order': False, 'shape': (${1 << 17},)}`, data),
);
mkdirSync(join(folder, "g/a"), { recursive: true });
writeFileSync(join(folder, "g/.zgroup"), '{"zarr_format": 2}');
const zarray = { zarr_format: 2, shape: [4], chunks: [2], dtype: "|u1", order: "C", fill_value: 9 };
writeFileSync(join(folder, "g/a/.zarray"), JSON.stringify(zarray));
writeFileSync(join(folder, "g/a/0"), Uint8Array.of(1, 2));

function cut({ status, headers, body }, _, response) {
  response.writeHead(status, headers).write(body.subarray(0, body.length >> 1), () => response.destroy());
  return "taken";
}

test("only the header and the bytes asked for are fetched, with the caller's headers", async () => {
  using site = await serve(folder);
  site.fault = (reply, { headers }) => Object.assign(reply, headers.authorization ? {} : { status: 401 });
  const url = `${site.url}/a.npy?token=secret`;
  await expect(openArray(url)).rejects.toMatchObject(refusal("IO", /a\.npy: the server answered HTTP 401/));
  site.sentBytes = 0;
  await using array = await openArray(new URL(url), { headers: { authorization: "yes" } });
  expect(await bytesOf(array, 400_001, 9)).toEqual(data.subarray(400_001, 400_010));
  expect(site.sentBytes).toBe((64 << 10) + 9);
  await expect(openArray(`${site.url}/b.npy`, { headers: { authorization: "yes" } })).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
});

test.runIf(hasZarr())("listing many small members takes far fewer requests than members", async () => {
  python(folder, `np.savez("many", **{f"m{i}": np.zeros(i, "u1") for i in range(300)})`);
  using site = await serve(folder);
  const listed = await listArrays(`${site.url}/many.npz`);
  expect(listed.map(({ shape }) => shape[0])).toEqual(Array.from({ length: 300 }, (_, i) => i));
  expect(site.requests).toBeLessThan(20);
});

test("a server that ignores ranges is refused before its body ends", async () => {
  using site = await serve(folder);
  site.fault = ({ file }, _, response) =>
    file && response.writeHead(200).write(file, () => {}) !== undefined && "taken";
  await expect(openArray(`${site.url}/a.npy`)).rejects.toMatchObject(refusal("UNSUPPORTED", /ignores range/));
});

test.each([
  ["has another ETag", (reply) => Object.assign(reply.headers, { etag: '"2"' }), /changed while/],
  [
    "has another size",
    ({ headers }) => Object.assign(headers, { "content-range": `${headers["content-range"]}0` }),
    /changed while/,
  ],
  [
    "has other bytes",
    ({ headers }) => Object.assign(headers, { "content-range": "bytes 0-9/99" }),
    /not asked for/,
  ],
  ["is cut halfway", cut, /connection failed/],
  [
    "ends early",
    (reply) => Object.assign(reply, { body: reply.body.subarray(1) }),
    /not as long as its range/,
  ],
])("a read rejects if the reply %s, and the next one works", async (_, fault, message) => {
  using site = await serve(folder);
  await using array = await openArray(`${site.url}/a.npy`);
  site.fault = fault;
  await expect(bytesOf(array)).rejects.toMatchObject(refusal("IO", message));
  site.fault = undefined;
  expect((await bytesOf(array)).equals(data)).toBe(true);
});

test("a busy server, one cut body and ranges cut down by the server cost only more requests", async () => {
  using site = await serve(folder);
  await using array = await openArray(`${site.url}/a.npy`);
  const shorten = (reply) => {
    reply.body = reply.body.subarray(0, 100_000);
    const range = reply.headers["content-range"];
    reply.headers["content-range"] = range.replace(
      /(\d+)-\d+/,
      (_, at) => `${at}-${+at + reply.body.length - 1}`,
    );
  };
  const faults = [(reply) => Object.assign(reply, { status: 503 }), cut];
  site.fault = (...args) => (faults.shift() ?? shorten)(...args);
  expect((await bytesOf(array)).equals(data)).toBe(true);
  expect(site.requests).toBe(8);
});

test("200 cancelled reads of a stalled server leave the array usable", async () => {
  using site = await serve(folder);
  await using array = await openArray(`${site.url}/a.npy`);
  const stop = new AbortController();
  site.fault = () => {
    if (site.requests > 20) stop.abort("cancelled");
    return "taken";
  };
  const reads = Array.from({ length: 200 }, () =>
    array.read(100_000, new Uint8Array(9), { signal: stop.signal }),
  );
  expect(new Set(await Promise.all(reads.map((read) => read.catch((error) => error))))).toEqual(
    new Set(["cancelled"]),
  );
  site.fault = undefined;
  expect((await bytesOf(array)).equals(data)).toBe(true);
});

test("only a 404 makes a Zarr chunk its fill value", async () => {
  using site = await serve(folder);
  await expect(openArray(`${site.url}/g`)).rejects.toMatchObject(refusal("AMBIGUOUS", /cannot list it/));
  await using array = await openArray(`${site.url}/g/`, { array: "a" });
  site.fault = (reply) => Object.assign(reply, reply.file ? {} : { status: 403 });
  await expect(bytesOf(array)).rejects.toMatchObject(refusal("IO", /g\/a\/1: .* 403/));
  site.fault = undefined;
  expect([...(await bytesOf(array))]).toEqual([1, 2, 9, 9]);
});

test("a Zarr is found behind a server's index page, and a read of it can be cancelled", async () => {
  using site = await serve(folder);
  const page = { status: 200, body: Buffer.from("<!DOCTYPE html><title>Index</title>") };
  site.fault = (reply, { url }) => Object.assign(reply, url === "/g/a" ? page : {});
  await using array = await openArray(`${site.url}/g/a`);
  const stop = new AbortController();
  site.fault = () => stop.abort("cancelled") ?? "taken";
  await expect(array.read(0, new Uint8Array(4), { signal: stop.signal })).rejects.toBe("cancelled");
});
