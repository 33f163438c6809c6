version: v2
inputs:
  - directory: ../../../proto
    paths: [../../../proto/passmuster/v1]
plugins:
  - {local: protoc-gen-go, out: generated}
  - {local: protoc-gen-go-grpc, out: generated}
