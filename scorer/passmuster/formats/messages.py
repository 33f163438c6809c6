"""Requests that list messages with a role and content. Applications mix their dialects, so one reader takes all."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from passmuster.exchange.conversation import Conversation, Document, ToolChoice, ToolMode, Turn
from passmuster.exchange.jsontext import as_text
from passmuster.exchange.response import ToolCall
from passmuster.formats.fields import kind_of, label, listed, mapping
from passmuster.formats.placed import join_lines

EXTENSION_KEYS = ("passmuster", "verdictan")
TOOL_LISTS = ("additional_tools", "tool_search_output", "mcp_list_tools")
"""The items of Responses that offer tools in the middle of a conversation."""

_MODES: dict[str, ToolMode] = {"none": "none", "required": "required", "any": "required"}


def read_conversation(body: Mapping[str, Any]) -> Conversation:
    """The client wrote the body, so what is malformed in it is passed over."""
    instructions = [_text(body.get("system")), _text(body.get("instructions"))]
    turns: list[Turn] = []
    offers = [body]
    prompt = None if isinstance(body.get("prompt"), dict) else body.get("prompt")
    for entry in listed(body.get("messages") or body.get("input") or prompt):
        message = {"role": "user", "content": entry} if isinstance(entry, str) else mapping(entry)
        if kind_of(message) in TOOL_LISTS:
            offers.append(message)
        elif message.get("role") in ("system", "developer"):
            instructions.append(_text(message.get("content")))
        else:
            turns += _turns(message)
    extension = {key: value for name in EXTENSION_KEYS[::-1] for key, value in mapping(body.get(name)).items()}
    wanted = _formats(body)
    return Conversation(
        instructions=list(filter(None, instructions)),
        turns=turns,
        tools=dict(tools_in(offers)),
        toolsets=frozenset(filter(None, (_toolset(tool) for offer in offers for tool in listed(offer.get("tools"))))),
        has_unlisted_tools=_has_unlisted_tools(body),
        tool_choice=_tool_choice(body.get("tool_choice", body.get("function_call"))),
        wants_json=not wanted.isdisjoint(("json_object", "json_schema")),
        has_schema="json_schema" in wanted,
        given_documents=[_document(entry) for entry in listed(extension.get("context_documents"))],
        extension=extension,
    )


def _turns(message: Mapping[str, Any]) -> Iterator[Turn]:
    role, kind, content = message.get("role"), kind_of(message), message.get("content")
    if role in ("tool", "function"):
        yield _result(content, failed=message.get("is_error") is True)
    elif kind.endswith("_call_output"):
        yield _result(message.get("output"))
    elif kind in ("function_call", "custom_tool_call"):
        yield Turn("assistant", tool_calls=[_call(message)])
    else:
        blocks = listed(content)
        for block in blocks:
            if kind_of(block) == "tool_result":
                yield _result(block.get("content"), failed=block.get("is_error") is True)
        calls = [
            *(
                mapping(call).get("function") or mapping(call).get("custom")
                for call in listed(message.get("tool_calls"))
            ),
            message.get("function_call"),
            *(block for block in blocks if kind_of(block) == "tool_use"),
        ]
        named = [_call(call) for call in map(mapping, calls) if label(call.get("name"))]
        text, documents = _text(content), tuple(filter(_has_content, _attached(content)))
        if role in ("user", "assistant") and (text or named or documents):
            yield Turn(role, text, named or (), documents)


def _call(call: Mapping[str, Any]) -> ToolCall:
    return ToolCall(as_text(call.get("name")), as_text(call.get("arguments", call.get("input"))))


def _text(content: Any) -> str:
    """The text of a message, without its images, files and tool results."""
    texts = (label(part.get("text") if isinstance(part, dict) else part) for part in listed(content))
    return join_lines([text for text in texts if text])


def _document(entry: Any) -> Document:
    if isinstance(entry, dict):
        return Document(as_text(entry.get("content", entry.get("text"))), label(entry.get("source")))
    return Document(as_text(entry))


def _result(content: Any, *, failed: bool = False) -> Turn:
    if isinstance(content, dict) and not kind_of(content):
        content = as_text(content)
    documents = [Document(_text(content)), *_attached(content)]
    return Turn("tool", documents=list(filter(_has_content, documents)), failed=failed)


def _has_content(document: Document) -> bool:
    return bool(document.content.strip())


def _attached(content: Any) -> Iterator[Document]:
    for block in listed(content):
        if kind_of(block) == "search_result":
            yield Document(_text(block.get("content")), label(block.get("source")))
        elif kind_of(block) == "document" and kind_of(source := block.get("source")) in ("text", "content"):
            yield Document(_text(source.get("data") or source.get("content")), label(block.get("title")))


def tools_in(offers: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, Any]]:
    """The name and the argument schema of each tool that these objects list."""
    for offer in offers:
        yield from _tools([*listed(offer.get("tools")), *listed(offer.get("functions"))])


def _tools(tools: list[Any]) -> Iterator[tuple[str, Any]]:
    for tool in map(mapping, tools):
        kind = kind_of(tool)
        if kind == "namespace":
            yield from _tools(listed(tool.get("tools")))
            continue
        declared = mapping(tool.get(kind or "function")) or tool
        # A built-in tool of Responses has no name, and its calls go by its type.
        built_in = "computer" if kind.startswith("computer") else kind
        if name := label(declared.get("name") or built_in):
            yield name, declared.get("parameters", declared.get("input_schema"))


def _toolset(tool: Any) -> str | None:
    name, is_set, _ = kind_of(tool).partition("_toolset")
    return label(mapping(tool).get("server_label")) or (name if is_set else None)


def _has_unlisted_tools(body: Mapping[str, Any]) -> bool:
    """What a tool search found in an earlier turn stays on offer, in a history that the provider keeps."""
    continues = body.get("previous_response_id") or body.get("conversation")
    return bool(continues) and any(kind_of(tool) == "tool_search" for tool in listed(body.get("tools")))


def _tool_choice(choice: Any) -> ToolChoice:
    kind = choice if isinstance(choice, str) else kind_of(choice)
    fields = mapping(mapping(choice).get(kind)) or mapping(choice)
    if kind == "allowed_tools":
        tools = listed(fields.get("tools"))
        # The tools of a set go by their own names, which the request does not give.
        names = None if any(map(_toolset, tools)) else frozenset(name for name, _ in _tools(tools))
        return ToolChoice(_MODES.get(as_text(fields.get("mode")), "auto"), names)
    if name := label((mapping(fields.get("function")) or fields).get("name")):
        return ToolChoice("required", frozenset({name}))
    # Any other type names a built-in tool.
    return ToolChoice(
        _MODES.get(kind) or ("required" if isinstance(choice, dict) and kind not in ("", "auto") else "auto")
    )


def _formats(body: Mapping[str, Any]) -> set[str]:
    """The types of output that the request asks for."""
    formats = (
        body.get("response_format"),
        mapping(body.get("text")).get("format"),
        mapping(body.get("output_config")).get("format"),
        body.get("output_format"),
    )
    wanted = set(map(kind_of, formats))
    if (ollamas := body.get("format")) == "json" or (ollamas and isinstance(ollamas, dict)):
        wanted.add("json_object" if ollamas == "json" else "json_schema")
    return wanted
