"""A short way to write an agent's conversation, as Chat Completions bodies.

A turn is `system`, `user` or `assistant` text, or a `tool` with its `arguments` and `result`.
"""

import json


def _call(id, tool):
    function = {"name": tool["tool"], "arguments": json.dumps(tool.get("arguments", {}))}
    return {"id": id, "type": "function", "function": function}


def request_of(turns):
    messages = []
    for number, turn in enumerate(turns):
        if "tool" in turn:
            result = turn["result"] if isinstance(turn["result"], str) else json.dumps(turn["result"])
            messages.append({"role": "assistant", "content": None, "tool_calls": [_call(f"old{number}", turn)]})
            messages.append({"role": "tool", "tool_call_id": f"old{number}", "content": result})
        else:
            messages += [{"role": role, "content": text} for role, text in turn.items()]
    return {"model": "m", "messages": messages}


def response_of(calls, text=None):
    made = [_call(f"new{number}", tool) for number, tool in enumerate(calls)]
    message = {"role": "assistant", "content": text, "tool_calls": made}
    return {"choices": [{"index": 0, "finish_reason": "tool_calls", "message": message}]}


def expanded(fields):
    """A score request in which `turns` stands for `request`, and `calls` for `response`."""
    fields = dict(fields)
    if turns := fields.pop("turns", None):
        fields["request"] = request_of(turns)
    if calls := fields.pop("calls", None):
        fields["response"] = response_of(calls)
    return fields
