export { serveCalls, type WorkerMethod } from "./pool/server.ts";
