"""What an Envoy config needs in order to ask a scorer, as plain data. Every config that we ship is built from this."""

from importlib.resources import files
from typing import Any

Config = dict[str, Any]

EXTENSIONS = "type.googleapis.com/envoy.extensions"

RUNTIME_FLAGS: Config = {"envoy.reloadable_features.ext_proc_return_stop_iteration": False}
"""For bypass.lua. Without them, each event of an audited stream goes through the scorer."""

# What the scripts need beside the scorer's and the providers' own.
CLUSTERS: list[Config] = []
LISTENERS: list[Config] = []
BOOTSTRAP_EXTENSIONS: list[Config] = []

# The namespaces of dynamic metadata that the scorer writes, and those that it reads.
WRITTEN = ["passmuster", "passmuster.stream"]
READ = ["passmuster.rest"]


def http_filters(grpc_service: Config) -> list[Config]:
    """In order. No other filter may stand between them."""
    return [_lua("bypass"), _ext_proc(grpc_service), _lua("gather")]


def script(name: str) -> str:
    return (files(__package__) / f"{name}.lua").read_text("utf-8")


def _lua(name: str) -> Config:
    settings = {
        "@type": f"{EXTENSIONS}.filters.http.lua.v3.Lua",
        "default_source_code": {"inline_string": script(name)},
    }
    return {"name": f"passmuster.{name}", "typed_config": settings}


def _ext_proc(grpc_service: Config) -> Config:
    settings = {
        "@type": f"{EXTENSIONS}.filters.http.ext_proc.v3.ExternalProcessor",
        "grpc_service": grpc_service,
        "failure_mode_allow": False,
        # Longer than the scorer's --timeout. It applies in BUFFERED mode, where the default is 0.2 s.
        "message_timeout": "15s",
        # An AWS signature may cover this header, which Envoy would drop from a body that it streams.
        "allow_content_length_header": True,
        "processing_mode": {
            "request_header_mode": "SEND",
            "response_header_mode": "SEND",
            "request_body_mode": "FULL_DUPLEX_STREAMED",
            "response_body_mode": "FULL_DUPLEX_STREAMED",
            "request_trailer_mode": "SEND",
            "response_trailer_mode": "SEND",
        },
        "metadata_options": {"receiving_namespaces": {"untyped": WRITTEN}, "forwarding_namespaces": {"untyped": READ}},
    }
    return {"name": "envoy.filters.http.ext_proc", "typed_config": settings}
