import { ArrayError } from "@spillway/core";
import { type ByteSource, bytesAt, type Folder, joinPieces, placeOf } from "../byte-source.ts";
import type { Catalog } from "../catalog.ts";
import { noChoice, quoted } from "../errors.ts";
import { npyCatalog } from "../npy/open.ts";
import type { Platform } from "../platform.ts";
import { type Entry, openMember, readEntries } from "./archive.ts";
import { crcOf, requireCrc, withCrc } from "./crc.ts";
import { seekable } from "./seekable.ts";
import { withShortReadsShared } from "./short-reads.ts";

const NPY = ".npy";
const ZARR_NODE = /^(?:(.*)\/)?(?:zarr\.json|\.zarray|\.zgroup)$/s;

function zipFolder(source: ByteSource, entries: Map<string, Entry>, platform: Platform): Folder {
  let children: Map<string, Set<string>> | undefined;
  return {
    name: source.name,
    async get(path, part) {
      const entry = entries.get(path);
      if (!entry) return undefined;
      const member = await openMember(source, entry, platform);
      const { start, byteLength } = placeOf(member, part);
      if (member.stored) {
        const bytes = await bytesAt(member.stored, start, byteLength);
        if (!part) requireCrc(member.name, await crcOf(bytes, platform), member.crc32);
        return bytes;
      }
      if (part) {
        // Each of a shard's chunks would inflate the whole shard.
        throw new ArrayError(
          "UNSUPPORTED",
          `${member.name} is a Zarr shard that the zip deflates. Unzip it first.`,
        );
      }
      return joinPieces(member.inflate(), byteLength);
    },
    async list(path) {
      if (!children) {
        children = new Map();
        for (const file of entries.keys()) {
          const [, parent = "", child] =
            /^(.*\/)?([^/]+)\/(?:zarr\.json|\.zarray|\.zgroup)$/s.exec(file) ?? [];
          if (child) children.set(parent, (children.get(parent) ?? new Set<string>()).add(child));
        }
      }
      return [...(children.get(path) ?? [])];
    },
  };
}

function inside({ name, get, list }: Folder, prefix: string): Folder {
  return { name, get: (path, part) => get(prefix + path, part), list: (path) => list!(prefix + path) };
}

/** The longest start of `text` that is one of `known`, and is all of it or is followed by `mark`. */
function longestStart(text: string, mark: string, known: Pick<Set<string>, "has">): string | undefined {
  for (let end = text.length; end >= 0; end = end > 0 ? text.lastIndexOf(mark, end - 1) : -1) {
    if (known.has(text.slice(0, end))) return text.slice(0, end);
  }
  return undefined;
}

function npzCatalog(source: ByteSource, members: Map<string, Entry>): Catalog {
  return {
    names: async () => [...members.keys()],
    async open(wanted, context) {
      // A field is named after its member and a dot, and numpy also takes a member's name with its ending.
      const member = longestStart(wanted, ".", members);
      if (member === undefined) return undefined;
      const file = await openMember(source, members.get(member)!, context.platform);
      const { name, byteLength } = file;
      const { verify, ...bytes } = file.stored
        ? withCrc(file.stored, file, context.platform)
        : seekable(file.inflate, byteLength, context);
      const catalog = await npyCatalog({ ...bytes, name, byteLength, close: async () => {} });
      const fields = await catalog.names();
      const whole = wanted === member || wanted === member + NPY;
      const field = whole && fields.length === 1 ? fields[0]! : wanted.slice(member.length + 1);
      const contents = await catalog.open(field, context);
      // A member has one CRC, which needs all its reads on one thread.
      if (contents || fields[0] === "") return contents && { ...contents, verify, partition: undefined };
      const names = fields.map((name) => `${member}.${name}`);
      throw noChoice(source.name, names, whole ? undefined : wanted);
    },
  };
}

/** The folders that hold Zarr metadata and lie in no other that does. The top of the zip is the empty path. */
function zarrRoots(paths: readonly string[]): string[] {
  const nodes = new Set(
    paths.flatMap(
      (path) =>
        ZARR_NODE.exec(path)
          ?.slice(1)
          .map((folder) => folder ?? "") ?? [],
    ),
  );
  if (nodes.has("")) return [""];
  return [...nodes]
    .filter((node) => longestStart(node.replace(/\/?[^/]*$/, ""), "/", nodes) === undefined)
    .sort();
}

/** Several Zarrs zipped together, as one group. */
function sideBySide(zarrs: Map<string, Catalog>): Catalog {
  return {
    async names() {
      const names: string[] = [];
      for (const [root, zarr] of zarrs) {
        for (const name of await zarr.names()) names.push(name ? `${root}/${name}` : root);
      }
      return names;
    },
    async open(wanted, context) {
      const root = longestStart(wanted, "/", zarrs);
      return root === undefined ? undefined : zarrs.get(root)!.open(wanted.slice(root.length), context);
    },
  };
}

/** The npy members of a zip, or the Zarr in it. */
export async function zipCatalog(file: ByteSource, platform: Platform): Promise<Catalog> {
  const source = withShortReadsShared(file);
  const entries = await readEntries(source);
  const paths = [...entries.keys()];
  const roots = zarrRoots(paths);
  if (roots.length > 0) {
    const { zarrCatalog } = await import("../zarr/catalog.ts");
    const [top, zarrs] = [zipFolder(source, entries, platform), new Map<string, Catalog>()];
    for (const root of roots) zarrs.set(root, await zarrCatalog(inside(top, root && `${root}/`)));
    return roots.length === 1 ? zarrs.get(roots[0]!)! : sideBySide(zarrs);
  }
  const members = [...entries].filter(([path]) => path.endsWith(NPY));
  if (members.length === 0 && paths.length > 0) {
    const what = paths.some((path) => path.endsWith("data.pkl"))
      ? "a PyTorch checkpoint, which is a pickle. Save it as safetensors"
      : `a zip with no .npy members and no Zarr. Its first file is ${quoted(paths[0])}`;
    throw new ArrayError("BAD_FORMAT", `${source.name} is ${what}.`, { name: source.name });
  }
  return npzCatalog(source, new Map(members.map(([path, entry]) => [path.slice(0, -NPY.length), entry])));
}
