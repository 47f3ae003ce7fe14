import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import {
  type HostMessage,
  HostMessageSchema,
  type HostNotice,
  HostNoticeSchema,
} from "../generated/tickwire/v1/host_pb.js";

/** The protocol's limit. Past it the server would close the connection, and so every room. */
const maxMessageBytes = 16 * 1024 * 1024;

export function encode(body: HostMessage["body"]): Uint8Array {
  const bytes = toBinary(HostMessageSchema, create(HostMessageSchema, { body }));
  if (bytes.length > maxMessageBytes)
    throw new RangeError(`a ${body.case} may have ${maxMessageBytes} bytes, not ${bytes.length}`);
  return bytes;
}

/** Undefined for bytes that are no notice. */
export function decode(bytes: Uint8Array): HostNotice["body"] | undefined {
  try {
    return fromBinary(HostNoticeSchema, bytes).body;
  } catch {
    return undefined;
  }
}
