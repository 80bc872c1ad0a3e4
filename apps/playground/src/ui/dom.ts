// Text from files only ever reaches the page through `textContent`, so it is never read as markup.
import prettyBytes from "pretty-bytes";

export function byId<T extends Element = HTMLElement>(id: string): T {
  return document.querySelector<T>(`#${id}`)!;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<Pick<HTMLElement, "className" | "textContent" | "title">> = {},
): HTMLElementTagNameMap[K] {
  return Object.assign(document.createElement(tag), properties);
}

export function showFields(id: string, fields: Readonly<Record<string, string>>): void {
  byId(id).replaceChildren(
    ...Object.entries(fields).flatMap(([name, value]) => [
      element("dt", { textContent: name }),
      element("dd", { textContent: value }),
    ]),
  );
}

export const formatBytes = (bytes: number): string => prettyBytes(bytes, { binary: true });
export const formatCount = (count: number): string => count.toLocaleString("en");

/** Whole numbers keep all their digits. */
export function formatValue(value: number | bigint, digits = 6): string {
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return String(value);
  return String(Number(value.toPrecision(digits)));
}
