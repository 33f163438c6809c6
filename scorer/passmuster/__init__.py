"""Admission control for LLM responses."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from passmuster.errors import PolicyError, RequestError

if TYPE_CHECKING:
    from passmuster.application.attempts import Answer
    from passmuster.application.client import Client, ScorerError
    from passmuster.application.scorer import Scorer
    from passmuster.application.verdict import WithheldError
    from passmuster.engine.decision import Decision
    from passmuster.engine.result import Result

# ONNX Runtime and the hub's client otherwise report to their makers. Each reads its variable only as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = [
    "Answer",
    "Client",
    "Decision",
    "PolicyError",
    "RequestError",
    "Result",
    "Scorer",
    "ScorerError",
    "WithheldError",
]

# Imported on first use, so that the command line starts without pydantic or grpc.
_HOMES = {
    "Answer": "application.attempts",
    "WithheldError": "application.verdict",
    "Client": "application.client",
    "ScorerError": "application.client",
    "Decision": "engine.decision",
    "Result": "engine.result",
    "Scorer": "application.scorer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'passmuster' has no attribute {name!r}")
    return getattr(import_module(f"passmuster.{_HOMES[name]}"), name)
