"""Whether a request shows the model something that is not text, which no check can read."""

from collections.abc import Mapping
from typing import Any

from passmuster.formats.fields import kind_of, listed

_KINDS = frozenset(
    {"image", "image_url", "input_image", "input_audio", "audio_url", "video_url", "file", "input_file"}
    | {"document_url", "computer_screenshot", "container_upload"}
)
# Gemini's parts have no type, and nor have the blocks of Bedrock's Converse.
_GEMINI_KEYS = frozenset({"inlineData", "inline_data", "fileData", "file_data"})
_BEDROCK_KEYS = frozenset({"image", "video", "audio", "document"})
_HOLDERS = (
    *("messages", "input", "contents", "content", "parts", "output"),
    *("toolResult", "functionResponse", "function_response"),
)
"""The keys that lead to parts. A tool's own JSON is not entered, as it may have a `"type": "file"` of its own."""
_DEPTH = 5
_ENCODED = frozenset({"bytes", "s3Location"})


def has_media(request: Mapping[str, Any] | None) -> bool:
    """An image, a recording or a file such as a PDF, from the user or from a tool."""
    parts: list[Any] = [request or {}]
    for _ in range(_DEPTH):
        holders = (part for part in parts if kind_of(part) != "tool_use")
        found = (item for part in holders for key in _HOLDERS if key in part for item in listed(part[key]))
        parts = [item for item in found if isinstance(item, dict)]
        if any(map(_is_media, parts)):
            return True
    return False


def _is_media(part: dict[str, Any]) -> bool:
    if kind_of(part) == "document":
        return kind_of(part.get("source")) in ("base64", "url", "file")
    if "role" in part:
        return bool(part.get("images"))  # Ollama
    blocks = (part[key] for key in _BEDROCK_KEYS & part.keys())
    sources = (block.get("source") for block in blocks if isinstance(block, dict))
    encoded = any(isinstance(source, dict) and not _ENCODED.isdisjoint(source) for source in sources)
    return encoded or kind_of(part) in _KINDS or not _GEMINI_KEYS.isdisjoint(part)
