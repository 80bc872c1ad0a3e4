import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { CreateBucketCommand, S3Client, type S3ClientConfig } from "@aws-sdk/client-s3";

const START_TIMEOUT_MS = 60_000;

/** A server of our own on the loopback address, with a folder and credentials that last as long as it does. */
export interface Minio extends AsyncDisposable {
  readonly endpoint: string;
  /** For `openStore`'s `client` option, or `new S3Client`. */
  readonly config: S3ClientConfig;
  /** For a child process: all that the SDK needs, and nothing that it could take from the machine. */
  readonly env: Record<string, string | undefined>;
  readonly client: S3Client;
  /** Returns its `s3://` address. */
  createBucket(name?: string): Promise<string>;
  stop(): Promise<void>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Rejects with ENOENT if there is no `minio` on the path. */
export async function startMinio(): Promise<Minio> {
  const address = `127.0.0.1:${await freePort()}`;
  const folder = mkdtempSync(join(tmpdir(), "spillway-minio-"));
  const accessKeyId = `key${randomBytes(8).toString("hex")}`;
  const secretAccessKey = `secret${randomBytes(12).toString("hex")}`;
  const server = spawn("minio", ["server", join(folder, "data"), "--quiet", "--address", address], {
    stdio: ["ignore", "ignore", "pipe"],
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      MINIO_ROOT_USER: accessKeyId,
      MINIO_ROOT_PASSWORD: secretAccessKey,
      MINIO_BROWSER: "off",
      MINIO_UPDATE: "off",
      MINIO_CALLHOME_ENABLE: "off",
    },
  });
  let complaints = "";
  server.stderr.on("data", (text) => {
    complaints = (complaints + text).slice(-2000);
  });
  const ended = new Promise((resolve) => server.once("close", resolve));
  const cleanUp = (): void => {
    server.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once("exit", cleanUp);

  const endpoint = `http://${address}`;
  const region = "us-east-1";
  const config = { endpoint, region, forcePathStyle: true, credentials: { accessKeyId, secretAccessKey } };
  const client = new S3Client(config);
  const stop = async (): Promise<void> => {
    client.destroy();
    server.kill("SIGKILL");
    await ended;
    process.off("exit", cleanUp);
    cleanUp();
  };
  const createBucket = async (Bucket = `b${randomBytes(6).toString("hex")}`): Promise<string> => {
    await client.send(new CreateBucketCommand({ Bucket }));
    return `s3://${Bucket}`;
  };
  try {
    await once(server, "spawn");
    const deadline = performance.now() + START_TIMEOUT_MS;
    while (!(await fetch(`${endpoint}/minio/health/cluster`).catch(() => undefined))?.ok) {
      if (server.exitCode !== null || performance.now() > deadline)
        throw new Error(`MinIO did not start. ${complaints}`);
      await delay(25);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  const env = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_S3: undefined,
    AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: undefined,
    AWS_REGION: region,
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: undefined,
    AWS_PROFILE: undefined,
    AWS_CONFIG_FILE: join(folder, "none"),
    AWS_SHARED_CREDENTIALS_FILE: join(folder, "none"),
    AWS_EC2_METADATA_DISABLED: "true",
  };
  return { endpoint, config, env, client, createBucket, stop, [Symbol.asyncDispose]: stop };
}
