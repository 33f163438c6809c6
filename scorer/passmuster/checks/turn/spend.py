"""`latency` and `cost`."""

import math
from collections.abc import Iterable
from typing import Self

from pydantic import Field, model_validator

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type, skipped
from passmuster.checks.subject import Subject
from passmuster.errors import CheckError
from passmuster.exchange.conversation import Conversation
from passmuster.exchange.jsontext import as_text
from passmuster.exchange.response import Response, Tokens
from passmuster.formats.catalogue import FORMATS

_BYTES_PER_TOKEN = 4


class Latency(Options):
    max_ms: float = Field(gt=0, description="The most milliseconds that pass.")


@assertion_type("latency", Latency, kind="always")
def latency(config: Latency, build: Build) -> Check:
    """The score request's `latency_ms` is within the limit. Without that measurement it is an error."""

    def check(subject: Subject) -> Finding:
        if (taken := subject.exchange.latency_ms) is None:
            raise CheckError("the request has no `latency_ms`")
        return PASS if taken <= config.max_ms else Finding(0.0, f"{taken:,.7g} ms; the limit is {config.max_ms:,.7g}")

    return check


class Cost(Options):
    max_usd: float = Field(ge=0, description="The most US dollars that pass.")
    input_price: float | None = Field(None, ge=0, description="US dollars for a million input tokens.")
    output_price: float | None = Field(None, ge=0, description="US dollars for a million output tokens.")
    cached_input_price: float | None = Field(
        None, ge=0, description="US dollars for a million input tokens read from a cache. By default, `inputPrice`."
    )
    cache_write_price: float | None = Field(
        None, ge=0, description="US dollars for a million input tokens written to a cache. By default, `inputPrice`."
    )

    @model_validator(mode="after")
    def _both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("set both `inputPrice` and `outputPrice`, or neither")
        if self.input_price is None and (self.cached_input_price, self.cache_write_price) != (None, None):
            raise ValueError("the prices of cached tokens need `inputPrice` and `outputPrice` beside them")
        return self

    def of(self, tokens: Tokens) -> float:
        if self.input_price is None or self.output_price is None:
            raise CheckError("the request has no `cost_usd`, and no token prices are set")
        prices = self.input_price, self.output_price, self.cached_input_price, self.cache_write_price
        each = zip(tokens, prices, strict=True)
        return sum(count * (self.input_price if price is None else price) for count, price in each) / 1e6


@assertion_type("cost", Cost, kind="always")
def cost(config: Cost, build: Build) -> Check:
    """The score request's `cost_usd`, or else the response's tokens at the given prices, is within the limit.

    A provider's body with no token counts, such as OpenAI's stream without `include_usage`, is estimated at four bytes
    of text a token. That leaves out pictures and hidden reasoning. A plain `output` without `cost_usd` is an error.
    """

    def check(subject: Subject) -> Finding:
        if (usd := subject.exchange.cost_usd) is not None:
            return within_limit(usd)
        response = subject.response
        if response.format is None:
            if response.stored:
                return skipped("a list of stored responses has no cost")
            raise CheckError("the request has no `cost_usd`, and the response has no token counts")
        if tokens := FORMATS[response.format].tokens(response.usage or {}):
            return within_limit(config.of(tokens))
        usd = config.of(_estimate(subject.exchange.conversation, subject.exchange.question, response))
        message = f"about ${usd:.3g}, estimated for want of token counts; the limit is ${config.max_usd:g}"
        return Finding(within_limit(usd).score, message)

    def within_limit(usd: float) -> Finding:
        return PASS if round(usd, 12) <= config.max_usd else Finding(0.0, f"${usd:g}; the limit is ${config.max_usd:g}")

    return check


def _estimate(asked: Conversation, question: str | None, response: Response) -> Tokens:
    given = [
        *asked.instructions,
        *([turn.text for turn in asked.turns] or [question or ""]),
        *(call.arguments for turn in asked.turns for call in turn.tool_calls),
        *(document.content for turn in asked.turns for document in turn.documents),
        *(name + as_text(schema) for name, schema in asked.tools.items()),
    ]
    written = (
        text
        for choice in response.choices
        for text in (choice.answer, *choice.reasoning, *(call.name + call.arguments for call in choice.tool_calls))
    )
    return Tokens(_tokens_in(given), _tokens_in(written))


def _tokens_in(texts: Iterable[str]) -> int:
    return math.ceil(sum(len(text.encode()) for text in texts) / _BYTES_PER_TOKEN)
