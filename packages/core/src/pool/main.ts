// The entry point of a worker that has no program yet.
import { serveCalls } from "./server.ts";

serveCalls();
