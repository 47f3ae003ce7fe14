import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import {
  type HostMessage,
  HostMessageSchema,
  type HostNotice,
  HostNoticeSchema,
} from "../generated/tickwire/v1/host_pb.js";

/**
 * The protocol's limit. A larger message would make the server close the connection, and with it every room.
 */
const maxMessageBytes = 16 * 1024 * 1024;

export function encode(body: HostMessage["body"]): Uint8Array {
  const bytes = toBinary(HostMessageSchema, create(HostMessageSchema, { body }));
  if (bytes.length > maxMessageBytes)
    throw new RangeError(`a ${body.case} may have ${maxMessageBytes} bytes, not ${bytes.length}`);
  return bytes;
}

/** Returns undefined if the bytes are not a HostNotice. */
export function decode(bytes: Uint8Array): HostNotice["body"] | undefined {
  try {
    return fromBinary(HostNoticeSchema, bytes).body;
  } catch {
    return undefined;
  }
}
