import type { Access, AnyOperation, Machine, Planner } from "../types.ts";

/** A program's accesses, with the steps left to a planner. */
export interface Driver<Buffer> extends Omit<Machine<Buffer>, "apply"> {
  /** Plans a CPU access now. The function that it returns takes the steps, makes the access and ends it. */
  beginCpu(access: Access<Buffer>, label?: string): () => void;
}

/**
 * Carries out a planner's steps on a machine, as a GPU library would. `edit` may replace a step, or leave it
 * out by returning nothing; `queue` is undefined for the steps of a CPU access.
 */
export function drive<Buffer>(
  planner: Planner<Buffer, AnyOperation<Buffer>>,
  machine: Machine<Buffer>,
  edit: (step: AnyOperation<Buffer>, queue?: number) => AnyOperation<Buffer> | undefined = (step) => step,
): Driver<Buffer> {
  const submitted: number[] = [];

  function take(steps: readonly AnyOperation<Buffer>[], queue?: number): void {
    for (const planned of steps) {
      if (planned.kind === "wait" && planned.serial > (submitted[planned.queue] ?? 0)) submit(planned.queue);
      const step = edit(planned, queue);
      if (!step) continue;
      machine.apply(step, queue);
      if (step.kind === "wait" && queue === undefined) planner.finished(step.queue, step.serial);
    }
  }

  function submit(queue: number): void {
    take(planner.submit(queue), queue);
    machine.submit(queue);
    submitted[queue] = (submitted[queue] ?? 0) + 1;
  }

  function beginCpu(access: Access<Buffer>, label?: string): () => void {
    const steps = planner.beginCpu(access);
    return () => {
      take(steps);
      machine.cpuAccess(access, label);
      take(planner.endCpu(access));
    };
  }

  return {
    track(buffer, description) {
      planner.track(buffer, description);
      machine.track(buffer, description);
    },
    gpuCommand(queue, stage, accesses, label) {
      take(planner.gpuCommand(queue, stage, accesses), queue);
      machine.gpuCommand(queue, stage, accesses, label);
    },
    cpuAccess: (access, label) => beginCpu(access, label)(),
    beginCpu,
    submit,
  };
}
