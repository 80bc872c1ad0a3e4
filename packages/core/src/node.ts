export { getFileVersion } from "./node/file-range.ts";
export { InlinePolicy } from "./node/inline-policy.ts";
export { explain, explained } from "./node/system-errors.ts";
