export { deleteStore, openStore } from "./browser/open.ts";
