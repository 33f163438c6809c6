version: v2
inputs:
  - directory: ../../../proto
    paths: [../../../proto/passmuster/v1]
plugins:
  - {local: protoc-gen-es, out: generated, opt: [target=js+dts]}
