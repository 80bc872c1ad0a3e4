// A y4m file is a header line, then for each frame a FRAME line and the planes.
import { readSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { CommandError } from "../output.ts";
import type { Batch } from "./batches.ts";
import { describeSamples, describeSize, parseHeader, SIGNATURE, type VideoFormat } from "./format.ts";

const MAX_LINE_BYTES = 4096;
/** How long the search for frames may keep a signal waiting. */
const TURN_MS = 20;

export interface Video extends AsyncDisposable {
  readonly name: string;
  readonly format: VideoFormat;
  readonly frameCount: number;
  /** Writes every byte of `into`, and reads none: the batch's segments, with zeros after each. */
  read(batch: Batch, into: Uint8Array): Promise<void>;
}

const scratch = Buffer.alloc(MAX_LINE_BYTES);
/** Takes the FRAME lines that lie between the segments of a batch. */
const discarded = new Uint8Array(MAX_LINE_BYTES);

/** The line at a position, with its newline if it has one within the limit. */
function lineAt(file: FileHandle, position: number): string {
  const length = readSync(file.fd, scratch, 0, MAX_LINE_BYTES, position);
  return scratch.toString("latin1", 0, Math.min(length, scratch.indexOf(10) + 1 || length));
}

function requireWholeLine(name: string, what: string, line: string): void {
  if (line.endsWith("\n")) return;
  throw new CommandError(
    line.length < MAX_LINE_BYTES
      ? `${name} is truncated: it ends inside ${what}.`
      : `${name} is damaged: ${what} is longer than ${MAX_LINE_BYTES} bytes.`,
  );
}

/** Where each frame's samples start. FRAME lines differ in length, so each has to be looked at. */
async function findFrames(
  name: string,
  file: FileHandle,
  firstByte: number,
  format: VideoFormat,
  signal: AbortSignal,
): Promise<number[]> {
  const { size } = await file.stat();
  const shape = `${describeSize(format)} ${describeSamples(format)}`;
  const starts: number[] = [];
  for (let at = firstByte, turnEnd = 0; at < size; at += format.frameBytes) {
    if (performance.now() > turnEnd) {
      await setImmediate();
      signal.throwIfAborted();
      turnEnd = performance.now() + TURN_MS;
    }
    const line = lineAt(file, at);
    const frame = `frame ${starts.length + 1}`;
    if (at + line.length === size && /^\r?\n$/.test(line)) break;
    if (!/^FRAME\s/.test(line) && !"FRAME".startsWith(line)) {
      throw new CommandError(
        `${name} is damaged, or is not ${shape} as its header says: ${frame} should start with FRAME at byte ${at}.`,
      );
    }
    requireWholeLine(name, `the FRAME line of ${frame}`, line);
    at += line.length;
    if (at + format.frameBytes > size) {
      throw new CommandError(
        `${name} is truncated: ${frame} has ${size - at} of the ${format.frameBytes} bytes that ${shape} needs.`,
      );
    }
    starts.push(at);
  }
  if (starts.length === 0) throw new CommandError(`${name} has no frames.`);
  return starts;
}

/** Fills the views from consecutive bytes of the file, in one system call unless that comes back short. */
async function scatter(name: string, file: FileHandle, views: Uint8Array[], position: number): Promise<void> {
  for (let at = position; views.length > 0; ) {
    let { bytesRead } = await file.readv(views, at);
    if (bytesRead === 0)
      throw new CommandError(`${name} was truncated while open: it ends before byte ${at}.`);
    at += bytesRead;
    let whole = 0;
    while (whole < views.length && bytesRead >= views[whole]!.length) bytesRead -= views[whole++]!.length;
    views.splice(0, whole);
    if (bytesRead > 0) views[0] = views[0]!.subarray(bytesRead);
  }
}

/** Checks the whole file's structure, so that a damaged one is refused before any work is done on it. */
export async function openVideo(name: string, signal: AbortSignal): Promise<Video> {
  // Before opening, which would wait for a pipe's writer.
  const found = await stat(name);
  if (found.isDirectory()) throw new CommandError(`${name} is a folder, not a y4m file.`);
  if (!found.isFile())
    throw new CommandError(`${name} is a pipe or a device. Save the video to a file first.`);
  const file = await open(name);
  try {
    const header = lineAt(file, 0);
    if (header === "") throw new CommandError(`${name} is empty.`);
    if (!header.startsWith(SIGNATURE)) {
      throw new CommandError(
        `${name} is not a y4m file: it does not start with ${SIGNATURE.trim()}. To convert a video, run: ffmpeg -i VIDEO -strict -1 OUT.y4m`,
      );
    }
    requireWholeLine(name, "its header", header);
    const format = parseHeader(name, header);
    const starts = await findFrames(name, file, header.length, format, signal);

    const read = ({ segments }: Batch, into: Uint8Array): Promise<void> => {
      const positions = segments.map(({ frame, frameOffset }) => starts[frame]! + frameOffset);
      const views = segments.flatMap(({ byteOffset, byteLength, paddedBytes }, index) => {
        into.fill(0, byteOffset + byteLength, byteOffset + paddedBytes);
        const samples = into.subarray(byteOffset, byteOffset + byteLength);
        const gap = index + 1 < segments.length ? positions[index + 1]! - positions[index]! - byteLength : 0;
        return gap > 0 ? [samples, discarded.subarray(0, gap)] : [samples];
      });
      return scatter(name, file, views, positions[0]!);
    };
    return { name, format, frameCount: starts.length, read, [Symbol.asyncDispose]: () => file.close() };
  } catch (error) {
    await file.close();
    throw error;
  }
}
