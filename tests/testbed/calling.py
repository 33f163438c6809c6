"""A turn that calls several tools, in each format that has calls, and what each maker's SDK makes of it.

A call is a name and its arguments as a dict. `body` and `frames` build the provider's side, after signed reasoning
where the format has that. `ask` gives the text and the calls that the client ends up with.
"""

import json

import anthropic
import ollama
import openai
from google import genai

from testbed import bodies, dialects
from testbed.upstream import Answer

HELLO = [{"role": "user", "content": "Hi"}]


def _pieces(text):
    return [text[start : start + 5] for start in range(0, len(text), 5)]


class Calling:
    content_type = "text/event-stream"

    def reply(self, text, calls, *, stream):
        if stream:
            return Answer(self.frames(text, calls), headers={"content-type": self.content_type})
        return Answer(json.dumps(self.body(text, calls)).encode())


class Chat(Calling):
    def _calls(self, calls, turn):
        for number, (name, arguments) in enumerate(calls):
            function = {"name": name, "arguments": json.dumps(arguments)}
            yield {"id": f"call_{turn}{number}", "type": "function", "function": function}

    def body(self, text, calls, turn=""):
        body = bodies.body("chat", text or None)
        if calls:
            body["choices"][0]["message"]["tool_calls"] = list(self._calls(calls, turn))
            body["choices"][0]["finish_reason"] = "tool_calls"
        return body

    def frames(self, text, calls, turn=""):
        deltas = [{"role": "assistant"}, *({"content": piece} for piece in _pieces(text))]
        for index, call in enumerate(self._calls(calls, turn)):
            deltas.append({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
            for piece in _pieces(call["function"]["arguments"]):
                deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
        entries = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        entries.append({"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"})
        chunk = {"id": "r1", "object": "chat.completion.chunk", "created": 1, "model": bodies.MODEL}
        return [*(bodies.sse(chunk | {"choices": [entry]}) for entry in entries), b"data: [DONE]\n\n"]

    def ask(self, url, stream):
        with openai.OpenAI(base_url=f"{url}/v1", api_key="test", max_retries=0) as client:
            if stream:
                with client.chat.completions.stream(model=bodies.MODEL, messages=HELLO) as events:
                    (choice,) = events.get_final_completion().choices
            else:
                (choice,) = client.chat.completions.create(model=bodies.MODEL, messages=HELLO).choices
        calls = [(one.function.name, json.loads(one.function.arguments)) for one in choice.message.tool_calls or ()]
        assert choice.finish_reason == ("tool_calls" if calls else "stop")
        return choice.message.content or "", calls


class Responses(Calling):
    def __init__(self, summary="Hm."):
        self._summary = summary

    def body(self, text, calls, turn=""):
        body = bodies.body("responses", text, reasoning="Hm.") | {"id": f"resp_{turn}"}
        for item in body["output"]:
            item["id"] = {"reasoning": "rs_", "message": "msg_"}[item["type"]] + turn
        body["output"][0]["encrypted_content"] = "c2lnbmVk"
        if not self._summary:
            body["output"][0]["summary"] = []
        for number, (name, arguments) in enumerate(calls):
            ids = {"id": f"fc_{turn}{number}", "call_id": f"call_{turn}{number}"}
            body["output"].append(ids | {"type": "function_call", "name": name, "arguments": json.dumps(arguments)})
        return body

    def frames(self, text, calls, turn=""):
        body = self.body(text, calls, turn)
        events = [{"type": "created", "response": body | {"status": "in_progress", "output": [], "usage": None}}]
        for index, item in enumerate(body["output"]):
            emptied = {key: type(item[key])() for key in ("content", "arguments") if key in item}
            events.append({"type": "output_item.added", "output_index": index, "item": item | emptied})
            at = {"output_index": index, "item_id": item["id"]}
            if "arguments" in item:
                kind = "function_call_arguments"
                events += [at | {"type": f"{kind}.delta", "delta": piece} for piece in _pieces(item["arguments"])]
                events.append(at | {"type": f"{kind}.done", "name": item["name"], "arguments": item["arguments"]})
            elif "content" in item:
                at |= {"content_index": 0, "logprobs": []}
                events.append(at | {"type": "content_part.added", "part": item["content"][0] | {"text": ""}})
                events += [at | {"type": "output_text.delta", "delta": piece} for piece in _pieces(text)]
                events.append(at | {"type": "output_text.done", "text": text})
            events.append({"type": "output_item.done", "output_index": index, "item": item})
        events.append({"type": "completed", "response": body})
        return [
            bodies.sse(event | {"type": f"response.{event['type']}", "sequence_number": number})
            for number, event in enumerate(events)
        ]

    def ask(self, url, stream):
        with openai.OpenAI(base_url=f"{url}/v1", api_key="test", max_retries=0) as client:
            if stream:
                with client.responses.stream(model=bodies.MODEL, input="Hi") as events:
                    seen, final = list(events), events.get_final_response()
                assert [event.sequence_number for event in seen] == list(range(len(seen)))
                done = [event.item.id for event in seen if event.type == "response.output_item.done"]
                assert done == [item.id for item in final.output]
            else:
                final = client.responses.create(model=bodies.MODEL, input="Hi")
        calls = [(item.name, json.loads(item.arguments)) for item in final.output if item.type == "function_call"]
        return final.output_text, calls


class Messages(Calling):
    def body(self, text, calls, turn=""):
        body = bodies.body("anthropic", text, reasoning="Hm.") | {"stop_reason": "tool_use" if calls else "end_turn"}
        for number, (name, arguments) in enumerate(calls):
            body["content"].append(
                {"type": "tool_use", "id": f"toolu_{turn}{number}", "name": name, "input": arguments}
            )
        return body

    def frames(self, text, calls, turn=""):
        body = self.body(text, calls, turn)
        events = [{"type": "message_start", "message": body | {"content": [], "stop_reason": None}}]
        for index, block in enumerate(body["content"]):
            emptied = {key: type(block[key])() for key in ("text", "input") if key in block}
            deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(block.get("text", ""))]
            if "input" in block:
                deltas = [
                    {"type": "input_json_delta", "partial_json": one} for one in _pieces(json.dumps(block["input"]))
                ]
            events.append({"type": "content_block_start", "index": index, "content_block": block | emptied})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        ending = {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": body["usage"]}
        return list(map(bodies.sse, [*events, ending, {"type": "message_stop"}]))

    def ask(self, url, stream):
        asked = {"model": bodies.MODEL, "max_tokens": 100, "messages": HELLO}
        with anthropic.Anthropic(base_url=url, api_key="test", max_retries=0) as client:
            if stream:
                with client.messages.stream(**asked) as events:
                    final = events.get_final_message()
            else:
                final = client.messages.create(**asked)
        calls = [(block.name, block.input) for block in final.content if block.type == "tool_use"]
        assert final.stop_reason == ("tool_use" if calls else "end_turn")
        assert (final.content[0].thinking, final.content[0].signature) == ("Hm.", "c2lnbmVk")
        return "".join(block.text for block in final.content if block.type == "text"), calls


class Converse(Calling):
    content_type = dialects.Converse.content_type

    def body(self, text, calls):
        body = dialects.Converse().body(text) | {"stopReason": "tool_use"}
        tools = ({"toolUseId": f"t{n}", "name": name, "input": input} for n, (name, input) in enumerate(calls))
        body["output"]["message"]["content"] = [{"text": text}] * bool(text) + [{"toolUse": tool} for tool in tools]
        return body

    def frames(self, text, calls):
        body, events = self.body(text, calls), [("messageStart", {"role": "assistant"})]
        for index, block in enumerate(body["output"]["message"]["content"]):
            at, deltas = {"contentBlockIndex": index}, [{"text": piece} for piece in _pieces(text)]
            if tool := block.get("toolUse"):
                deltas = [{"toolUse": {"input": piece}} for piece in _pieces(json.dumps(tool.pop("input")))]
                events.append(("contentBlockStart", at | {"start": block}))
            events += [*(("contentBlockDelta", at | {"delta": delta}) for delta in deltas), ("contentBlockStop", at)]
        events += [("messageStop", {"stopReason": "tool_use"}), ("metadata", {"usage": body["usage"]})]
        return [dialects.aws_frame(name, payload | {"p": "abc"}) for name, payload in events]

    def ask(self, url, stream):
        client = dialects.bedrock(url)
        asked = {"modelId": "model-1", "messages": [{"role": "user", "content": [{"text": "Hi"}]}]}
        if stream:
            blocks = {}
            for event in client.converse_stream(**asked)["stream"]:
                ((kind, payload),) = event.items()
                if kind == "contentBlockStart":
                    blocks[payload["contentBlockIndex"]] = {"toolUse": payload["start"]["toolUse"] | {"input": ""}}
                elif kind == "contentBlockDelta" and "text" in payload["delta"]:
                    blocks.setdefault(payload["contentBlockIndex"], {"text": ""})["text"] += payload["delta"]["text"]
                elif kind == "contentBlockDelta":
                    blocks[payload["contentBlockIndex"]]["toolUse"]["input"] += payload["delta"]["toolUse"]["input"]
                elif kind == "messageStop":
                    reason = payload["stopReason"]
            assert list(blocks) == list(range(len(blocks)))
            content = list(blocks.values())
        else:
            final = client.converse(**asked)
            content, reason = final["output"]["message"]["content"], final["stopReason"]
        tools = [block["toolUse"] for block in content if "toolUse" in block]
        assert reason == ("tool_use" if tools else "end_turn")
        calls = [(tool["name"], json.loads(tool["input"]) if stream else tool["input"]) for tool in tools]
        return "".join(block.get("text", "") for block in content), calls


class Gemini(Calling):
    def _parts(self, texts, calls):
        made = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in calls]
        made[0]["thoughtSignature"] = "c2lnbmVk"
        return [{"text": text} for text in texts if text] + made

    def _chunk(self, parts, **ending):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **ending}
        return {"candidates": [candidate], "modelVersion": bodies.MODEL}

    def body(self, text, calls):
        return self._chunk(self._parts([text], calls), finishReason="STOP")

    def frames(self, text, calls):
        chunks = [self._chunk([part]) for part in self._parts(_pieces(text), calls)]
        chunks.append(self._chunk([{"text": ""}], finishReason="STOP"))
        return [f"data: {json.dumps(chunk)}\r\n\r\n".encode() for chunk in chunks]

    def ask(self, url, stream):
        with genai.Client(api_key="test", http_options={"base_url": url}) as client:
            chat = client.chats.create(model=bodies.MODEL, config={"automatic_function_calling": {"disable": True}})
            list(chat.send_message_stream("Hi")) if stream else chat.send_message("Hi")
        parts = [part for turn in chat.get_history(curated=True) if turn.role == "model" for part in turn.parts]
        calling = [part for part in parts if part.function_call]
        assert not calling or calling[0].thought_signature
        calls = [(part.function_call.name, part.function_call.args) for part in calling]
        return "".join(part.text or "" for part in parts), calls


class Ollama(Calling):
    content_type = "application/x-ndjson"

    def _line(self, text, calls=(), first=0):
        made = [{"function": {"index": n, "name": name, "arguments": a}} for n, (name, a) in enumerate(calls, first)]
        message = {"role": "assistant", "content": text} | ({"tool_calls": made} if made else {})
        return {"model": bodies.MODEL, "message": message, "done": False}

    def body(self, text, calls):
        return self._line(text, calls) | {"done": True, "done_reason": "stop"}

    def frames(self, text, calls):
        lines = [*map(self._line, _pieces(text)), *(self._line("", [call], n) for n, call in enumerate(calls))]
        return [json.dumps(line).encode() + b"\n" for line in (*lines, self.body("", []))]

    def ask(self, url, stream):
        result = ollama.Client(url).chat(bodies.MODEL, HELLO, stream=stream)
        messages = [line.message for line in (result if stream else [result])]
        calls = [
            (one.function.name, one.function.arguments) for message in messages for one in message.tool_calls or ()
        ]
        return "".join(message.content for message in messages), calls


CALLING = [Chat(), Responses(), Messages(), Converse(), Gemini(), Ollama()]
