"""Provider responses, built with the providers' own SDK types.

`body(format, answer)` is parsed JSON, and `stream(format, answer)` the same response as SSE bytes. Both take
`reasoning`, `tool` (a name and its arguments as JSON text) and `model`. Where a stream is given a list of
strings for a text, those are its deltas.
"""

import json
import re

from anthropic import types as claude
from openai.types import responses
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic import TypeAdapter

FORMATS = ("chat", "responses", "anthropic")
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "anthropic": "/v1/messages"}
MODEL = "model-1"

_RESPONSES_EVENT = TypeAdapter(responses.ResponseStreamEvent)
_ANTHROPIC_EVENT = TypeAdapter(claude.RawMessageStreamEvent)


def body(format, answer, *, reasoning=None, tool=None, model=MODEL):
    build, kind = {
        "chat": (_chat, ChatCompletion),
        "responses": (_response, responses.Response),
        "anthropic": (_message, claude.Message),
    }[format]
    return _dump(kind.model_validate(build(answer, reasoning, tool, model)))


def without_ending(events):
    """Up to the last piece of the answer."""
    pieces = [at for at, event in enumerate(events) if re.search(rb'"delta":(\{"(content|text)":)?"', event)]
    return events[: pieces[-1] + 1]


def events(format, answer, *, reasoning=None, tool=None, model=MODEL):
    """The events of the stream, each as its bytes."""
    texts = _deltas(answer), _deltas(reasoning), tool and (tool[0], _deltas(tool[1]))
    if format == "chat":
        chunks = (_dump(ChatCompletionChunk.model_validate(chunk)) for chunk in _chat_events(*texts, model))
        return [*map(sse, chunks), b"data: [DONE]\n\n"]
    if format == "anthropic":
        typed = map(_ANTHROPIC_EVENT.validate_python, _message_events(*texts, model))
    else:
        numbered = (event | {"sequence_number": n} for n, event in enumerate(_response_events(*texts, model)))
        typed = map(_RESPONSES_EVENT.validate_python, numbered)
    return [sse(_dump(event)) for event in typed]


def stream(format, answer, **more):
    return b"".join(events(format, answer, **more))


def sse(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event, ensure_ascii=False, separators=(',', ':'))}\n\n".encode()


def _dump(model):
    return model.model_dump(mode="json", exclude_unset=True, by_alias=True)


def _deltas(text):
    return [text[start : start + 4] for start in range(0, len(text), 4)] if isinstance(text, str) else text or []


def _chat(answer, reasoning, tool, model):
    message = {"role": "assistant", "content": answer, "refusal": None, "annotations": []}
    if reasoning:
        message["reasoning_content"] = reasoning
    if tool:
        function = {"name": tool[0], "arguments": tool[1]}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "tool_calls" if tool else "stop"}
    usage = {"prompt_tokens": 7, "completion_tokens": 11, "total_tokens": 18}
    return {"id": "r1", "object": "chat.completion", "created": 1, "model": model, "choices": [choice], "usage": usage}


def _chat_events(answer, reasoning, tool, model):
    whole = _chat("", None, tool, model) | {"object": "chat.completion.chunk"}
    deltas = [{"role": "assistant", "content": ""}]
    deltas += [{"reasoning_content": piece} for piece in reasoning] + [{"content": piece} for piece in answer]
    if tool:
        opening = {"index": 0, "id": "call_1", "type": "function", "function": {"name": tool[0], "arguments": ""}}
        deltas.append({"tool_calls": [opening]})
        deltas += [{"tool_calls": [{"index": 0, "function": {"arguments": piece}}]} for piece in tool[1]]
    for delta in deltas:
        yield whole | {"usage": None, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    ending = {"index": 0, "delta": {}, "finish_reason": whole["choices"][0]["finish_reason"]}
    yield whole | {"usage": None, "choices": [ending]}
    yield whole | {"choices": []}


def _response(answer, reasoning, tool, model):
    output = []
    if reasoning:
        output.append({"id": "rs_1", "type": "reasoning", "summary": [{"type": "summary_text", "text": reasoning}]})
    if answer:
        content = [{"type": "output_text", "text": answer, "annotations": []}]
        output.append({"id": "m_1", "type": "message", "role": "assistant", "status": "completed", "content": content})
    if tool:
        output.append({"id": "fc_1", "type": "function_call", "call_id": "c_1", "name": tool[0], "arguments": tool[1]})
    usage = {
        "input_tokens": 7,
        "output_tokens": 11,
        "total_tokens": 18,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    about = {"id": "r1", "object": "response", "created_at": 1, "model": model, "status": "completed"}
    return about | settings | {"output": output, "usage": usage}


def _response_events(answer, reasoning, tool, model):
    whole = _response("".join(answer), "".join(reasoning), tool and (tool[0], "".join(tool[1])), model)
    yield {"type": "response.created", "response": whole | {"status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(whole["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        emptied = {key: type(item[key])() for key in ("summary", "content", "arguments") if key in item}
        yield {"type": "response.output_item.added", "output_index": index, "item": item | emptied}
        if item["type"] == "function_call":
            for piece in tool[1]:
                yield {"type": "response.function_call_arguments.delta", "delta": piece} | at
            done = {"name": item["name"], "arguments": item["arguments"]}
            yield {"type": "response.function_call_arguments.done"} | done | at
        elif item["type"] == "reasoning":
            at["summary_index"] = 0
            yield from _part_events("reasoning_summary_part", "reasoning_summary_text", item["summary"], reasoning, at)
        else:
            at |= {"content_index": 0, "logprobs": []}
            yield from _part_events("content_part", "output_text", item["content"], answer, at)
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": whole}


def _part_events(part_name, text_name, parts, pieces, at):
    yield {"type": f"response.{part_name}.added", "part": parts[0] | {"text": ""}} | at
    for piece in pieces:
        yield {"type": f"response.{text_name}.delta", "delta": piece} | at
    yield {"type": f"response.{text_name}.done", "text": parts[0]["text"]} | at
    yield {"type": f"response.{part_name}.done", "part": parts[0]} | at


def _message(answer, reasoning, tool, model):
    content = []
    if reasoning:
        content.append({"type": "thinking", "thinking": reasoning, "signature": "c2lnbmVk"})
    if answer:
        content.append({"type": "text", "text": answer})
    if tool:
        content.append({"type": "tool_use", "id": "toolu_1", "name": tool[0], "input": json.loads(tool[1])})
    about = {"id": "r1", "type": "message", "role": "assistant", "model": model, "stop_sequence": None}
    usage = {"input_tokens": 7, "output_tokens": 11}
    return about | {"content": content, "stop_reason": "tool_use" if tool else "end_turn", "usage": usage}


def _message_events(answer, reasoning, tool, model):
    whole = _message("".join(answer), "".join(reasoning), tool and (tool[0], "{}"), model)
    opening = {"content": [], "stop_reason": None, "usage": {"input_tokens": 7, "output_tokens": 1}}
    yield {"type": "message_start", "message": whole | opening}
    streamed = {
        "thinking": ("thinking_delta", "thinking", reasoning),
        "text": ("text_delta", "text", answer),
        "tool_use": ("input_json_delta", "partial_json", tool and tool[1]),
    }
    for index, block in enumerate(whole["content"]):
        kind, key, pieces = streamed[block["type"]]
        emptied = {key: ""} if key in block else {}
        yield {"type": "content_block_start", "index": index, "content_block": block | emptied}
        for piece in pieces:
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: piece}}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 11}}
    yield {"type": "message_stop"}
