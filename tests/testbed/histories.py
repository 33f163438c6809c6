"""One step of an agent, as a request in each format."""

import json


def steps(asked, said, tool, arguments, result):
    """The user `asked`; the model `said` something and called the `tool`, which gave the `result` as text."""
    written = json.dumps(arguments)
    user = {"role": "user", "content": asked}
    call = {"id": "c1", "type": "function", "function": {"name": tool, "arguments": written}}
    use = {"type": "tool_use", "id": "c1", "name": tool, "input": arguments}
    return {
        "chat": {
            "model": "m",
            "messages": [
                user,
                {"role": "assistant", "content": said, "tool_calls": [call]},
                {"role": "tool", "tool_call_id": "c1", "content": result},
            ],
        },
        "chat, with functions": {
            "model": "m",
            "messages": [
                user,
                {"role": "assistant", "content": said, "function_call": call["function"]},
                {"role": "function", "name": tool, "content": [{"type": "text", "text": result}]},
            ],
        },
        "ollama": {
            "model": "m",
            "messages": [
                user,
                {
                    "role": "assistant",
                    "content": said,
                    "tool_calls": [{"function": {"name": tool, "arguments": arguments}}],
                },
                {"role": "tool", "tool_name": tool, "content": result},
            ],
        },
        "responses": {
            "model": "m",
            "input": [
                user,
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": said}]},
                {"type": "function_call", "call_id": "c1", "name": tool, "arguments": written},
                {"type": "function_call_output", "call_id": "c1", "output": result},
            ],
        },
        "anthropic": {
            "model": "m",
            "messages": [
                user,
                {"role": "assistant", "content": [{"type": "text", "text": said}, use]},
                {
                    "role": "user",
                    "content": [
                        {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": result}]}
                    ],
                },
            ],
        },
        "gemini": {
            "contents": [
                {"role": "user", "parts": [{"text": asked}]},
                {"role": "model", "parts": [{"text": said}, {"functionCall": {"name": tool, "args": arguments}}]},
                {"role": "user", "parts": [{"functionResponse": {"name": tool, "response": {"output": result}}}]},
            ]
        },
        "bedrock": {
            "messages": [
                {"role": "user", "content": [{"text": asked}]},
                {
                    "role": "assistant",
                    "content": [{"text": said}, {"toolUse": {"toolUseId": "c1", "name": tool, "input": arguments}}],
                },
                {"role": "user", "content": [{"toolResult": {"toolUseId": "c1", "content": [{"text": result}]}}]},
            ]
        },
    }


FORMATS = list(steps("", "", "", {}, ""))
