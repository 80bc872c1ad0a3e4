import {
  ArrayError,
  checkByteRange,
  defineDescriptor,
  elementCount,
  inLanes,
  itemBytes,
} from "@spillway/core";
import type { Catalog, Context } from "./catalog.ts";
import { describeInput } from "./descriptor.ts";
import { noChoice } from "./errors.ts";
import type { FileArray, ListedArray, OpenArrayOptions } from "./file-array.ts";
import type { Platform } from "./platform.ts";
import { type Input, recognise } from "./recognise.ts";
import { createScanVerifier } from "./verified.ts";

const DEFAULT_REORDER_BYTES = 128 << 20;
const MIN_REORDER_BYTES = 4 << 10;
/** Each header on a server is a round trip. */
const LISTED_AT_ONCE = 8;

async function openOne(
  input: Input,
  catalog: Catalog,
  options: OpenArrayOptions,
  platform: Platform,
  closeInput?: () => Promise<void> | undefined,
): Promise<FileArray> {
  const file = input.name;
  const { reorderBytes = DEFAULT_REORDER_BYTES } = options;
  if (!(reorderBytes >= MIN_REORDER_BYTES)) {
    throw new ArrayError("INVALID_ARGUMENT", `reorderBytes must be at least ${MIN_REORDER_BYTES}.`, {
      reorderBytes,
    });
  }
  const closing = new AbortController();
  const context: Context = {
    options,
    platform,
    reorderBytes,
    scratch: platform.scratch(),
    closed: closing.signal,
    isCopy: platform.opensCopies === true,
  };
  let closed: Promise<unknown> | undefined;
  const close = async (): Promise<void> => {
    closing.abort(new ArrayError("CLOSED", `${file} is closed.`));
    closed ??= Promise.all([context.scratch.close(), closeInput?.()]);
    await closed;
  };
  try {
    const choices = options.array === undefined ? await catalog.names() : [options.array];
    const contents = choices.length === 1 ? await catalog.open(choices[0]!, context) : undefined;
    if (!contents)
      throw noChoice(file, options.array === undefined ? choices : await catalog.names(), options.array);
    options.signal?.throwIfAborted();
    const { dtype, shape, transposed = false } = contents;
    const length = elementCount(contents);
    const recordRead = createScanVerifier(length * itemBytes(dtype), async (signal) => {
      if ("verify" in input) await input.verify?.();
      await contents.verify?.(signal);
    });
    const array: FileArray = {
      dtype,
      shape,
      length,
      transposed,
      async read(byteOffset, into, io) {
        closing.signal.throwIfAborted();
        io?.signal?.throwIfAborted();
        checkByteRange(array, byteOffset, into.byteLength);
        if (into.byteLength === 0) return;
        const { byteLength } = into;
        await contents.read(byteOffset, into, io);
        await recordRead(byteLength, io?.signal);
      },
      async recordTransfer(_direction, byteLength) {
        closing.signal.throwIfAborted();
        await recordRead(byteLength);
      },
      close,
      [Symbol.asyncDispose]: close,
    };
    const { partition } = contents;
    const reference = partition && closeInput && !context.isCopy ? input.getReference?.() : undefined;
    defineDescriptor(array, reference && describeInput(reference, partition!, options, reorderBytes));
    return array;
  } catch (error) {
    await close();
    throw error;
  }
}

/** The array owns the input, which is closed at once if there is no array. */
export async function openInput(
  input: Input,
  options: OpenArrayOptions,
  platform: Platform,
): Promise<FileArray> {
  try {
    const catalog = await recognise(input, options, platform);
    return await openOne(input, catalog, options, platform, () => input.close?.());
  } catch (error) {
    await input.close?.();
    throw error;
  }
}

/** Closes the input. */
export async function listInput(
  input: Input,
  options: OpenArrayOptions,
  platform: Platform,
): Promise<ListedArray[]> {
  try {
    const catalog = await recognise(input, options, platform);
    const add = async (name: string, listed: ListedArray[]): Promise<void> => {
      options.signal?.throwIfAborted();
      try {
        await using array = await openOne(input, catalog, { array: name, anyOrder: true }, platform);
        listed.push({ name, dtype: array.dtype, shape: array.shape });
      } catch (error) {
        if (!(error instanceof ArrayError) || error.code === "IO") throw error;
        if (error.code !== "AMBIGUOUS") listed.push({ name, refusal: error.message });
        else for (const field of error.details.names as string[]) await add(field, listed);
      }
    };
    const lists = (await catalog.names()).map((name) => ({ name, listed: [] as ListedArray[] }));
    await inLanes(lists, LISTED_AT_ONCE, ({ name, listed }) => add(name, listed));
    return lists.flatMap(({ listed }) => listed);
  } finally {
    await input.close?.();
  }
}
