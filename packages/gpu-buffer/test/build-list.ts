// A thread that builds a linked list of 1 to 100 in the heap, and reports each node's offset.
import { attachHeap } from "@spillway/slab-alloc";
import { joinParent } from "../../../tools/src/testing/threads.ts";

const { data, post } = await joinParent();
const heap = attachHeap(data);
const nodes = Array.from({ length: 100 }, () => heap.alloc(8));
for (const [i, at] of nodes.entries()) heap.view(Uint32Array, at, 2).set([i + 1, nodes[i + 1] ?? 0xffffffff]);
heap.detach();
post(nodes);
