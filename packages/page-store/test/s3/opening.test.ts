import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { GetObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { openStore } from "@spillway/page-store/s3";
import { test as anyTest, describe, expect, onTestFinished, vi } from "vitest";
import { runModule, temporaryFolder } from "#testing";
import { readAll } from "../support/bytes.ts";
import { expectArrays, fails } from "../support/model.ts";
import { behindProxy, DENIED, hasMinio, useMinio } from "../support/s3.ts";

const test = anyTest.runIf(hasMinio);
const place = useMinio();

describe("opening", () => {
  test("takes the endpoint and credentials from the environment, and lets the process end", async () => {
    const s3 = place();
    const { status, stderr } = runModule(
      import.meta.url,
      `import { openStore } from "@spillway/page-store/node";
       const store = await openStore(${JSON.stringify(s3.url)});
       const array = await store.create("u", { dtype: "u8", shape: [2] });
       await array.write(0, Uint8Array.of(4, 5));
       await array.close();`,
      { ...s3.minio.env, AWS_REGION: undefined },
    );
    expect(status, stderr).toBe(0);
    await expectArrays(await s3.open(), { u: [4, 5] });
  });

  test("an endpoint from the AWS config file has the bucket in its path", async () => {
    const { credentials } = place().minio.config;
    const file = join(temporaryFolder(), "config");
    writeFileSync(file, "[default]\nendpoint_url = http://localhost\n");
    onTestFinished(() => vi.unstubAllEnvs());
    for (const name of ["ENDPOINT_URL", "ENDPOINT_URL_S3", "PROFILE", "IGNORE_CONFIGURED_ENDPOINT_URLS"])
      vi.stubEnv(`AWS_${name}`, undefined);
    vi.stubEnv("AWS_CONFIG_FILE", file);
    // It takes the network's place, so nothing is sent.
    const handle = vi.fn().mockRejectedValue(new Error("refused"));
    await fails(openStore("s3://bucket/x", { client: { credentials, requestHandler: { handle } } }), "IO");
    const { hostname, path } = handle.mock.calls[0][0];
    expect(hostname + path).toMatch(/^localhost\/bucket\/x\//);
  });

  test("without the SDK, folders work and S3 says what to install", () => {
    const s3 = place();
    const { stdout, stderr } = runModule(
      import.meta.url,
      `import { registerHooks } from "node:module";
       registerHooks({ resolve: (name, context, next) => next(name.replace("@aws-sdk/", "@absent/"), context) });
       const { openStore } = await import("@spillway/page-store/node");
       await (await openStore()).close();
       await openStore(${JSON.stringify(s3.url)}).catch((error) => console.log(error.message));`,
      s3.minio.env,
    );
    expect(stdout, stderr).toMatch(/npm install @aws-sdk\/client-s3/);
  });

  test("credentials are in no object and no error", async () => {
    const { s3, proxy, store, array } = await behindProxy(place());
    const { accessKeyId, secretAccessKey } = s3.minio.config.credentials;
    const texts = [inspect(store.stats())];
    for (const { Key } of await s3.objects())
      texts.push(
        await (
          await s3.minio.client.send(new GetObjectCommand({ ...s3.at(""), Key }))
        ).Body.transformToString(),
      );
    proxy.rule = ({ headers }) => ({
      status: 403,
      code: "InvalidAccessKeyId",
      message: headers.authorization,
    });
    const wrong = {
      ...s3.minio.config,
      credentials: { accessKeyId, secretAccessKey: `${secretAccessKey}x` },
    };
    const failures = [
      readAll(array),
      s3.open({ client: wrong }),
      openStore(`s3://${accessKeyId}:${secretAccessKey}@bucket/x`, { client: s3.minio.config }),
    ];
    const errors = (await Promise.allSettled(failures)).map(({ reason }) => reason);
    expect(errors.map(({ code }) => code)).toEqual(["IO", "IO", "INVALID_ARGUMENT"]);
    expect(errors[1].message).toMatch(/403 SignatureDoesNotMatch. Check the credentials/);
    texts.push(inspect(errors, { depth: 20, showHidden: true }));
    expect(texts.filter((text) => text.includes(accessKeyId) || text.includes(secretAccessKey))).toEqual([]);
  });

  test("names what is missing, and leaves nothing behind", async () => {
    const s3 = place();
    await expect(openStore("s3://no-such-bucket/x", { client: s3.minio.config })).rejects.toThrow(
      /no such bucket/,
    );
    await fails(s3.open({ readOnly: true }), "NOT_FOUND");
    await fails(s3.open({ create: false }), "NOT_FOUND");
    await fails(s3.open({ leaseMs: -1 }), "INVALID_ARGUMENT");
    expect(await s3.objects()).toEqual([]);
  });

  test("a reader needs no right to write, and a borrowed client stays usable", async () => {
    const { s3, u, proxy } = await behindProxy(place());
    proxy.rule = ({ method }) => (method === "GET" ? undefined : DENIED);
    const client = new S3Client(proxy.config);
    for (let round = 0; round < 2; round++) {
      await using reader = await s3.open({ client, readOnly: true });
      await expectArrays(reader, { u });
    }
    await fails(s3.open({ client }), "IO");
    client.destroy();
  });
});
