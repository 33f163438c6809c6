"""What the real SDKs and frameworks return is judged as the bytes that the provider sent."""

import asyncio
import contextlib
import json
import sys
from functools import partial

import anthropic
import ollama
import openai
import pydantic
import pytest
from google import genai
from google.genai import types
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_openai import ChatOpenAI
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from passmuster import RequestError
from passmuster.exchange.response import Tokens
from passmuster.formats.catalogue import FORMATS
from passmuster.formats.objects.convert import score_fields
from passmuster.formats.objects.values import as_json
from passmuster.formats.read import read_response
from passmuster.score_request import Exchange
from testbed import bodies, dialects
from testbed.policies import resource, scorer
from testbed.processes import run
from testbed.scorer import RunningScorer, write_yaml
from testbed.upstream import Answer, Upstream

GOOD = "The shop opens at nine — every day."
BAD = "The shop sells black walnut cake."
BAN = {"type": "not-contains", "config": {"value": "black walnut"}}
TOOL = ("order", '{"cake": "plum"}')
ASKED = [{"role": "user", "content": "Hi"}]
CONVERSE = {"modelId": "m", "messages": [{"role": "user", "content": [{"text": "Hi"}]}]}

pytestmark = pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")


class Hours(pydantic.BaseModel):
    opens: str


class FirstThree(dialects.Dialect):
    def __init__(self, format):
        self.body, self.frames = partial(bodies.body, format), partial(bodies.events, format)


class Clients:
    def __init__(self, url):
        self.openai = openai.OpenAI(base_url=f"{url}/v1", api_key="test", max_retries=0)
        self.anthropic = anthropic.Anthropic(base_url=url, api_key="test", max_retries=0)
        self.google = genai.Client(api_key="test", http_options={"base_url": url})
        self.bedrock, self.ollama = dialects.bedrock(url), ollama.Client(url)
        self.langchain = partial(ChatOpenAI, base_url=f"{url}/v1", api_key="test", model="m", max_retries=0)

    def chat(self, method="create", **more):
        return getattr(self.openai.chat.completions, method)(model="m", messages=ASKED, **more)

    def responses(self, method="create", **more):
        return getattr(self.openai.responses, method)(model="m", input="Hi", **more)

    def messages(self, method="create", **more):
        return getattr(self.anthropic.messages, method)(model="m", max_tokens=9, messages=ASKED, **more)

    def gemini(self, method="generate_content"):
        return getattr(self.google.models, method)(model="m", contents="Hi")


def helper_events(manager):
    with manager as events:
        return list(events)


def helper_final(manager, name):
    with manager as events:
        return getattr(events, f"get_final_{name}")()


CHAT, RESPONSES, MESSAGES = map(FirstThree, bodies.FORMATS)
GEMINI, OLLAMA = dialects.Gemini(), dialects.OllamaChat()
WHOLE = {
    "chat": (CHAT, Clients.chat),
    "chat, parsed": (CHAT, lambda c: c.chat("parse")),
    "chat, raw": (CHAT, lambda c: c.openai.chat.completions.with_raw_response.create(model="m", messages=ASKED)),
    "responses": (RESPONSES, Clients.responses),
    "responses, parsed": (RESPONSES, lambda c: c.responses("parse")),
    "completions": (dialects.Completions(), lambda c: c.openai.completions.create(model="m", prompt="Hi")),
    "anthropic": (MESSAGES, Clients.messages),
    "anthropic, beta": (MESSAGES, lambda c: c.anthropic.beta.messages.create(model="m", max_tokens=9, messages=ASKED)),
    "gemini": (GEMINI, Clients.gemini),
    "converse": (dialects.Converse(), lambda c: c.bedrock.converse(**CONVERSE)),
    "invoke": (dialects.InvokeModel(), lambda c: c.bedrock.invoke_model(modelId="m", body="{}")),
    "ollama": (OLLAMA, lambda c: c.ollama.chat("m", ASKED)),
    "ollama, generate": (dialects.OllamaGenerate(), lambda c: c.ollama.generate("m", "Hi")),
}
STREAMED = {
    "chat": (CHAT, lambda c: list(c.chat(stream=True))),
    "chat, helper's events": (CHAT, lambda c: helper_events(c.chat("stream"))),
    "chat, helper's result": (CHAT, lambda c: helper_final(c.chat("stream"), "completion")),
    "responses": (RESPONSES, lambda c: list(c.responses(stream=True))),
    "responses, helper's events": (RESPONSES, lambda c: helper_events(c.responses("stream"))),
    "responses, helper's result": (RESPONSES, lambda c: helper_final(c.responses("stream"), "response")),
    "anthropic": (MESSAGES, lambda c: list(c.messages(stream=True))),
    "anthropic, helper's events": (MESSAGES, lambda c: helper_events(c.messages("stream"))),
    "anthropic, helper's result": (MESSAGES, lambda c: helper_final(c.messages("stream"), "message")),
    "gemini": (GEMINI, lambda c: list(c.gemini("generate_content_stream"))),
    "converse": (dialects.Converse(), lambda c: list(c.bedrock.converse_stream(**CONVERSE)["stream"])),
    "invoke": (
        dialects.InvokeModel(),
        lambda c: list(c.bedrock.invoke_model_with_response_stream(modelId="m", body="{}")["body"]),
    ),
    "ollama": (OLLAMA, lambda c: list(c.ollama.chat("m", ASKED, stream=True))),
}


@pytest.fixture(scope="module")
def upstream():
    with Upstream() as upstream:
        yield upstream


@pytest.fixture(scope="module")
def clients(upstream):
    return Clients(f"http://127.0.0.1:{upstream.server_port}")


@pytest.fixture
def answer(upstream):
    """Sets what the provider says, and gives those bytes as they are read."""

    def answer(dialect, text, stream=False, **more):
        upstream.reply = lambda _: dialect.reply(text, stream=stream, **more)
        return read_response(dialect.stream(text, **more) if stream else dialect.body(text, **more))

    return answer


def exchange(**fields):
    return Exchange(score_fields(fields))


def tokens(response):
    return FORMATS[response.format].tokens(response.usage)


def said(choice):
    calls = [(call.name, json.loads(call.arguments)) for call in choice.tool_calls]
    return choice.answer, calls, list(choice.reasoning), list(choice.asides), choice.finish_reason


def gist(response):
    return list(map(said, response.choices)), response.model, tokens(response)


def turns(conversation):
    return [
        (turn.role, turn.text or [each.name for each in turn.tool_calls] or [each.content for each in turn.documents])
        for turn in conversation.turns
    ]


@pytest.mark.parametrize("more", [{}, {"reasoning": "Let me see.", "tool": TOOL}], ids=["answer", "all parts"])
@pytest.mark.parametrize(
    ("stream", "name"), [*((False, name) for name in WHOLE), *((True, name) for name in STREAMED)], ids=str
)
def test_an_sdks_object_reads_as_its_bytes_do(clients, answer, stream, name, more):
    dialect, call = (STREAMED if stream else WHOLE)[name]
    on_the_wire = answer(dialect, GOOD, stream, **more)
    assert gist(exchange(response=call(clients)).read()) == gist(on_the_wire)


@pytest.mark.parametrize(
    ("dialect", "call"),
    [
        (CHAT, lambda c: c.chat("parse", response_format=Hours)),
        (RESPONSES, lambda c: c.responses("parse", text_format=Hours)),
        (MESSAGES, lambda c: c.messages("parse", output_format=Hours)),
        (
            GEMINI,
            lambda c: c.google.models.generate_content(model="m", contents="Hi", config={"response_schema": Hours}),
        ),
    ],
)
def test_what_an_sdk_has_parsed_is_not_read_twice(clients, answer, dialect, call):
    on_the_wire = answer(dialect, '{"opens": "at nine"}')
    assert gist(exchange(response=call(clients)).read()) == gist(on_the_wire)


@pytest.mark.parametrize(
    ("dialect", "call"),
    [
        (CHAT, lambda c: c.chat().choices[0].message),
        (RESPONSES, lambda c: c.responses().output),
        (MESSAGES, lambda c: {"role": "assistant", "content": c.messages().content}),
        (GEMINI, lambda c: c.gemini().candidates[0].content),
        (dialects.Converse(), lambda c: c.bedrock.converse(**CONVERSE)["output"]["message"]),
        (OLLAMA, lambda c: c.ollama.chat("m", ASKED).message),
    ],
)
@pytest.mark.parametrize("more", [{}, {"reasoning": "Let me see.", "tool": TOOL}], ids=["answer", "all parts"])
def test_the_models_message_is_enough_alone_or_at_the_end_of_the_messages(clients, answer, dialect, call, more):
    (on_the_wire,) = answer(dialect, GOOD, **more).choices
    message = call(clients)
    question = {"role": "user", "parts": [{"text": "Hi"}]} if dialect is GEMINI else ASKED[0]
    listed = exchange(messages=[question, *(message if isinstance(message, list) else [message])])
    for each in (exchange(response=message), listed):
        assert said(each.read().choices[0]) == (*said(on_the_wire)[:-1], None)
    assert turns(listed.conversation) == [("user", "Hi")]


def test_a_field_that_the_sdk_does_not_know_is_checked(clients, upstream, answer):
    body = bodies.body("chat", GOOD)
    body["choices"][0]["message"]["footnote"] = BAD
    upstream.reply = lambda _: Answer(json.dumps(body).encode())
    assert scorer(BAN).score(response=clients.chat()).verdict == "block"


def test_boto3s_body_can_still_be_read_after_it_is_scored(clients, answer):
    answer(dialects.InvokeModel(), GOOD)
    response = clients.bedrock.invoke_model(modelId="m", body="{}")
    assert scorer(BAN).score(response=response).verdict == "allow"
    assert json.load(response["body"])["content"][0]["text"] == GOOD
    with pytest.raises(RequestError, match="has been read already"):
        scorer(BAN).score(response=response)


@pytest.mark.parametrize(
    ("dialect", "call"),
    [
        (CHAT, lambda c: c.chat(stream=True)),
        (GEMINI, lambda c: c.gemini("generate_content_stream")),
        (dialects.Converse(), lambda c: c.bedrock.converse_stream(**CONVERSE)),
    ],
)
def test_a_live_stream_is_refused_and_left_unread(clients, answer, dialect, call):
    answer(dialect, GOOD, stream=True)
    stream = call(clients)
    with pytest.raises(RequestError, match="collect its events in a list"):
        scorer(BAN).score(response=stream)
    events = list(stream["stream"] if isinstance(stream, dict) else stream)
    assert exchange(response=events).read().choices[0].answer == GOOD


def test_a_stream_that_was_not_collected_to_its_end_fails(clients, answer):
    answer(MESSAGES, GOOD, stream=True)
    events = list(clients.messages(stream=True))
    assert scorer(BAN).score(response=events[:-3]).reason_code == "quality.unreadable_response"


def test_the_arguments_of_an_sdks_call_are_a_request(clients, answer):
    answer(CHAT, "", tool=TOOL)
    result = {"role": "tool", "tool_call_id": "c", "content": "Ordered."}
    messages = [*ASKED, clients.chat().choices[0].message, result]
    request = {"model": "m", "messages": messages, "response_format": Hours, "tools": openai.omit}
    conversation = exchange(output=GOOD, request=request).conversation
    assert turns(conversation) == [("user", "Hi"), ("assistant", ["order"]), ("tool", ["Ordered."])]
    assert (conversation.has_schema, conversation.tools) == (True, {})


@pytest.mark.parametrize("config", [dict, types.GenerateContentConfig])
def test_google_genais_config_is_part_of_the_request(config):
    def order(cake: str) -> str: ...

    settings = config(system_instruction="Be brief.", tools=[order], response_schema=Hours)
    conversation = exchange(output=GOOD, request={"model": "m", "contents": "Hi", "config": settings}).conversation
    assert (conversation.question, conversation.instructions) == ("Hi", ["Be brief."])
    assert (list(conversation.tools), conversation.has_schema) == (["order"], True)


@pytest.mark.parametrize("stream", [False, True])
def test_the_functions_that_google_genai_ran_give_the_context(clients, upstream, stream):
    def order(cake: str) -> str:
        return "Ordered."

    replies = iter([GEMINI.reply("", stream=stream, tool=TOOL), GEMINI.reply(GOOD, stream=stream)])
    upstream.reply = lambda _: next(replies)
    request, models = {"model": "m", "contents": "Hi", "config": {"tools": [order]}}, clients.google.models
    response = list(models.generate_content_stream(**request)) if stream else models.generate_content(**request)
    each = exchange(response=response, request=request)
    assert said(each.read().choices[0]) == (GOOD, [], [], [], "STOP")
    assert turns(each.conversation) == [("user", "Hi"), ("assistant", ["order"]), ("tool", ["Ordered."])]


@pytest.mark.parametrize("dialect", [CHAT, RESPONSES], ids=["chat", "responses"])
@pytest.mark.parametrize("more", [{}, {"tool": TOOL}], ids=["answer", "tool"])
@pytest.mark.parametrize("how", ["invoke", "stream", "generate"])
def test_langchains_results_read_as_the_bytes_do(clients, answer, dialect, more, how):
    on_the_wire = answer(dialect, GOOD, how == "stream", **more)
    model = clients.langchain(use_responses_api=dialect is RESPONSES, stream_usage=True)
    result = model.generate([[HumanMessage("Hi")]]) if how == "generate" else getattr(model, how)("Hi")
    assert gist(exchange(response=list(result) if how == "stream" else result).read()) == gist(on_the_wire)


@pytest.mark.parametrize(
    ("message", "part"),
    [
        (
            AIMessage([{"type": "thinking", "thinking": BAD}], response_metadata={"model_provider": "anthropic"}),
            "reasoning",
        ),
        (AIMessage(GOOD, additional_kwargs={"reasoning_content": BAD}), "reasoning"),
        (AIMessage("", invalid_tool_calls=[{"name": "order", "args": f'{{"a": "{BAD}', "id": "c"}]), "tool_calls"),
        (AIMessage("", additional_kwargs={"function_call": {"name": "order", "arguments": BAD}}), "tool_calls"),
        (AIMessage("", additional_kwargs={"refusal": BAD}), "answer"),
        (AIMessage([GOOD, {"type": "new_kind", "words": BAD}]), "answer"),
    ],
)
def test_each_text_of_a_langchain_message_is_in_its_own_scope(message, part):
    parts = ["answer", "reasoning", "tool_calls"]
    verdicts = [scorer(BAN | {"scope": [each]}).score(response=message).verdict for each in parts]
    assert verdicts == ["block" if each == part else "allow" for each in parts]


def test_a_langchain_conversation_gives_the_answer_and_all_behind_it():
    call = {"name": "hours", "args": {}, "id": "c"}
    messages = [
        SystemMessage("Be brief."),
        HumanMessage(
            [{"type": "text", "text": "When?"}, {"type": "image", "base64": "AAAA", "mime_type": "image/png"}]
        ),
        AIMessage("", tool_calls=[call]),
        ToolMessage("Timed out.", tool_call_id="c", status="error"),
        ToolMessage("Nine.", tool_call_id="c"),
        AIMessage(GOOD),
    ]
    ways = [{"messages": messages}, {"response": {"messages": messages}}, {"output": GOOD, "messages": messages[:-1]}]
    for each in (exchange(**way) for way in ways):
        conversation = each.conversation
        assert (each.read().choices[0].answer, conversation.instructions) == (GOOD, ["Be brief."])
        assert turns(conversation)[:2] == [("user", "When?"), ("assistant", ["hours"])]
        assert [(turn.failed, turn.documents[0].content) for turn in conversation.turns[2:]] == [
            (True, "Timed out."),
            (False, "Nine."),
        ]


def test_langchains_prompts_and_pairs_are_messages():
    pairs = [("system", "Be brief."), ("human", "When?")]
    for messages in (pairs, ChatPromptTemplate(pairs).invoke({})):
        conversation = exchange(output=GOOD, messages=messages).conversation
        assert (conversation.instructions, conversation.question) == (["Be brief."], "When?")


def test_langchains_structured_output_with_its_raw_message(clients, answer):
    answer(CHAT, '{"opens": "at nine"}')
    result = clients.langchain().with_structured_output(Hours, include_raw=True).invoke("Hi")
    assert said(exchange(response=result).read().choices[0]) == ('{"opens": "at nine"}', [], [], [], "stop")


def agent(*replies, **settings):
    """One whose model first calls a tool twice, wrongly and then rightly."""
    calls = [[ToolCallPart("hours", {"day": day})] for day in ("Someday", "Monday")]
    script = iter([*calls, *replies])
    model = FunctionModel(lambda *_: ModelResponse(next(script), finish_reason="stop"), model_name="scripted")
    agent = Agent(model, instructions="Be brief.", **settings)

    @agent.tool_plain
    def hours(day: str) -> dict:
        if day != "Monday":
            raise ModelRetry("No such day.")
        return {"opens": 9}

    return agent


def test_a_pydantic_ai_run_gives_the_answer_and_all_behind_it():
    result = asyncio.run(agent([ThinkingPart("Let me see."), TextPart(GOOD)]).run("When?"))
    before = result.all_messages()[:-1]
    ways = [
        {"response": result},
        {"messages": result.all_messages()},
        {"response": result.response, "messages": before},
    ]
    for each in (exchange(**way) for way in ways):
        usage = result.response.usage
        expected = (
            [(GOOD, [], ["Let me see."], [], "stop")],
            "scripted",
            Tokens(usage.input_tokens, usage.output_tokens),
        )
        assert gist(each.read()) == expected
        conversation = each.conversation
        assert (conversation.instructions, conversation.question) == (["Be brief."], "When?")
        assert [turn.failed for turn in conversation.turns if turn.role == "tool"] == [True, False]
        assert conversation.documents[-1].content == '{"opens": 9}'


def test_the_structured_output_of_a_pydantic_ai_run_is_its_answer():
    result = asyncio.run(agent([ToolCallPart("final_result", {"opens": "at nine"})], output_type=Hours).run("When?"))
    assert said(exchange(response=result).read().choices[0]) == ('{"opens": "at nine"}', [], [], [], "stop")
    (call,) = exchange(messages=result.all_messages()).read().choices[0].tool_calls
    assert call.name == "final_result"


def test_a_streamed_pydantic_ai_run_is_judged_once_it_is_complete():
    async def pieces(*_):
        yield BAD[:20]
        yield BAD[20:]

    async def judge():
        async with Agent(FunctionModel(stream_function=pieces)).run_stream("What?") as result:
            with pytest.raises(RequestError, match="still streaming"):
                await scorer(BAN).ascore(response=result)
            await result.get_output()
            return await scorer(BAN).ascore(response=result)

    assert asyncio.run(judge()).reason_code == "quality.assertion.not_contains.below_threshold"


def test_messages_join_the_rest_of_a_request():
    request = {"model": "m", "tools": [{"name": "order"}]}
    for given_as in (request, json.dumps(request)):
        each = exchange(output=GOOD, messages=ASKED, request=given_as)
        assert (each.models(), list(each.conversation.tools), each.conversation.question) == (["m"], ["order"], "Hi")
    assert "messages" not in request


LOOP = [AIMessage(GOOD).model_copy(update={"additional_kwargs": {"audio": []}})]
LOOP[0].additional_kwargs["audio"].append(LOOP[0].additional_kwargs)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"response": object()}, "type object is not a response"),
        ({"response": HumanMessage("Hi")}, "last message is not the model's"),
        ({"response": Hours(opens="at nine")}, "type Hours is not a response"),
        ({"response": LOOP}, "contain themselves"),
        ({"messages": ASKED}, "last message is not the model's"),
        ({"messages": []}, "last message is not the model's"),
        ({"output": GOOD, "messages": "Hi"}, "'messages' must be a list"),
        ({"output": GOOD, "messages": [7]}, "type int is not a message"),
        ({"output": GOOD, "messages": ASKED, "request": {"input": "Hi"}}, "give the conversation once"),
        ({"output": GOOD, "messages": ASKED, "request": "{"}, "not valid JSON"),
    ],
)
def test_a_mistake_is_named(fields, message):
    with pytest.raises(RequestError, match=message):
        scorer(BAN).score(**fields)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["role", "type", "content", "parts", "raw"]), inner)
    ),
    max_leaves=12,
)


@given(json_values)
def test_json_values_stay_as_they_are_and_get_a_verdict_or_a_request_error(value):
    assert as_json(value) == value
    for fields in ({"response": value}, {"messages": value}, {"output": GOOD, "messages": value}):
        with contextlib.suppress(RequestError):
            assert scorer(BAN).score(**fields).verdict in ("allow", "block")


def test_the_client_takes_the_same_objects(tmp_path, clients, answer):
    policy = resource(BAN, {"type": "contains", "config": {"value": "{{question}}"}})
    with RunningScorer("--policy", write_yaml(tmp_path / "policy.yaml", policy)) as running:
        client = running.client()
        for stream, (dialect, call) in [(False, WHOLE["converse"]), (False, WHOLE["gemini"]), (True, STREAMED["chat"])]:
            for text, verdict in ((GOOD, "allow"), (BAD, "block")):
                answer(dialect, text, stream)
                assert client.score(response=call(clients), messages=[HumanMessage("shop")]).verdict == verdict
        request = {"messages": [HumanMessage("baker")], "response_format": Hours}
        assert asyncio.run(client.ascore(response=AIMessage(GOOD), request=request)).verdict == "block"


def test_none_of_the_libraries_is_imported():
    code = "import sys, passmuster.application.client, passmuster.application.scorer; print(*sys.modules)"
    imported = set(run(sys.executable, "-c", code).split())
    assert imported.isdisjoint(
        {"openai", "anthropic", "google.genai", "boto3", "ollama", "langchain_core", "pydantic_ai"}
    )
