"""Every field of the SDKs' response types that can hold text is read, is joined if it is streamed, and can be masked.

A field that a newer SDK adds fails here until it is read, or is named below as one that holds no text.
"""

import json
import re

import ollama
import pytest
from anthropic.types import beta as claude
from anthropic.types.beta.sessions import BetaManagedAgentsEventParams
from google.genai import types as gemini
from openai.types import CompletionChoice, EmbeddingCreateParams, ModerationCreateParams, responses
from openai.types.beta import AgentSessionInputParam
from openai.types.chat import ChatCompletionMessage
from openai.types.chat.chat_completion_chunk import ChoiceDelta

from testbed import bodies
from testbed.dialects import aws_frame
from testbed.guarding import Gateway
from testbed.policies import scorer
from testbed.sdk_types import bedrock_filled, filled

EMAIL = "ann@shop.example.org"
HALVES = "ann@", "shop.example.org"
EVERYWHERE = {"type": "pii", "scope": ["answer", "tool_calls", "reasoning"]}
BLOCKS, MASKS = scorer(EVERYWHERE), scorer(EVERYWHERE | {"action": "redact"})

NO_TEXT = re.compile(
    "|".join(
        rf"(?:^|\.)(?:{ending})$"
        for ending in (
            # Identifiers, labels and ciphertext
            r"id|(?:call|item|tool|tool_use|file|container|approval_request)_id|toolUseId",
            r"type|role|model|mimeType|stop_reason|obfuscation|retrieved_at|signature|fingerprint|encrypted_\w+",
            r"googleMapsWidgetContextToken|redacted_thinking\.data|resumption\.\w+\.token|fallback_credit_token",
            r"recommended_model|stop_sequence|container\.skills\.\w+|^container\..*",
            # Pictures, sound and video
            r"base64\.data|audio\.data|images.*|image_generation_call\.result|response\.audio\.delta\.delta",
            r"response\.image_generation_call\.partial_image\.\w+|fileData\.fileUri|(?:image|video|audio)\.(?:source|error)\.(?!base64).*",
            # What the client offered or sent
            r"(?:additional_tools|tool_search_output|mcp_list_tools|configuration_update)\..*|namespace|server_label|server_name",
            r"toolset_name|caller\..*",
            # Copies of the text, which a mask empties
            r"logprobs\..*|logprobsResult\..*|searchEntryPoint\..*",
        )
    )
)


def chat(message):
    return {"choices": [{"message": message, "finish_reason": "stop"}]}


def chat_stream(*deltas):
    return [*(bodies.sse({"choices": [{"delta": delta}]}) for delta in deltas), b"data: [DONE]\n\n"]


def responses_stream(*events):
    return list(map(bodies.sse, [*events, {"type": "response.completed", "response": {"output": []}}]))


def anthropic_stream(*deltas):
    events = [{"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas]
    return list(map(bodies.sse, [*events, {"type": "message_stop"}]))


def with_paths(value):
    """A piece of a call's arguments is malformed unless it says where it belongs."""
    return json.loads(
        json.dumps(value).replace('"stringValue"', '"jsonPath": "$.to", "willContinue": true, "stringValue"')
    )


def gemini_stream(*parts):
    candidates = [*({"content": {"parts": [with_paths(part)]}} for part in parts), {"finishReason": "STOP"}]
    for unfinished in candidates[:-2]:
        unfinished["content"]["parts"][0].get("functionCall", {})["willContinue"] = True
    return [bodies.sse({"candidates": [candidate]}) for candidate in candidates]


def converse_stream(*deltas):
    frames = [aws_frame("contentBlockDelta", {"contentBlockIndex": 0, "delta": delta}) for delta in deltas]
    return [*frames, aws_frame("messageStop", {"stopReason": "end_turn"})]


def ollama_stream(*messages):
    lines = [*({"message": message, "done": False} for message in messages), {"message": {}, "done": True}]
    return [json.dumps(line).encode() + b"\n" for line in lines]


def of(kind, where=""):
    walk = bedrock_filled if isinstance(kind, str) else filled
    return lambda text: [(path, value) for path, value in walk(kind, text) if re.match(where, path)]


WHOLE = {
    "chat": (of(ChatCompletionMessage), chat),
    "completions": (of(CompletionChoice), lambda choice: {"choices": [{"text": "", **choice}]}),
    "responses": (of(responses.ResponseOutputItem), lambda item: {"object": "response", "output": [item]}),
    "responses-events": (
        of(responses.ResponseStreamEvent, r"response\.(?!\w+\.response\.|output_item)"),
        lambda event: b"".join(responses_stream(event)),
    ),
    "anthropic": (of(claude.BetaMessage, "(?!message.usage)"), lambda message: {"content": [], **message}),
    "gemini": (of(gemini.Candidate), lambda candidate: {"candidates": [with_paths(candidate)]}),
    "converse": (of("ContentBlock"), lambda block: {"output": {"message": {"content": [block]}}}),
    "converse-deltas": (of("ContentBlockDelta"), lambda delta: b"".join(converse_stream(delta))),
    "ollama": (of(ollama.Message), lambda message: {"message": message, "done": True}),
}
# The fields of a delta are pieces that a client joins, but for those left out here, which arrive whole.
STREAMED = {
    "chat": (of(ChoiceDelta), chat_stream),
    "responses": (of(responses.ResponseStreamEvent, r"response\.[\w.]+\.delta\.delta"), responses_stream),
    "anthropic": (of(claude.BetaRawContentBlockDelta, "(?!citations_delta)"), anthropic_stream),
    "gemini": (of(gemini.Part, r"text|audioTranscription\.text|functionCall\.partialArgs\.stringValue"), gemini_stream),
    "converse": (
        of("ContentBlockDelta", r"(?!citation\.(?:title|source$|location)|toolResult\.json)"),
        converse_stream,
    ),
    "ollama": (of(ollama.Message, "(?!tool_)"), ollama_stream),
}


def masking(path):
    """Speech is withheld, as its sound cannot be masked. So is a call whose pieces would no longer fit together."""
    return "block" if path.startswith("audio.") or path.endswith("jsonPath") else "redact"


def with_text(fields):
    found = [(path, value) for path, value in fields if not NO_TEXT.search(path)]
    assert found
    return found


@pytest.mark.parametrize("name", WHOLE)
def test_each_field_is_read_and_masked(name):
    fields, body = WHOLE[name]
    unread, unmasked = [], []
    for path, value in with_text(fields(EMAIL)):
        if BLOCKS.score(response=body(value)).reason_codes != BLOCKS.score(output=EMAIL).reason_codes:
            unread.append(path)
        elif (masked := MASKS.score(response=body(value))).verdict != masking(path) or EMAIL in str(masked.response):
            unmasked.append(path)
    assert not unread, " ".join(unread)
    assert not unmasked, " ".join(unmasked)


@pytest.mark.parametrize("name", STREAMED)
async def test_the_pieces_of_each_streamed_field_are_joined_and_masked(name):
    fields, stream = STREAMED[name]
    blocks, masks, leaks = Gateway(EVERYWHERE), Gateway(EVERYWHERE | {"action": "redact"}), []
    for (path, first), (_, second) in zip(*(with_text(fields(half)) for half in HALVES), strict=True):
        for gateway, verdict in ((blocks, "block"), (masks, masking(path))):
            outcome = await gateway.stream(stream(first, second))
            if outcome.verdict != verdict or any(half.encode() in outcome.delivered for half in HALVES):
                leaks.append((path, outcome.verdict))
    assert leaks == []


# Settings, and what the application or a tool wrote. `scope: [prompt]` is for what the user wrote or attached.
NOT_THE_USERS = re.compile(r"system\.message|_result\.|_id$|\.(?:media_type|url|image_url|file_data)$")
REQUESTS = {
    "anthropic-events": (of(BetaManagedAgentsEventParams), lambda event: {"events": [event]}),
    "openai-events": (of(AgentSessionInputParam), lambda event: {"events": [event]}),
    "openai-embeddings": (of(EmbeddingCreateParams, "input"), dict),
    "openai-moderations": (of(ModerationCreateParams, "input"), dict),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_each_field_of_the_users_in_a_request_for_no_answer_is_masked(name):
    fields, request = REQUESTS[name]
    masks = scorer({"type": "pii", "scope": ["prompt"], "action": "redact"})
    unmasked = [
        path
        for path, value in with_text(fields(EMAIL))
        if not NOT_THE_USERS.search(path)
        and "[EMAIL]" not in str(masks.score(stage="prompt", request=request(value)).request)
    ]
    assert not unmasked, " ".join(unmasked)
