// A worker that the user started, and that attaches by itself.
import { attachVector } from "@spillway/paged-vector/cpu";
import { joinParent } from "../../../../tools/src/testing/threads.ts";
import perform from "./tasks.ts";

const { data, post } = await joinParent();
const vector = attachVector(data.handle);
await vector.watched;
if (data.attached) {
  Atomics.store(data.attached, 0, 1);
  Atomics.notify(data.attached, 0);
}
try {
  post({ result: await perform(vector, { data }) });
} catch (error) {
  post({ code: error.code });
}
vector.detach();
