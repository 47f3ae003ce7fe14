// The server's limits, as in <tickwire/limits.hpp>. A host checks them where the rules can catch the error.

import * as check from "../checks.js";

export const limits = {
  entities: 65_536,
  /** Sums of larger numbers could overflow. */
  number: 1e100,
  stringBytes: 4096,
  nestedStringBytes: 64 * 1024,
  longestString: 1024 * 1024,
  listItems: 256,
  longestList: 65_536,
  stateBytes: 4 * 1024 * 1024,
  eventsPerSnapshot: 4096,
  eventBytesPerSnapshot: 512 * 1024,
  endings: 4096,
  endingBytes: 512 * 1024,
  replyBytes: 256 * 1024,
  replyBytesPerSnapshot: 2 * 1024 * 1024,
  /** Of a kick, a refusal or a closing. Clients get even less. */
  reasonBytes: 256,
  timers: 4096,
  timerNameBytes: 64,
  timerBytes: 4096,
  groups: 16,
  metadata: 16,
  metadataBytes: 1024,
  saveBytes: 8 * 1024 * 1024,
  /** A larger message would make the server close the connection, and with it every room. */
  messageBytes: 16 * 1024 * 1024,
  /** The largest message from the server, which is a Restore. */
  noticeBytes: 64 * 1024 * 1024,
};

/** Throws a RangeError such as `names has 300 items, and the limit is 256`. */
export function checkSize(what: string, size: number, unit: string, limit: number, advice = ""): void {
  if (size > limit) throw new RangeError(`${what} has ${size} ${unit}, and the limit is ${limit}${advice}`);
}

/** As much of the text as fits, in whole characters. */
export function cut(text: string, bytes: number): string {
  if (3 * text.length <= bytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

export function checkReason(reason: unknown): string {
  return cut(check.text(reason, "the reason"), limits.reasonBytes);
}

export function checkName(name: unknown, what: string): string {
  const isName = /^[\w-]{1,64}$/.test(check.text(name, what));
  check.expect(isName, what, "1 to 64 of A-Z, a-z, 0-9, _ and -", name);
  return name as string;
}

export function checkGroups(names: unknown, what: string): string[] {
  check.expect(Array.isArray(names), what, "an array of names", names);
  checkSize(what, names.length, "names", limits.groups);
  for (const [index, name] of names.entries()) checkName(name, `${what}[${index}]`);
  return names;
}

export function checkPlayer(id: number, what: string): number {
  check.expect(Number.isInteger(id) && id >= 0 && id < 2 ** 32, what, "a player's id", id);
  return id;
}
