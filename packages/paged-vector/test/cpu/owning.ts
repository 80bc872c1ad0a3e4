// A worker that owns a vector. It sends the handle, is busy for a while, and then serves until it is ended.
import { cpuVector } from "@spillway/paged-vector/cpu";
import { joinParent } from "../../../../tools/src/testing/threads.ts";

const { data, post } = await joinParent();
const read = async (byteOffset, into) => {
  if (byteOffset === 0) return void into.fill(7);
  post("asked");
  await new Promise(() => {});
};
const vector = await cpuVector(
  { dtype: "u8", shape: [512], length: 512, read, close() {} },
  { pageBytes: 256 },
);
post(vector.handle);
Atomics.wait(data.attached, 0, 0);
Atomics.wait(data.attached, 0, 1, 400);
setInterval(() => {}, 1000);
