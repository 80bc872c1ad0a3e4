// What the planner, the checker and the model agree on about a device.
import { invalid, requireOneOf, requireWholeNumber } from "./errors.ts";
import type { BufferType, DeviceOptions, GpuStage, Lines } from "./types.ts";

export const GPU_STAGES: readonly GpuStage[] = ["compute", "transfer"];

export function hasTaggedCaches({ gpuCaches = "driver" }: DeviceOptions): boolean {
  requireOneOf("gpuCaches", gpuCaches, ["driver", "tagged"]);
  return gpuCaches === "tagged";
}

export function stagesByQueue({ queues = [GPU_STAGES] }: DeviceOptions): GpuStage[][] {
  if (!Array.isArray(queues) || queues.length === 0) throw invalid("queues must list at least one queue.");
  return queues.map((stages, queue) => {
    if (!Array.isArray(stages) || stages.length === 0)
      throw invalid(`Queue ${queue} needs a list of stages.`);
    for (const stage of stages) requireOneOf("A stage", stage, GPU_STAGES);
    return GPU_STAGES.filter((stage) => stages.includes(stage));
  });
}

export function queueAt<Queue>(queues: readonly Queue[], queue: number | undefined): Queue {
  const found = queues[queue!];
  if (!found) throw invalid(`There is no queue ${queue}. Give a number from 0 to ${queues.length - 1}.`);
  return found;
}

/** A lane is one stage of one queue. */
export function laneFor<Lane extends { readonly stage: string }>(
  queue: { readonly index: number; readonly lanes: readonly Lane[] },
  stage: string,
): Lane {
  for (const lane of queue.lanes) if (lane.stage === stage) return lane;
  throw invalid(`Queue ${queue.index} has no ${stage} stage.`);
}

export function requireSubmitted(queue: number, serial: number, submitted: number): void {
  requireWholeNumber("serial", serial, 0);
  if (serial > submitted) throw invalid(`Batch ${serial} of queue ${queue} has not been submitted.`);
}

/** The narrowest operation on an L1 that reaches a type's lines. */
export function linesInL1(type: BufferType): Lines {
  return type === "GC" || type === "SC" ? "tagged" : "all";
}

/** The same for L2. */
export function linesInL2(type: BufferType): Lines {
  return type === "SC" ? "tagged" : "all";
}

/** An operation on all lines does the work of one on the tagged lines too. */
export const REACHES: Readonly<Record<Lines, readonly Lines[]>> = {
  tagged: ["tagged"],
  all: ["tagged", "all"],
};
