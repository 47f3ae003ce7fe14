version: v2
clean: true
inputs:
  - directory: ../../proto
    exclude_paths:
      - ../../proto/tickwire/v1/bus.proto
      - ../../proto/tickwire/v1/checkpoint.proto
      - ../../proto/tickwire/v1/console.proto
      - ../../proto/tickwire/v1/placing.proto
      - ../../proto/tickwire/v1/queue.proto
plugins:
  - local: protoc-gen-es
    out: src/generated
    opt: [target=ts, import_extension=js]
