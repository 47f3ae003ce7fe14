// The generated protobuf messages, for tests that speak the protocol themselves. `npm run build` makes them.
export { create, fromBinary, toBinary } from "@bufbuild/protobuf";
export * from "../../clients/web/dist/generated/tickwire/v1/client_pb.js";
export * from "../../clients/web/dist/generated/tickwire/v1/host_pb.js";
export * from "../../clients/web/dist/generated/tickwire/v1/schema_pb.js";
export * from "../../clients/web/dist/generated/tickwire/v1/state_pb.js";
