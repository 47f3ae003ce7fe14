// The TypeScript end of the tapes that wasm/tape.hpp describes.

const cellBytes = Float64Array.BYTES_PER_ELEMENT;

export function encodeText(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** Collects the arguments of a call. */
export class InputTape {
  #cells = new Float64Array(256);
  #size = 0;

  /** Leaving the value out keeps the default of the C++ member that receives it. */
  number(value: number | bigint | boolean | undefined): void {
    const position = this.#extend(1);
    this.#cells[position] = Number(value);
  }

  bytes(value: Uint8Array): void {
    this.number(value.length);
    const position = this.#extend(Math.ceil(value.length / cellBytes));
    new Uint8Array(this.#cells.buffer).set(value, position * cellBytes);
  }

  text(value: string): void {
    this.bytes(encodeText(value));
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

  #extend(count: number): number {
    const position = this.#size;
    this.#size += count;
    if (this.#size > this.#cells.length) {
      const larger = new Float64Array(2 * this.#size);
      larger.set(this.#cells);
      this.#cells = larger;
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

  boolean(): boolean {
    return this.cells[this.position++] !== 0;
  }

  bytes(): Uint8Array {
    const length = this.number();
    const bytes = new Uint8Array(this.cells.buffer, this.position * cellBytes, length).slice();
    this.position += Math.ceil(length / cellBytes);
    return bytes;
  }

  text(): string {
    return decodeText(this.bytes());
  }

  list<T>(read: () => T): T[] {
    return Array.from({ length: this.number() }, read);
  }
}
