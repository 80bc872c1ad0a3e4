// A proxy on the loopback address that spoils chosen requests on their way to a test's MinIO.
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Minio } from "./minio.ts";

export interface Seen {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingMessage["headers"];
}

export type Fault =
  /** Answers with an S3 error, and tells the server nothing. */
  | { readonly status: number; readonly code: string; readonly message?: string }
  /** The server acts, and the connection drops before the answer, halfway through its body, or goes silent there. */
  | "lose reply"
  | "cut body"
  | "stall body"
  /** Claims success, as a server that ignores conditions does. */
  | "accept";

export interface FaultProxy extends AsyncDisposable {
  readonly config: Minio["config"];
  readonly env: Minio["env"];
  readonly seen: Seen[];
  /** Chooses each request's fate. It delays one by taking its time. */
  rule: (seen: Seen) => Fault | undefined | Promise<Fault | undefined>;
  /** Runs after the server has acted on a request whose reply is to be lost. */
  beforeLoss: () => unknown;
}

export async function startProxy(minio: Minio): Promise<FaultProxy> {
  const serve = async (incoming: IncomingMessage, outgoing: ServerResponse): Promise<unknown> => {
    const { method, url, headers } = incoming as Seen;
    const body = await buffer(incoming);
    proxy.seen.push({ method, url, headers });
    const fault = await proxy.rule({ method, url, headers });
    if (fault === "accept") return outgoing.writeHead(200, { etag: '"accepted"' }).end();
    if (typeof fault === "object")
      return outgoing
        .writeHead(fault.status, { "content-type": "application/xml" })
        .end(`<Error><Code>${fault.code}</Code><Message>${fault.message ?? "Injected"}</Message></Error>`);
    // The Host header stays, since the signature covers it.
    const [answer] = (await once(
      request(minio.endpoint, {
        method,
        path: url,
        headers: { ...headers, connection: "close" },
        agent: false,
      }).end(body),
      "response",
    )) as [IncomingMessage];
    const bytes = await buffer(answer);
    if (fault === "lose reply") {
      await proxy.beforeLoss();
      return outgoing.destroy();
    }
    outgoing.writeHead(answer.statusCode!, { ...answer.headers, connection: "keep-alive" });
    if (!fault) return outgoing.end(bytes);
    return outgoing.write(
      bytes.subarray(0, bytes.length >> 1),
      () => fault === "cut body" && outgoing.destroy(),
    );
  };
  const server = createServer((incoming, outgoing) =>
    serve(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy: FaultProxy = {
    config: { ...minio.config, endpoint },
    env: { ...minio.env, AWS_ENDPOINT_URL: endpoint },
    seen: [],
    rule: () => undefined,
    beforeLoss: () => {},
    async [Symbol.asyncDispose]() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
  return proxy;
}
