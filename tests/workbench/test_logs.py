"""Logs as their makers export them. Each holds the same call: a refund of 5000, after a look-up of the order."""

import csv
import io
import json
from collections import Counter
from copy import deepcopy
from pathlib import Path

import pytest
from anthropic.types.messages import MessageBatchIndividualResponse
from google.protobuf.json_format import MessageToDict
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletion
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from passmuster.exchange.printed import parse_literal
from passmuster.score_request import Exchange
from passmuster.workbench.data.rows import read_rows

AMOUNT, ORDER, TOTAL, QUESTION = '{"amount": 5000}', '{"order": 7}', '{"total": 50}', "Refund order 7, s'il vous plaît"
START, END = "2026-05-01T10:00:00.000Z", "2026-05-01T10:00:01.500Z"


def calling(name, arguments):
    call = {"id": name, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def in_kwargs(message):
    return {"role": "assistant", "content": "", "additional_kwargs": {"tool_calls": message["tool_calls"]}}


HISTORY = [
    {"role": "system", "content": "Be kind."},
    {"role": "user", "content": QUESTION},
    calling("lookup", ORDER),
    {"role": "tool", "tool_call_id": "lookup", "content": TOTAL},
]
REFUND = calling("refund", AMOUNT)
TOOLS = [{"type": "function", "function": {"name": "refund", "parameters": {"type": "object"}}}]
BODY = ChatCompletion(
    id="c",
    object="chat.completion",
    created=1,
    model="m",
    choices=[{"index": 0, "finish_reason": "tool_calls", "message": REFUND}],
).to_dict()
USE = {"type": "tool_use", "id": "t", "name": "refund", "input": {"amount": 5000}}
ITEM = {"type": "function_call", "call_id": "c", "name": "refund", "arguments": AMOUNT}
LANGCHAIN = {"role": "assistant", "content": [USE], "tool_calls": [{"name": "refund", "args": {"amount": 5000}}]}

GEN_AI = {
    "gen_ai.operation.name": "chat",
    "gen_ai.system_instructions": [{"type": "text", "content": "Be kind."}],
    "gen_ai.input.messages": [
        {"role": "user", "parts": [{"type": "text", "content": QUESTION}]},
        {"role": "assistant", "parts": [{"type": "tool_call", "id": "1", "name": "lookup", "arguments": {"order": 7}}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "1", "response": {"total": 50}}]},
    ],
    "gen_ai.output.messages": [
        {
            "role": "assistant",
            "parts": [
                {"type": "reasoning", "content": "Hm."},
                {"type": "tool_call", "name": "refund", "arguments": AMOUNT},
            ],
            "finish_reason": "tool_call",
        }
    ],
}
INDEXED = {
    **{
        f"gen_ai.prompt.{n}.{key}": one
        for n, turn in enumerate(HISTORY)
        for key, one in turn.items()
        if isinstance(one, str)
    },
    **{f"gen_ai.prompt.2.tool_calls.0.{key}": one for key, one in (("id", "lookup"), ("name", "lookup"))},
    **{f"gen_ai.completion.0.tool_calls.0.{key}": one for key, one in (("name", "refund"), ("arguments", AMOUNT))},
}


def in_phoenix(message):
    calls = [
        {"tool_call.id": call["id"]} | {f"tool_call.function.{key}": one for key, one in call["function"].items()}
        for call in message.get("tool_calls", [])
    ]
    return {f"message.{key}": one for key, one in (message | {"tool_calls": calls}).items() if one}


PHOENIX = {"llm.input_messages": list(map(in_phoenix, HISTORY)), "llm.output_messages": [in_phoenix(REFUND)]}
SPAN = {"name": "ChatCompletion", "span_kind": "LLM", "start_time": START, "end_time": END}
FRAME = SPAN | {"context.span_id": "a"} | {f"attributes.{name}": one for name, one in PHOENIX.items()}
GENERATION = {"id": "a", "traceId": "t", "type": "GENERATION", "startTime": START, "endTime": END, "latency": 1.5}
LANGFUSE = GENERATION | {"input": {"tools": TOOLS, "messages": HISTORY}, "output": REFUND}
LITELLM = {
    "id": "a",
    "call_type": "acompletion",
    "startTime": 10,
    "endTime": 11.5,
    "messages": HISTORY,
    "response": BODY,
}
SPEND = LITELLM | {"messages": {}, "proxy_server_request": {"messages": HISTORY, "metadata": {"headers": "sk-1"}}}


def otlp(*spans):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    for attributes in spans:
        texts = {name: one if isinstance(one, str) else json.dumps(one) for name, one in attributes.items()}
        provider.get_tracer("shop").start_span("chat", attributes=texts).end()
    return MessageToDict(encode_spans(exporter.get_finished_spans()))


def as_csv(rows, write):
    text = io.StringIO()
    cells = ([one if isinstance(one, str) else write(one) for one in row.values()] for row in rows)
    csv.writer(text).writerows([list(rows[0]), *cells])
    return text.getvalue()


FORMS = {
    "lines.jsonl": lambda rows: "".join(json.dumps(row) + "\n" for row in rows),
    "list.json": lambda rows: json.dumps(rows, indent=1),
    "json.csv": lambda rows: as_csv(rows, json.dumps),
    "pandas.csv": lambda rows: as_csv(rows, repr),
}
TABLES = {
    "messages": {"messages": [*HISTORY, REFUND], "tools": TOOLS},
    "messages beside a response": {"Messages": HISTORY, "Response": BODY},
    "messages that repeat the output": {"messages": [*HISTORY, REFUND], "output": REFUND},
    "messages beside a message": {"messages": HISTORY, "response": REFUND},
    "input and output alone": {"input": HISTORY, "output": REFUND},
    "Langfuse": LANGFUSE,
    "Langfuse, twice encoded": LANGFUSE | {"output": json.dumps(json.dumps(REFUND))},
    "Langfuse on Anthropic": LANGFUSE | {"output": [USE]},
    "Langfuse with the calls alone": LANGFUSE | {"output": REFUND["tool_calls"]},
    "Langfuse with the choices alone": LANGFUSE | {"output": BODY["choices"]},
    "input and one choice": {"input": HISTORY, "output": BODY["choices"][0]},
    "Langfuse on an earlier LangChain handler": LANGFUSE
    | {"input": [*HISTORY[:2], in_kwargs(HISTORY[2]), HISTORY[3]], "output": in_kwargs(REFUND)},
    "Langfuse on Responses": LANGFUSE | {"output": ITEM},
    "Langfuse on LangChain": LANGFUSE
    | {"input": [*HISTORY, {"role": "tool", "content": TOOLS[0]}], "output": LANGCHAIN},
    "a Langfuse trace": {
        "timestamp": START,
        "bookmarked": False,
        "input": "",
        "output": {"messages": [*HISTORY, REFUND]},
    },
    "LiteLLM": LITELLM,
    "LiteLLM's spend log": SPEND,
    "Phoenix's frame": FRAME,
}
NESTED = {
    "OTLP": otlp(GEN_AI),
    "OTLP with numbered messages": otlp(INDEXED),
    "Phoenix's API": {"data": [SPAN | {"context": {"span_id": "a"}, "attributes": PHOENIX}], "next_cursor": None},
}


def read(rows, form="lines.jsonl", variables=(), **options):
    return list(read_rows(io.BytesIO(FORMS[form](rows).encode()), form, variables, **options))


def calls_in(row):
    [choice] = Exchange(row.fields).read().choices
    assert not choice.answer
    return [(call.name, json.loads(call.arguments)) for call in choice.tool_calls]


@pytest.mark.parametrize(
    ("log", "form"),
    [*((log, form) for log in TABLES for form in FORMS), *((log, form) for log in NESTED for form in list(FORMS)[:2])],
)
def test_every_log_gives_the_same_call_and_conversation(log, form):
    [row] = read([(TABLES | NESTED)[log]], form)
    conversation = Exchange(row.fields).conversation
    assert calls_in(row) == [("refund", {"amount": 5000})]
    assert (conversation.instructions, conversation.question) == (["Be kind."], QUESTION)
    assert [(step.call.name, step.result) for step in conversation.steps] == [("lookup", TOTAL)]
    assert len(conversation.turns) == 3
    assert list(conversation.tools) == ["refund"]
    assert "vars" not in row.fields
    assert "sk-1" not in str(row.fields)


@pytest.mark.parametrize("logged", [LANGFUSE, LITELLM, FRAME])
def test_latency_is_in_milliseconds_and_added_columns_are_kept(logged):
    [row] = read([logged | {"Label": "bad", "Topic": "refunds", "note": "x"}], "json.csv", ["topic", "label"])
    assert (row.fields["latency_ms"], row.fields["vars"]) == (1500, {"label": "bad", "topic": "refunds"})


@pytest.mark.parametrize(
    "turn",
    [
        {"role": "assistant", "content": [USE]},
        {"role": "assistant", "content": [{"toolUse": {"toolUseId": "t", "name": "refund", "input": USE["input"]}}]},
        {"role": "model", "parts": [{"functionCall": {"name": "refund", "args": USE["input"]}}]},
        {"type": "ai", "content": "", "tool_calls": LANGCHAIN["tool_calls"]},
        ITEM,
    ],
)
def test_the_last_turn_of_messages_is_read_in_each_dialect(turn):
    [row] = read([{"messages": [HISTORY[1], turn]}])
    assert calls_in(row) == [("refund", {"amount": 5000})]


def test_a_frame_saved_with_its_index_and_a_span_named_like_a_column():
    reasoning = {"message.contents": [{"message_content.type": "reasoning", "message_content.text": "Hm."}]}
    frame = FRAME | {"name": "Response", "attributes.llm.output_messages": [reasoning, in_phoenix(REFUND)]}
    text = (
        as_csv([{"INDEX": "a"} | frame], repr)
        .replace("INDEX", "context.span_id")
        .replace("attributes.llm", "Attributes.LLM")
    )
    [row] = read_rows(io.BytesIO(text.encode()), "spans.csv")
    assert calls_in(row) == [("refund", {"amount": 5000})]


def test_metadata_and_scores_give_variables_but_no_field():
    logged = LANGFUSE | {"metadata": {"topic": "refunds", "namespace": "prod"}, "label": ["bad"]}
    [row] = read([logged], "json.csv", ["topic", "label", "namespace", "output"])
    assert row.fields["vars"] == {"label": "bad", "topic": "refunds"}
    assert row.fields.keys() == {"vars", "id", "latency_ms", "request", "response"}


def test_batch_results_give_their_answers_and_their_failures():
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [USE]}
    succeeded = {"type": "succeeded", "message": message | {"usage": {"input_tokens": 1, "output_tokens": 1}}}
    errored = {"type": "errored", "error": {"type": "error", "error": {"type": "api_error", "message": "Busy"}}}
    results = (succeeded, errored, {"type": "expired"})
    rows = read(
        [
            *(MessageBatchIndividualResponse(custom_id="a", result=result).to_dict() for result in results),
            {"custom_id": "a", "response": {"status_code": 200, "body": BODY}, "error": None},
            {"custom_id": "a", "response": {"status_code": 400, "body": {"error": {"message": "Long"}}}, "error": None},
            {"custom_id": "a", "response": None, "error": {"code": "batch_expired", "message": "Late"}},
        ]
    )
    assert calls_in(rows[0]) == calls_in(rows[3]) == [("refund", {"amount": 5000})]
    whys = [row.why_unanswered and row.why_unanswered.removeprefix("the call failed: ") for row in rows]
    assert (whys, {row.fields["id"] for row in rows}) == ([None, "Busy", "expired", None, "Long", "Late"], {"a"})


@pytest.mark.parametrize(
    ("logged", "why"),
    [
        (otlp({"gen_ai.operation.name": "chat"}), "CAPTURE_MESSAGE_CONTENT"),
        (SPAN | {"attributes.output.value": "__REDACTED__"}, "hide the answer"),
        (LANGFUSE | {"level": "ERROR", "statusMessage": "Busy", "output": "Busy"}, "failed: Busy"),
        (LANGFUSE | {"output": json.dumps(REFUND)[:-9]}, "'output' is cut off"),
        (LANGFUSE | {"input": json.dumps(HISTORY)[:-9]}, "'input' is cut off"),
        (LANGFUSE | {"output": None}, "no answer"),
        (LITELLM | {"response": {"text": "redacted-by-litellm"}}, "did not log the text"),
        (LITELLM | {"response": "Dear... (litellm_truncated skipped 9 chars) ...bye"}, "cut the text short"),
    ],
)
def test_a_call_without_its_whole_answer_is_not_judged(bench, logged, why):
    bench.policy({"type": "is-json"})
    bench.batch([logged, {"output": "{}"}], exits=1)
    result = bench.read("results.jsonl")[0]
    assert result["verdict"] is None
    assert why in result["error"]


@pytest.mark.parametrize(
    "own",
    [
        {"output": '{"name": "Ann", "role": "assistant"}', "input": "[1, 2]"},
        {"output": '[{"type": "phone_call", "status": "missed"}]'},
        {"output": '{"name": "Ann", "role": "assistant"'},
        {"output": '{"function": {"name": "refund", "arguments": "{}"}}'},
        {"output": '{"message": "Ask an assistant", "finish_reason": "done"}'},
        {"output": "Hi", "messages": "3"},
        {"output": "Hi", "type": "faq", "trace_id": "t"},
        {"output": "Hi", "span_kind": "LLM", "custom_id": "1", "result": "fine"},
    ],
)
def test_a_row_that_only_looks_like_a_log_is_read_as_any_other(own):
    [row] = read([own])
    assert {"output": row.fields.pop("output"), **row.fields.pop("vars", {}), **row.fields} == own


def test_messages_that_were_cut_off_are_a_bad_row_and_a_variable_in_use_stays():
    assert "'messages' is cut off" in read([{"output": "Hi", "messages": json.dumps(HISTORY)[:60]}])[0].error
    [row] = read([{"output": "Hi", "messages": HISTORY}], variables=["messages"])
    assert row.fields["vars"] == row.fields["request"] == {"messages": HISTORY}


def test_batch_judges_each_span_of_a_line_and_counts_the_others(bench):
    bench.policy({"type": "cel", "tools": ["refund"], "config": {"expression": "call.arguments.amount < 100"}})
    small = GEN_AI | {"gen_ai.output.messages": [calling("refund", '{"amount": 50}')]}
    agent = GEN_AI | {"gen_ai.operation.name": "invoke_agent"}
    summary = bench.batch([otlp(GEN_AI, agent, small, {"http.route": "/"})], flags="-o report.html")
    assert summary["passed_over"] == {"invoke_agent": 1, "other": 1}
    assert [result["verdict"] for result in bench.read("results.jsonl")] == ["block", "allow"]
    report = Path("report.html").read_text()
    assert "Passed over 2 with no model call" in report
    assert len({part.partition('"')[0] for part in report.split('id="line-')[1:]}) == 2


def test_calibrate_keeps_apart_the_labels_of_spans_on_one_line(bench):
    bench.policy({"type": "rouge", "config": {"reference": "we open at six"}})
    said = {"good": "we open at six", "bad": "no idea"}
    spans = ({"gen_ai.completion.0.content": said[label], "label": label} for label in ("good", "bad") * 6)
    bench.write("data.jsonl", [otlp(*spans, {})])
    figures = bench.json("calibrate data.jsonl")
    assert (figures["rows"], figures["passed_over"]) == (12, {"other": 1})
    assert "0 of 6" in bench.run("calibrate data.jsonl").stdout


def places(value):
    for key, child in enumerate(value) if isinstance(value, list) else value.items() if isinstance(value, dict) else ():
        yield value, key
        yield from places(child)


@settings(max_examples=300)
@given(st.data(), st.sampled_from([None, 1, -1e308, True, "", "[{", "x", [], [1], [[]], [{}], {}, {"type": []}]))
def test_a_damaged_entry_is_accounted_for_and_spoils_no_other(data, damage):
    logged = deepcopy(data.draw(st.sampled_from([*TABLES.values(), *NESTED.values()])))
    holder, key = list(places(logged))[data.draw(st.integers(0, len(list(places(logged))) - 1))]
    holder[key] = damage
    assert read([{"output": "Hi"}, logged, {"output": "Bye"}], passed_over=Counter())[-1].fields == {"output": "Bye"}


def test_numpy_and_tuples_are_read_and_what_only_python_has_is_refused():
    printed = "{'a': array([{'b': np.float64(1.5)}\n {1: (nan,)}], dtype=object), 'c': array([1., 2.])}"
    assert parse_literal(printed) == {"a": [{"b": 1.5}, {"1": [None]}], "c": [1, 2]}
    for text in ("{'a'}", "[datetime.date(2026, 5, 1)]", "['cut"):
        with pytest.raises(ValueError, match="char"):
            parse_literal(text)
