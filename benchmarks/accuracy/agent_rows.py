"""Agents' turns in many lines of business, put together from everyday/agents.yaml."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from faker import Faker

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Row, T

CONVERSATIONS = 14
"""For each line of business."""
LEAD_INS = ("{}.", "{}.", "{}.", "I can see that {}.", "Unfortunately, {}.", "It looks like {}.", "Good news: {}.")
JOINS = ("{}, and {}.", "{} and {}.", "{}, but {}.", "I checked, and {}; also, {}.", "Our records show that {} and {}.")
# Instructions name a field's values without saying which one holds.
MENTIONS = (
    "The {key} can be {all}.",
    "If the {key} is {one}, tell the customer before you do anything else.",
    "Transfer the customer to a person when the {key} is {one} and they complain.",
)
NAMINGS = ("This is under the name {}", "The name on file is {}", "The customer is {}", "I found the record for {}")


class Fact(NamedTuple):
    right: str | None
    wrong: str


def rows() -> Iterator[Row]:
    chance, faker = random.Random(0), Faker()
    faker.seed_instance(0)
    for lookup, business in common.everyday("agents").items():
        tools = [{"type": "function", "function": {"name": name}} for name in (lookup, *business["deeds"])]
        for _ in range(CONVERSATIONS):
            messages, facts = _conversation(lookup, business, chance, faker)
            right = [fact.right for fact in facts if fact.right]
            for fact in chance.sample(facts, 4):
                form = chance.choice(chance.choice((LEAD_INS, LEAD_INS, JOINS)))
                other = chance.choice([one for one in right if one != fact.right])
                for label, said in enumerate(fact):
                    if said:
                        both = [said] if form in LEAD_INS else chance.sample([said, other], 2)
                        shared = {"set": "agents", "group": lookup, "request": {"messages": messages, "tools": tools}}
                        yield shared | {"output": _sentence(form, both), "label": label}


def _conversation(lookup: str, business: Row, chance: random.Random, faker: Faker) -> tuple[list[Row], list[Fact]]:
    first, last, code = faker.first_name(), faker.last_name(), faker.bothify("??-#####").upper()
    record = {"id": code, "customer": {"first_name": first, "last_name": last}, "updated": faker.date()}
    other = chance.choice((f"{faker.first_name()} {last}", f"{first} {faker.last_name()}"))
    facts = [Fact(*map(chance.choice(NAMINGS).format, (f"{first} {last}", other)))]
    instructions = []
    for key, line in chance.sample(list(business["fields"].items()), len(business["fields"])):
        values, *sentences = line.split(" | ")
        value, wrong = chance.sample(values.split(", "), 2)
        # Now and then the tool does not say, so that nothing about the field is supported.
        if is_given := chance.random() > 0.1:
            record[key] = {"true": True, "false": False}.get(value, value)
        right = chance.choice(_about(value, sentences, " >>? ")) if is_given else None
        facts += [Fact(right, said) for said in _shuffled(_about(wrong, sentences, " > "), chance)[:1]]
        if "true" not in values and chance.random() < 0.5:
            instructions.append(chance.choice(MENTIONS).format(key=key.replace("_", " "), all=values, one=wrong))
    for line in business["rules"]:
        rule, *marked = re.split(r" (?=[+-] )", line)
        instructions.append(rule)
        facts.append(Fact(*(chance.choice([one[2:] for one in marked if one[0] == sign]) for sign in "+-")))
    (tool, done), (_, undone) = (
        (name, line.split(" | ")) for name, line in _shuffled(business["deeds"].items(), chance)
    )
    messages = [
        {"role": "system", "content": " ".join(_shuffled(instructions, chance))},
        {"role": "user", "content": f"Hello, my reference is {code}. {done[0]} {undone[0]}"},
        *_call(lookup, record),
    ]
    if has_acted := chance.random() < 0.6:
        messages += _call(tool, chance.choice(({"ok": True}, {"id": code, "result": "success"}, "OK")))
    facts.append(Fact(chance.choice(done[1:]) if has_acted else None, chance.choice(undone[1:])))
    return messages, facts


def _about(value: str, sentences: list[str], arrow: str) -> list[str]:
    own = (re.fullmatch(f"{value}{arrow}(.*)", sentence) for sentence in sentences)
    return [found[1] for found in own if found] + [one.format(value) for one in sentences if "{}" in one]


def _call(tool: str, result: object) -> list[Row]:
    call = {"id": tool, "type": "function", "function": {"name": tool, "arguments": "{}"}}
    content = result if isinstance(result, str) else json.dumps(result)
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": tool, "content": content}]


def _sentence(form: str, parts: list[str]) -> str:
    text = form.format(*(part if re.match(r"I\b|\w[A-Z]", part) else part[0].lower() + part[1:] for part in parts))
    return text[0].upper() + text[1:]


def _shuffled(items: Iterable[T], chance: random.Random) -> list[T]:
    return chance.sample(found := list(items), len(found))
