import * as check from "./checks.js";
import { BlobForm, componentsOf, isBlob, type Kind, keyOf, type Property } from "./schema.js";
import type { InputTape } from "./tape.js";

function writeItem(tape: InputTape, property: Property, value: unknown, what: string): void {
  switch (property.type) {
    case "scalar":
    case "angle":
      tape.number(check.finite(value, what));
      break;
    case "integer":
      check.expect(Number.isSafeInteger(value), what, "an integer", value);
      tape.number(value as number);
      break;
    case "boolean":
      tape.number(check.boolean(value, what));
      break;
    case "string":
      tape.text(check.text(value, what));
      break;
    case "bytes":
      check.expect(value instanceof Uint8Array, what, "a Uint8Array", value);
      tape.bytes(value);
      break;
    default:
      for (const component of componentsOf(property)) {
        tape.number(check.finite(check.object(value, what)[component], `${what}.${component}`));
      }
  }
}

export function writeValue(tape: InputTape, property: Property, value: unknown, what: string): void {
  if (!property.list) {
    if (isBlob(property)) tape.number(BlobForm.data);
    writeItem(tape, property, value, what);
    return;
  }
  check.expect(Array.isArray(value), what, "an array", value);
  tape.number(
    property.type === "integer" || property.type === "boolean" ? BlobForm.integers : BlobForm.strings,
  );
  tape.list(value, (item) => writeItem(tape, property, item, `each item of ${what}`));
}

/** Writes the given properties of an input or an event, each as its index and its value. */
export function writeChanges(tape: InputTape, kind: Kind, changes: object, what: string): void {
  const keys = kind.properties.map((property) => keyOf(property));
  check.onlyKeys(changes, keys, what);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  tape.list(given, ([key, value]) => {
    const index = keys.indexOf(key);
    tape.number(index);
    writeValue(tape, kind.properties[index] as Property, value, `${what}.${key}`);
  });
}
