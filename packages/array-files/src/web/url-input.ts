import { ArrayError } from "@spillway/core";
import { bytesAt, type Folder, joinPieces, placeOf } from "../byte-source.ts";
import { changeWatch, type Sighting } from "../changes.ts";
import type { OpenArrayOptions } from "../file-array.ts";
import type { Input } from "../recognise.ts";
import { ZARR_METADATA, ZARR_NODE_FILES } from "../zarr/files.ts";
import { nameOf, type Remote, refused, request } from "./http.ts";
import { receiveRange, urlSource, versionOf } from "./url-source.ts";

function sightingOf(response: Response): Sighting {
  const timeOf = (header: string): number => Date.parse(response.headers.get(header) ?? "");
  // A cache keeps the date of the answer that it stored.
  const nowMs = timeOf("date") + 1000 * Number(response.headers.get("age"));
  return { version: versionOf(response), modifiedMs: timeOf("last-modified"), nowMs };
}

function urlFolder({ url, headers }: Remote): Folder {
  const base = url.pathname.replace(/\/?$/, "/");
  const watch = changeWatch(nameOf(url));
  return {
    name: nameOf(url),
    remote: true,
    get(path, part, signal) {
      // The query stays, since it may hold a token for the whole folder.
      const remote = { url: new URL(url), headers };
      remote.url.pathname = base + path.split("/").map(encodeURIComponent).join("/");
      const name = nameOf(remote.url);
      const range =
        part && (part.start < 0 ? `${part.start}` : `${part.start}-${part.start + part.byteLength - 1}`);
      return request(remote, range, signal, async (response, body) => {
        const missing = response.status === 404;
        if (missing || response.ok)
          watch(path, part !== undefined, missing ? undefined : sightingOf(response));
        if (missing) return undefined;
        if (part) {
          // Checks the size before any memory is taken for it.
          const { byteLength } = placeOf({ name, byteLength: Number.MAX_SAFE_INTEGER }, part);
          const bytes = new Uint8Array(byteLength);
          const received = await receiveRange(remote, response, body, part.start, bytes);
          placeOf({ name, byteLength: received.fileBytes }, part);
          if (received.byteLength < byteLength) throw new Error("the server sent only some of a range");
          return bytes;
        }
        if (response.status !== 200) throw refused(remote, response);
        const pieces: Uint8Array[] = [];
        let byteLength = 0;
        for await (const piece of body) {
          byteLength += piece.byteLength;
          placeOf({ name, byteLength }, undefined);
          pieces.push(piece);
        }
        return joinPieces(pieces, byteLength);
      });
    },
  };
}

/** A file, or else a Zarr under the address. Servers answer for a folder with an error, nothing or an index page. */
export async function urlInput(url: URL, { headers, signal, raw }: OpenArrayOptions): Promise<Input> {
  const remote = { url, headers };
  if (raw) return urlSource(remote, signal);
  if (ZARR_METADATA.test(url.pathname) || url.pathname.endsWith("/")) {
    const parent = new URL(url);
    parent.pathname = url.pathname.replace(ZARR_METADATA, "");
    return urlFolder({ url: parent, headers });
  }
  const asZarr = async (): Promise<Folder | undefined> => {
    const folder = urlFolder(remote);
    for (const file of ZARR_NODE_FILES) {
      // A server that answers every path with its front page has no Zarr.
      const text = await folder.get(file, undefined, signal).catch(() => undefined);
      if (text && /^\s*\{/.test(new TextDecoder().decode(text.subarray(0, 64)))) return folder;
    }
    signal?.throwIfAborted();
    return undefined;
  };
  try {
    const source = await urlSource(remote, signal);
    const start = String.fromCharCode(...(await bytesAt(source, 0, Math.min(9, source.byteLength))));
    return (/^[\s -~]*$/.test(start) && (await asZarr())) || source;
  } catch (error) {
    const answered = error instanceof ArrayError && error.details.status !== undefined;
    const folder = answered && (await asZarr());
    if (folder) return folder;
    throw error;
  }
}
