#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// It applies only to modules that are loaded afterwards.
enableCompileCache();
await import("./cli/program.ts");
