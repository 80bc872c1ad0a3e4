/** Resources that are disposed of together, last first. Node 22 has no DisposableStack. */
export class Owned implements Disposable {
  readonly #resources: Disposable[] = [];

  use<Resource extends Disposable>(resource: Resource): Resource {
    this.#resources.push(resource);
    return resource;
  }

  [Symbol.dispose](): void {
    while (this.#resources.length > 0) this.#resources.pop()![Symbol.dispose]();
  }
}
