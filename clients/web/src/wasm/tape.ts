// The TypeScript end of the tapes that wasm/tape.hpp describes.

const cellBytes = Float64Array.BYTES_PER_ELEMENT;

const encoder = /* @__PURE__ */ new TextEncoder();

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Collects the arguments of a call. */
export class InputTape {
  #cells = new Float64Array(256);
  #bytes = new Uint8Array(this.#cells.buffer);
  #size = 0;

  /** Leaving the value out keeps the default of the C++ member that receives it. */
  number(value: number | boolean | undefined): void {
    const position = this.extend(1);
    this.#cells[position] = Number(value);
  }

  /** Fills a cell that `extend` has added. */
  numberAt(position: number, value: number | boolean): void {
    this.#cells[position] = Number(value);
  }

  optional(value: number | undefined): void {
    this.number(value !== undefined);
    if (value !== undefined) this.number(value);
  }

  bytes(value: Uint8Array): void {
    const start = this.#extendByBytes(value.length);
    this.#bytes.set(value, start);
  }

  text(value: string): void {
    // Encoding costs many times more than copying a short name.
    if (/[^ -~]/.test(value)) {
      this.bytes(encodeText(value));
      return;
    }
    const start = this.#extendByBytes(value.length);
    for (let index = 0; index < value.length; index++) this.#bytes[start + index] = value.charCodeAt(index);
  }

  list<T>(items: readonly T[], write: (item: T) => void): void {
    this.number(items.length);
    for (const item of items) write(item);
  }

  clear(): void {
    this.#size = 0;
  }

  get cells(): Float64Array {
    return this.#cells.subarray(0, this.#size);
  }

  /** Writes the length, and returns where in `#bytes` the content goes. */
  #extendByBytes(length: number): number {
    this.number(length);
    return this.extend(Math.ceil(length / cellBytes)) * cellBytes;
  }

  /** Adds cells for the caller to fill, and returns the position of the first. */
  extend(count: number): number {
    const position = this.#size;
    this.#size += count;
    if (this.#size > this.#cells.length) {
      const larger = new Float64Array(2 * this.#size);
      larger.set(this.#cells);
      this.#cells = larger;
      this.#bytes = new Uint8Array(larger.buffer);
    }
    return position;
  }
}

/** Reads a call's result straight from the module's memory, so it lasts only until the next call. */
export class OutputTape {
  cells: Float64Array = new Float64Array(0);
  position = 0;

  number(): number {
    return this.cells[this.position++] as number;
  }

  /** Passes over cells for `numberAt` to read, and returns the position of the first. */
  skip(count: number): number {
    this.position += count;
    return this.position - count;
  }

  numberAt(position: number): number {
    return this.cells[position] as number;
  }

  boolean(): boolean {
    return this.cells[this.position++] !== 0;
  }

  bytes(): Uint8Array {
    return this.#borrowBytes().slice();
  }

  text(): string {
    return decodeText(this.#borrowBytes());
  }

  list<T>(read: () => T): T[] {
    return Array.from({ length: this.number() }, read);
  }

  #borrowBytes(): Uint8Array {
    const length = this.number();
    return new Uint8Array(this.cells.buffer, this.skip(Math.ceil(length / cellBytes)) * cellBytes, length);
  }
}
