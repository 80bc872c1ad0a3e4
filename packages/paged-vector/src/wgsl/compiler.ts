// The way into this folder. It is loaded, with its parser, only when a paged kernel is made.

import type { DType } from "@spillway/core";
import { type Gpu, type Kernel, ShaderError, type UniformValue } from "@spillway/gpu-buffer";
import { getCodec } from "@spillway/kernels/wgsl";
import { type AbstractElem, childElems } from "wesl/core";
import { errorAt, placeOf, render } from "./code.ts";
import { generate, isBuffer, type Signature } from "./generate.ts";
import { analyzeLanes } from "./lanes.ts";
import { MAX_VECTORS, type RecordLayout } from "./layout.ts";
import { lower } from "./lower.ts";
import { nameOf } from "./names.ts";
import { type ParamsUse, paramsUses, typeParams } from "./params.ts";
import { type Parsed, parse } from "./parse.ts";
import { type Masked, mask } from "./tokens.ts";
import { VERBS } from "./verbs.ts";

export interface VectorUse {
  readonly name: string;
  readonly written: boolean;
  /** Where the kernel first names it. */
  readonly line: number;
}

export interface Compiled {
  readonly kernel: Kernel;
  readonly layout: RecordLayout;
}

type Dtypes = readonly { readonly name: string; readonly dtype: DType }[];

const RUNTIME_BUILTINS =
  /^(min|select|clamp|round|bitcast|array|ptr|bool|[uif]32|vec[24][uif]?|atomic([A-Z][a-z]+)?|workgroup(Barrier|UniformLoad))$/;

const elementsOf = (vectors: Dtypes): Map<string, string> =>
  new Map(vectors.map(({ name, dtype }) => [name, getCodec(dtype).type]));

/** Names of types and functions are left to the driver, which may know newer ones. */
function requireKnownValues(parsed: Parsed, node: AbstractElem, parent?: AbstractElem): void {
  if (node.kind === "type" || node.kind === "attribute") return;
  if (node.kind === "ref" && parsed.isUnknown(node.ident)) {
    const name = node.ident.originalName;
    if (name === "params" && parent?.kind === "component-member-expression") return;
    const isVector = [...parsed.verbs.values()].some(({ vector }) => vector === name);
    throw errorAt(
      parsed.source,
      node.start,
      isVector
        ? `a vector is used only through its verbs, as in \`${name}.get(h, k)\`.`
        : `\`${name}\` is not declared.`,
    );
  }
  for (const child of node.kind === "call-expression" ? node.arguments : childElems(node))
    requireKnownValues(parsed, child, node);
}

/** A kernel that has been checked as far as it can be without its dtypes. */
export class Compiler {
  readonly vectors: readonly VectorUse[];
  /** The kernel's own buffers and uniforms, and how many of them are storage. */
  readonly buffers: readonly string[];
  readonly storageBuffers: number;
  readonly #masked: Masked;
  readonly #paramsUses = new Map<string, ReadonlyMap<string, ParamsUse>>();
  readonly #compiled = new Map<string, Promise<Compiled>>();

  constructor(source: string) {
    this.#masked = mask(source);
    const parsed = parse(this.#masked, new Map());
    analyzeLanes(lower(parsed));
    for (const declaration of parsed.declarations) {
      requireKnownValues(parsed, declaration);
      const name = nameOf(declaration) ?? "";
      if (RUNTIME_BUILTINS.test(name) && "start" in declaration)
        throw errorAt(
          source,
          declaration.start,
          `the verbs use the built-in \`${name}\`, so give this another name.`,
        );
    }

    const vectors = new Map<string, VectorUse>();
    for (const [at, { vector: name, verb }] of parsed.verbs) {
      const { written = false, line = placeOf(source, at).line } = vectors.get(name) ?? {};
      vectors.set(name, { name, line, written: written || VERBS[verb].writes === true });
      if (vectors.size > MAX_VECTORS)
        throw errorAt(source, at, `a kernel can use at most ${MAX_VECTORS} vectors.`);
      if (parsed.declarations.some((declaration) => nameOf(declaration) === name))
        throw errorAt(
          source,
          at,
          `\`${name}\` has verbs, so it is a vector, which \`run\` supplies. Do not declare it.`,
        );
    }
    this.vectors = [...vectors.values()];
    const buffers = parsed.declarations.filter(isBuffer);
    this.buffers = buffers.map((node) => nameOf(node)!);
    this.storageBuffers = buffers.filter(({ template }) => template![0]!.name === "storage").length;
  }

  /** `members` is empty if the kernel declares its own `params`, or uses none. */
  params(
    vectors: Dtypes,
    given: UniformValue | undefined,
  ): { members: string; values: UniformValue | undefined } {
    if (this.buffers.includes("params")) return { members: "", values: given };
    const key = vectors.map(({ dtype }) => dtype).join();
    const uses =
      this.#paramsUses.get(key) ?? paramsUses((members) => parse(this.#masked, elementsOf(vectors), members));
    this.#paramsUses.set(key, uses);
    return uses.size > 0 ? typeParams(uses, given) : { members: "", values: undefined };
  }

  compile(gpu: Gpu, signature: Signature): Promise<Compiled> {
    const key = JSON.stringify(signature);
    if (!this.#compiled.has(key)) {
      const building = this.#build(gpu, signature);
      this.#compiled.set(key, building);
      building.catch(() => this.#compiled.delete(key));
    }
    return this.#compiled.get(key)!;
  }

  async #build(gpu: Gpu, signature: Signature): Promise<Compiled> {
    const { source, verbs } = this.#masked;
    for (const [at, { vector, verb }] of verbs) {
      if (verb === "length" && signature.vectors.some(({ name, wide }) => wide && name === vector))
        throw errorAt(
          source,
          at,
          `\`${vector}\` has too many elements for a u32. Use \`${vector}.wideLength()\`.`,
        );
    }
    const parsed = parse(this.#masked, elementsOf(signature.vectors), signature.params);
    const { code, layout, untyped } = generate(lower(parsed), signature);
    const { wgsl, origin } = render(code);
    try {
      return { kernel: await gpu.kernel(wgsl), layout };
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
      const lost = untyped.find(({ name }) => error.reason.includes(name));
      if (lost) {
        const reason = `\`${lost.label}\` is used after an await, and its type cannot be written down. Give it a type, or keep its parts.`;
        throw errorAt(source, lost.at, reason);
      }
      const reason = error.reason
        .replace(/_sw\d+|sw_given_/g, "")
        .replace(/\bsw_(\w+)_(?=[a-z])/g, "$1.")
        .replace(/\bsw_/g, "");
      throw errorAt(source, error.line && origin(error.line, error.column ?? 1), reason);
    }
  }
}
