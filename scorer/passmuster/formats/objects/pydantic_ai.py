"""pydantic-ai's messages and results, in the shape of Chat Completions."""

from collections.abc import Iterator
from typing import Any

from passmuster.errors import RequestError
from passmuster.exchange.jsontext import as_text
from passmuster.formats.fields import listed
from passmuster.formats.framing.base import Json
from passmuster.formats.objects.values import as_json, is_from, leave_out


def is_message(value: Any) -> bool:
    return is_from(value, "pydantic_ai") and hasattr(value, "parts")


def is_result(value: Any) -> bool:
    return is_from(value, "pydantic_ai") and hasattr(value, "all_messages")


def messages_json(message: Any) -> Iterator[Json]:
    if message.kind == "response":
        yield _said(message)
        return
    if message.instructions:
        yield {"role": "system", "content": message.instructions}
    for part in message.parts:
        match part.part_kind:
            case "system-prompt":
                yield {"role": "system", "content": part.content}
            case "user-prompt":
                items = [part.content] if isinstance(part.content, str) else part.content
                texts = (item if isinstance(item, str) else getattr(item, "content", None) for item in items)
                yield {"role": "user", "content": [{"type": "text", "text": text} for text in texts if text]}
            case "speech":
                yield {"role": "user", "content": part.transcript}
            case "tool-return":
                failed = getattr(part, "outcome", "success") != "success"
                content = as_text(as_json(part.content, leave_out))
                yield {"role": "tool", "tool_call_id": part.tool_call_id, "content": content, "is_error": failed}
            case "retry-prompt":
                # The framework wrote it, so it is neither the user's question nor a document.
                yield {"role": "tool", "tool_call_id": part.tool_call_id, "content": "", "is_error": True}


def message_body(message: Any) -> Json:
    counts = message.usage
    cached = {"cached_tokens": counts.cache_read_tokens, "cache_write_tokens": counts.cache_write_tokens}
    usage = {"prompt_tokens": counts.input_tokens, "completion_tokens": counts.output_tokens}
    return {
        "choices": [{"message": _said(message), "finish_reason": message.finish_reason}],
        "model": message.model_name,
        "usage": usage | {"prompt_tokens_details": cached},
    }


def result_body(result: Any) -> tuple[Json, list[Any]]:
    """The body, and the messages that came before it.

    The answer is the run's output, which is what an application delivers. It may have come as a tool call.
    """
    if not getattr(result, "is_complete", True):
        raise RequestError("this run is still streaming; score it once it is complete")
    messages = result.all_messages()
    last = max((place for place, message in enumerate(messages) if message.kind == "response"), default=None)
    if last is None:
        raise RequestError("this run has no response of a model")
    body = message_body(messages[last])
    # A streamed run has no `output`, and deferred calls are a tool turn.
    if hasattr(result, "output") and not is_from(result.output, "pydantic_ai"):
        (choice,) = body["choices"]
        choice["message"] |= {"content": as_text(as_json(result.output)), "tool_calls": []}
        choice["finish_reason"] = "stop" if choice["finish_reason"] == "tool_call" else choice["finish_reason"]
    return body, messages[:last]


def _said(message: Any) -> Json:
    content: list[Json] = []
    said: Json = {"role": "assistant", "content": content, "reasoning": [], "tool_calls": []}
    for part in message.parts:
        match part.part_kind:
            case "text" | "speech":
                citations = as_json(getattr(part, "citations", None), leave_out)
                content.append({"type": "text", "text": part.content, "citations": citations})
            case "thinking":
                said["reasoning"].append(part.content)
            case "tool-call":
                function = {"name": part.tool_name, "arguments": as_json(part.args)}
                said["tool_calls"].append({"id": part.tool_call_id, "type": "function", "function": function})
            case "builtin-tool-call":
                content.append({"type": part.part_kind, "args": as_json(part.args)})
            case "builtin-tool-return":
                content.append({"type": part.part_kind, "content": listed(as_json(part.content, leave_out))})
    return said
