"""One check on plain texts, for a look at its spans."""

import json
from functools import cache

from passmuster.checks.base import PASS, Build
from passmuster.checks.catalogue import TYPES
from passmuster.checks.subject import CompiledInputs, Subject
from passmuster.exchange.response import Choice
from passmuster.score_request import Exchange
from passmuster.text.readings import Text
from passmuster.text.scanner import Scanner


@cache
def _compiled(kind, config):
    declared, scanner = TYPES[kind], Scanner()
    check = declared.build(declared.config.model_validate_json(config), Build(scanner, 1.0))
    scanner.compile()
    return check


def finding_of(kind, config, *texts, **request):
    subject = Subject(Exchange({"output": "", **request}), Choice(""), list(map(Text, texts)), CompiledInputs())
    return _compiled(kind, json.dumps(config))(subject)


def marked(kind, config, text, mark="«{}»", **request):
    """The text with each span put in the mark."""
    found = finding_of(kind, config, text, **request)
    for _, start, end, *_ in reversed(found.spans() if found is not PASS else []):
        text = text[:start] + mark.format(text[start:end]) + text[end:]
    return text
