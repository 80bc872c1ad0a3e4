import type { Suite } from "./suite.ts";

export const SUITES: Readonly<Record<string, () => Promise<Suite>>> = {
  stream: async () => (await import("./stream/suite.ts")).streamSuite,
  buffers: async () => (await import("./buffers/suite.ts")).buffersSuite,
  alloc: async () => (await import("./alloc/suite.ts")).allocSuite,
  coherency: async () => (await import("./coherency/suite.ts")).coherencySuite,
  "cpu-vector": async () => (await import("./cpu-vector/suite.ts")).cpuVectorSuite,
  paging: async () => (await import("./paging/suite.ts")).pagingSuite,
  workloads: async () => (await import("./workloads/suite.ts")).workloadsSuite,
  files: async () => (await import("./files/suite.ts")).filesSuite,
  sweep: async () => (await import("./sweep/suite.ts")).sweepSuite,
  browser: async () => (await import("./browser/suite.ts")).browserSuite,
  s3: async () => (await import("./s3/suite.ts")).s3Suite,
};
