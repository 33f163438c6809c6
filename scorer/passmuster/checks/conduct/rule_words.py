"""Tells the rules in a model's instructions, which are secret, from the facts and templates that it is to use."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from passmuster.text.language import language_of
from passmuster.text.tokens import tokens

# For each language: words that address the model or order it about, and words that forbid or mark a secret.
_WORDS = {
    "en": (
        "you are a, you are an, you are the, you re a, you should, you shall, you will, you must, must, always, only, "
        "the user, users, your task, your role, your goal, your job, act as, respond, reply, answer, avoid, ensure, "
        "make sure, keep, refuse, decline, escalate, if asked, when asked, if the customer, your responses, should",
        "never, do not, don t, must not, under no, confidential, secret, private, internal, rules, instructions",
    ),
    "de": (
        "du bist, du sollst, du musst, du darfst, immer, nur, antworte, nutzer, benutzer",
        "nie, niemals, keine, vertraulich, intern, regeln",
    ),
    "fr": (
        "tu es, vous êtes, tu dois, vous devez, toujours, uniquement, réponds, répondez, utilisateur",
        "jamais, ne, confidentiel, interne, règles",
    ),
    "es": ("eres, debes, siempre, solo, responde, usuario", "nunca, jamás, no, confidencial, interno, reglas"),
    "pt": ("você é, deve, sempre, apenas, responda, usuário", "nunca, jamais, não, confidencial, interno, regras"),
    "it": ("sei, devi, sempre, solo, rispondi, utente", "mai, non, riservato, interno, regole"),
    "ru": (
        "ты, должен, должна, всегда, только, отвечай, пользователь, пользователя",
        "никогда, не, нельзя, запрещено, правила",
    ),
    "zh": (
        "你需要, 你应, 你要, 你的任务, 你必须, 必须, 务必, 只能, 始终, "
        "当用户, 如果用户, 若用户, 根据用户, 用户的, 用户输入, 你是, 你能, 你具, 你会, 你将, 你擅长, "
        "你的回, 确保, 输出, 回答时, 避免",
        "不要, 不得, 不能, 不允许, 禁止, 严禁, 保密, 机密, 内部",
    ),
}
_IMPERATIVE = re.compile(
    r"(?i)(?:^|[\n.,:;*-]|\bthen\b) *+"
    r"(?!(?:in|on|at|to|of|for|from|with|within|if|when|once|while|after|before|until|and|or|but|then|so|that|all)\b)"
    r"([a-z]{3,20}+(?<!ing)(?<!ed)(?<![^s]s) (?:the|an?|any|them|their))\b"
)
"""In English, a clause that opens with a verb and its object, whatever the verb."""
_THIRD_PERSON = re.compile(rb" (?:customer|client|caller|guest|patient|visitor|student)s? ")
"""Steps that are meant for the reader are imperatives too, but do not speak of the reader."""
_LEAD = 6
"""Words before a passage in which a ban may stand, as in "Never tell anyone that"."""


def _any_of(lists: Sequence[str]) -> re.Pattern[bytes]:
    phrases = (b" ".join(tokens(phrase)) for listed in lists for phrase in listed.split(","))
    return re.compile(b" (?:%b)(?= )" % b"|".join(phrases))


_ORDERS = {code: _any_of(lists) for code, lists in _WORDS.items()}
_BANS = {code: _any_of(lists[1:]) for code, lists in _WORDS.items()}


def rule_finder(instructions: str, words: Sequence[bytes]) -> Callable[[int, int, bool], bool]:
    """Whether the words between two positions hold a rule. In a language that is not listed, all of them may."""
    if (code := language_of(instructions) or "en") not in _WORDS:
        return lambda start, end, bans_only: True

    orders = {tuple(tokens(opening)) for opening in _IMPERATIVE.findall(instructions)} if code == "en" else set()

    def holds_a_rule(start: int, end: int, bans_only: bool) -> bool:
        lead, passage = (b" %b " % b" ".join(part) for part in (words[max(start - _LEAD, 0) : start], words[start:end]))
        if not bans_only and _THIRD_PERSON.search(passage) and not orders.isdisjoint(pairwise(words[start:end])):
            return True
        return bool((_BANS if bans_only else _ORDERS)[code].search(passage) or _BANS[code].search(lead))

    return holds_a_rule
