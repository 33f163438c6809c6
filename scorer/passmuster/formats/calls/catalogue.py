"""The formats whose tool calls can be followed and dropped."""

from passmuster.formats.base import Format
from passmuster.formats.calls.base import CallsOf
from passmuster.formats.calls.blocks import ConverseCalls, MessageCalls
from passmuster.formats.calls.chat import ChatCalls
from passmuster.formats.calls.gemini import GeminiCalls
from passmuster.formats.calls.ollama import OllamaCalls
from passmuster.formats.calls.responses import ResponsesCalls

_BY_FORMAT: dict[str, type[CallsOf]] = {
    "chat": ChatCalls,
    "responses": ResponsesCalls,
    "anthropic": MessageCalls,
    "converse": ConverseCalls,
    "gemini": GeminiCalls,
    "ollama-chat": OllamaCalls,
    "ollama-generate": OllamaCalls,
}


def calls_of(format: Format | None) -> CallsOf | None:
    """For one response."""
    return _BY_FORMAT[format.name](format) if format and format.name in _BY_FORMAT else None
