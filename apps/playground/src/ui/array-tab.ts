import type { ListedArray } from "@spillway/array-files";
import { type ArrayLayout, DTYPES, type DType, elementCount, itemBytes } from "@spillway/page-store";
import type { Statistics } from "@spillway/paged-vector/gpu";
import type { Source } from "../messages.ts";
import { showHistogram, showPicture } from "./charts.ts";
import { byId, formatBytes, formatCount, formatValue, showFields } from "./dom.ts";
import { runJob, showError } from "./jobs.ts";

const select = (id: string): HTMLSelectElement => byId(id);
const budgetBytes = (): number => Number(select("budget").value) << 20;
const describe = ({ dtype, shape }: ArrayLayout): string => `${dtype} [${shape.join(" × ")}]`;

/** What expressions apply to, and the last one's result while that is on show. */
let source: Source | undefined;
let result: File | undefined;

const resultName = (): string => `${source!.input.name.replace(/\.\w+$/, "")}-result.npy`;

function showStatistics(statistics?: Statistics): void {
  const show = (key: keyof Statistics): string => (statistics ? formatValue(statistics[key]) : "–");
  showFields("statistics", {
    Count: statistics ? formatCount(statistics.count) : "–",
    NaNs: statistics ? formatCount(statistics.nans) : "–",
    Minimum: show("min"),
    Maximum: show("max"),
    Mean: show("mean"),
    Deviation: show("std"),
  });
}

function offerArrays(arrays: readonly ListedArray[]): void {
  // Names may differ only in their spaces, which an option's text would collapse, so each is also its value.
  const options = arrays.map(
    (listed) =>
      new Option(
        `${listed.name}: ${listed.refusal === undefined ? describe(listed) : "unreadable"}`,
        listed.name,
      ),
  );
  select("arrays").replaceChildren(...options);
  select("arrays").selectedIndex = Math.max(
    0,
    arrays.findIndex(({ refusal }) => !refusal),
  );
  byId("arrays-field").hidden = false;
  source = { ...source!, array: select("arrays").value };
}

function offerTransform({ dtype }: ArrayLayout): void {
  const onGpu = itemBytes(dtype) <= 4;
  byId("x-type").textContent = onGpu
    ? `x: ${dtype === "bool" ? dtype : `${dtype[0]}32`}`
    : `x, but WGSL has no ${dtype}`;
  byId<HTMLFieldSetElement>("transform-controls").disabled = !onGpu;
}

/** Shows the result if there is one, or else the source. */
async function inspect(): Promise<void> {
  if (!source) return;
  const picture = byId("picture");
  const { input, array } = source;
  const sourceName = array === undefined ? input.name : `${input.name} › ${array}`;
  byId("name").textContent = result ? `Result of ${sourceName}` : sourceName;
  byId("layout").textContent = "";
  byId("result-actions").hidden = !result;
  if (!result) byId<HTMLFieldSetElement>("transform-controls").disabled = true;
  picture.replaceChildren();
  picture.dataset.empty = "";
  showStatistics();
  showHistogram();

  const outcome = await runJob("inspect", [result ? { input: result } : source, budgetBytes()], (news) => {
    if (news.arrays) {
      offerArrays(news.arrays);
      byId("name").textContent = `${input.name} › ${source!.array}`;
    }
    if (news.layout) {
      const bytes = elementCount(news.layout) * itemBytes(news.layout.dtype);
      byId("layout").textContent = `${describe(news.layout)} · ${formatBytes(bytes)}`;
      if (!result) offerTransform(news.layout);
    }
    if (news.picture) showPicture("picture", news.picture);
    else if ("picture" in news) picture.dataset.empty = "An array needs two axes to be drawn.";
    if (news.statistics) showStatistics(news.statistics);
    if (news.histogram) showHistogram(news.histogram);
  });
  if ("code" in outcome && outcome.code === "BAD_FORMAT" && input instanceof File)
    byId("raw-field").hidden = false;
}

function show(next: Source | undefined): Promise<void> {
  source = next;
  result = undefined;
  return inspect();
}

function open(input: Source["input"]): Promise<void> {
  location.hash = "array";
  byId("arrays-field").hidden = true;
  byId("raw-field").hidden = true;
  select("raw").value = "";
  return show({ input });
}

async function apply(target?: FileSystemFileHandle): Promise<void> {
  const expression = byId<HTMLTextAreaElement>("expression").value;
  const dtype = select("out-dtype").value as DType;
  const outcome = await runJob("transform", [{ source: source!, expression, dtype, target }, budgetBytes()]);
  if (!("value" in outcome)) return;
  result = outcome.value;
  await inspect();
}

function download(): void {
  const href = URL.createObjectURL(result!);
  Object.assign(document.createElement("a"), { href, download: resultName() }).click();
  URL.revokeObjectURL(href);
}

function acceptDrops(): void {
  const dragging = (on: boolean): boolean => document.body.classList.toggle("dragging", on);
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && dragging(true) && event.preventDefault(),
  );
  addEventListener("dragleave", () => dragging(false));
  addEventListener("drop", async (event) => {
    dragging(false);
    const item = [...event.dataTransfer!.items].find(({ kind }) => kind === "file");
    if (!item) return;
    event.preventDefault();
    const file = item.getAsFile()!;
    if (!item.webkitGetAsEntry()?.isDirectory) return open(file);
    if (!item.getAsFileSystemHandle)
      return showError("This browser cannot read a dropped folder. Zip it first.");
    await open((await item.getAsFileSystemHandle()) as FileSystemDirectoryHandle);
  });
}

export function startArrayTab(): void {
  const options = (dtypes: readonly string[]): HTMLOptionElement[] =>
    dtypes.map((dtype) => new Option(dtype));
  select("raw").append(new Option("choose", ""), ...options(DTYPES));
  select("out-dtype").append(...options(DTYPES.filter((dtype) => itemBytes(dtype) <= 4)));
  select("out-dtype").value = "f32";
  showStatistics();
  acceptDrops();

  const picker = byId<HTMLInputElement>("file");
  picker.onchange = () => {
    if (picker.files![0]) open(picker.files![0]);
    // So that choosing the same file again is a change too.
    picker.value = "";
  };
  byId("sample").onclick = async () => {
    const outcome = await runJob("generate", [Number(select("sample-width").value), budgetBytes()]);
    if ("value" in outcome) await open(outcome.value);
  };
  select("arrays").onchange = () => show({ ...source!, array: select("arrays").value });
  select("raw").onchange = () => show({ ...source!, rawDtype: (select("raw").value as DType) || undefined });
  select("budget").onchange = inspect;
  byId("back").onclick = () => show(source);
  byId("download").onclick = download;
  byId("transform").onsubmit = (event) => {
    event.preventDefault();
    apply();
  };
  byId("expression").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("apply").click();
  };
  byId("apply-to-file").hidden = !("showSaveFilePicker" in window);
  byId("apply-to-file").onclick = () =>
    showSaveFilePicker({ suggestedName: resultName() }).then(apply, (error: Error) => {
      if (error.name !== "AbortError") showError(error.message);
    });
}
