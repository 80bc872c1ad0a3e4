// The program of the pool's workers in a browser.
import { registerProvider } from "@spillway/core";
import { serveCalls } from "@spillway/core/worker";
import { INPUT_PROVIDER } from "./descriptor.ts";
import { openCopy, reopenWebInput } from "./provider.ts";
import { WEB } from "./web/platform.ts";

registerProvider(INPUT_PROVIDER, { open: (descriptor) => openCopy(descriptor, reopenWebInput, WEB) });
serveCalls();
