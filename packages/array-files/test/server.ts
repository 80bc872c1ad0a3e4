import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";

/** Serves a folder on loopback, by ranges. `fault(reply, request, response)` may change a reply, or take it over. */
export async function serve(folder) {
  const site = { fault: undefined, requests: 0, sentBytes: 0 };
  const server = createServer(async (request, response) => {
    site.requests++;
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const file = await readFile(join(folder, path)).catch(() => undefined);
    const reply = { status: file ? 200 : 404, headers: { etag: '"1"' }, body: file ?? Buffer.alloc(0), file };
    const [range, first, last] = /^bytes=(\d*)-(\d*)$/.exec(request.headers.range ?? "") ?? [];
    if (file && range) {
      const start = first ? Number(first) : Math.max(0, file.length - last);
      reply.body = file.subarray(start, first ? Number(last) + 1 : undefined);
      reply.status = reply.body.length > 0 ? 206 : 416;
      reply.headers["content-range"] = `bytes ${start}-${start + reply.body.length - 1}/${file.length}`;
    }
    if (site.fault?.(reply, request, response) === "taken") return;
    site.sentBytes += reply.body.length;
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return Object.assign(site, {
    url: `http://127.0.0.1:${server.address().port}`,
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  });
}
