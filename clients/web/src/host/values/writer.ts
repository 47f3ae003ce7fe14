const encoder = new TextEncoder();

/**
 * Writes protobuf into a buffer that is reused. Generated messages cost microseconds for each entity, which
 * is more than all the rest of a report.
 */
export class Writer {
  length = 0;
  #bytes = new Uint8Array(64);
  #view = new DataView(this.#bytes.buffer);

  /** What has been written. The next write may change it. */
  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  /** A whole number from 0 to 2^53. */
  varint(value: number): void {
    this.#reserve(8);
    const bytes = this.#bytes;
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[this.length++] = (rest & 127) | 128;
    bytes[this.length++] = rest;
  }

  /** A `sint64`. The first byte is made apart, since doubling a large integer and adding 1 would round. */
  zigzag(value: number): void {
    const magnitude = value < 0 ? -value - 1 : value;
    const rest = Math.floor(magnitude / 64);
    this.#reserve(1);
    this.#bytes[this.length++] = ((magnitude & 63) << 1) | Number(value < 0) | (rest > 0 ? 128 : 0);
    if (rest > 0) this.varint(rest);
  }

  doubles(values: ArrayLike<number>, first: number, count: number): void {
    this.#reserve(8 * count);
    for (let i = 0; i < count; i++)
      this.#view.setFloat64(this.length + 8 * i, values[first + i] as number, true);
    this.length += 8 * count;
  }

  append(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Writes nothing for 0, which is what an absent field reads as. */
  numberField(field: number, value: number): void {
    if (value === 0) return;
    this.varint(field << 3);
    this.varint(value);
  }

  bytesField(field: number, bytes: Uint8Array): void {
    this.varint((field << 3) | 2);
    this.varint(bytes.length);
    this.append(bytes);
  }

  /** Writes nothing for an empty list. */
  packedField(field: number, values: readonly number[]): void {
    if (values.length === 0) return;
    const start = this.begin(field);
    for (const value of values) this.varint(value);
    this.end(start);
  }

  textField(field: number, text: string): void {
    const start = this.begin(field);
    this.#reserve(3 * text.length);
    this.length += encoder.encodeInto(text, this.#bytes.subarray(this.length)).written;
    this.end(start);
  }

  /** Starts a message or a packed list. Pass the result to `end`. */
  begin(field: number): number {
    this.varint((field << 3) | 2);
    this.varint(0);
    return this.length;
  }

  /** Returns the size of what was written since `begin`, which left one byte for that size. */
  end(start: number): number {
    const size = this.length - start;
    let extra = 0;
    while (size >= 128 ** (extra + 1)) extra++;
    if (extra > 0) {
      this.#reserve(extra);
      this.#bytes.copyWithin(start + extra, start, this.length);
    }
    this.length += extra;
    for (let i = 0; i <= extra; i++)
      this.#bytes[start - 1 + i] = ((size >>> (7 * i)) & 127) | (i < extra ? 128 : 0);
    return size;
  }

  #reserve(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.written);
    this.#bytes = larger;
    this.#view = new DataView(larger.buffer);
  }
}
