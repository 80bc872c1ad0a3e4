import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // So that the worker loads each file format's decoder only when a file needs it.
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
  server: { host: "127.0.0.1" },
});
