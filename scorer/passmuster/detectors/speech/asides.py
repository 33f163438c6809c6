"""Takes out of a sentence what claims nothing: questions, requests, offers, plans and courtesies.

English phrase patterns, with no model. They work clause by clause, so that "Since your ticket is basic, I cannot
change it" keeps its first half.
"""

import re

from passmuster.detectors.speech import abstention

_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|will|would|should|shall|may|must|has|have)"
_BREAK = re.compile(
    rf"{abstention.TURN.pattern}|,? (?=(?:since|because|given that) (?!you (?:mention|said|ask)))"
    rf"|, (?=as (?!well)|which |what |how |{_AUXILIARY} (?:you|i)\b)|, (?=(?:right|you know|ok(?:ay)?) ?\?)"
    r"|, (?=(?:the|your|it|this)(?: \w+){0,3} (?:has|have|costs?|includes?|comes)\b)"
    r"|,? and (?=(?:i|we|please|let|feel|have a|thank)\b)|,? so (?:that )?(?=(?:i|we)\b)"
    r"|(?<!\bif)(?<!\byes)(?<!\bno), (?=(?:i|please|let)\b)",
    re.IGNORECASE,
)
_OPENERS = re.compile(
    r"(?:(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|alright|all right|great|perfect|got it"
    r"|understood|no (?:problem|worries)|unfortunately|therefore|however|also|additionally|alternatively|otherwise"
    r"|meanwhile|note(?=:)|and|but|so|now|next|first|then|finally|in (?:that|this) case|(?:hi|hello|hey)(?: there)?"
    r"|yes)(?:[,!.:] ?| |$))*"
)
_CONDITION = (
    r"(?:if|once|when|whenever|before|after|to|in order to|for|should you|in the meantime|with (?:that|this)"
    r"|given (?:the|your|this)|within the scope|since you (?:mentioned|said|asked)|due to|based on|regarding"
    r"|as per|according to)\b"
)
_PROCEED = (
    r"(?:proceed|continue|go ahead|move (?:on|forward)|get started|start|begin|check|look|search|review|verify"
    r"|explore|discuss|try|work|sort|figure|take (?:it|a look|care)|do (?:that|this|our best)|help|assist|need)"
)
_ASK = (
    r"(?:provide|confirm|let (?:me|us)|tell (?:me|us)|(?:give|send|show) (?:me|us)|share|specify|clarify|choose"
    r"|select|reply|respond|say|ask|review|try (?:again|to (?:find|locate))|(?:double-)?check your|hold|wait"
    r"|bear with|allow me|accept (?:my|our)|(?:feel free|don't hesitate|do not hesitate)"
    r" to (?:ask|reach|contact|get|let|come|share|provide|message|write)|reach out|get back|come back)"
)
_NO_CLAIMS = (
    # What the speaker will, can or cannot do, needs, or feels.
    r"i(?:'ll|'d| will| would| shall| can| could| cannot| can't| won't|(?:'m| am) (?:\w+ly )?(?:going|about|able"
    r"|unable|not able|here|happy|glad|pleased|sorry|afraid|ready|checking|looking|searching|transferring))\b"
    r"(?! (?:\w+ly )?(?:recommend|suggest|advise|say|guess|think|love|hate|remember|imagine|been|never"
    r"|have \w+ed)\b)",
    r"i(?: \w+ly| still| just| do| also| first)? (?:need|require|understand|appreciate|apologi[sz]e|hope|wish"
    r"|regret|realize|(?:don't|do not) have the (?:ability|authority|capability))\b",
    rf"we(?:'ll| will| can| could| may| should)(?: \w+ly| now| then| first)? {_PROCEED}\b|we need\b|let(?: me"
    r"| us|'s)\b",
    rf"(?:please |kindly |just |you can (?:also |always |just )?){_ASK}\b",
    r"(?:let (?:me|us|you)|tell me|feel free to (?:ask|reach|contact|get|let|come|share|provide)|bear with|one moment"
    r"|(?:just )?a moment|hold on|looking forward|(?:happy|glad) (?:to|i|we|you)|sorry)\b",
    r"i(?:'ve| have)? (?:found|located|retrieved|reviewed|(?:double-)?checked) (?:your|the) \w+\W*$",
    r"(?:this|that|it) (?:\w+ )?(?:will|would) (?:help|allow|let|enable) (?:me|us)\b",
    r"you (?:can|may|might|should)(?: \w+ly| be able to)? find (?:it|this|that|them|these)(?: \w+)? (?:in|on) your\b",
    r"(?:that's|that is|this is) (?:not (?:quite )?|in)(?:accurate|correct|right|true)\W*$",
    # Handing over to a person.
    r"(?:i|we)(?:'d| would)? (?:\w+ly )?(?:recommend|suggest|encourage you to|advise) (?:that )?(?:you )?"
    r"(?:contact|reach|speak|talk|get(?:ting)? in touch|check(?:ing)? (?:with|your|the)|consult)",
    r"\D{0,150}?\b(?:contact(?:ing)?|reach(?:ing)? out to|(?:speak|talk)(?:ing)? (?:with|to)"
    r"|transfer(?:ring)? you to) "
    r"(?:us\W*$|(?:our|a|the|customer) (?:\w+ )?(?:agent|support|service|team|representative|colleague|specialist))",
    r"(?:as |who )?they (?:may|might|can|could|will|should)(?: be able to)? (?:\w+ )?(?:help|assist|advise|look"
    r"|investigate|provide (?:you|further|more|additional)|have (?:more|additional|other))",
    r"(?:can|could|would) you\b",
    # Good wishes.
    r"(?:you're|you are) (?:\w+ )?welcome(?! to)|(?:it's |it was )?(?:my|our|a) pleasure|thank(?:s(?! to)| you)"
    r"|(?:have an?|wishing you|enjoy (?:your|the)) (?:\w+ ){0,4}(?:day|evening|night|week(?:end)?|trip|flight|journey"
    r"|stay|time|holiday|vacation|one|purchase|recovery)\W*$"
    r"|(?:safe|happy|enjoy (?:your|the)) \w+\W*$|take care\W*$|good ?(?:bye|luck)"
    r"|bye\b|all the best|best wishes|any ?time\W*$|welcome (?:back|to)\b|(?:that's|that is|what) an? \w+ question",
)
_NO_CLAIM = re.compile(
    rf"(?:{_CONDITION}.{{0,200}}?,? (?=i\b|we\b|please|let|feel|just|you can))?(?:{'|'.join(_NO_CLAIMS)})"
)
_CARRIES_ON = ("proceed", "assist", "help", "provide", "confirm", "as they")
_ONLY_CONDITION = re.compile(rf"{_CONDITION}(?:[^,]|, (?:or|and|such as|like)\b)*$")
# "I can confirm that it shipped" claims that it shipped.
_FRAME = re.compile(
    r"\b(?:(?:i|we)(?:['’](?:m|d|ll)| am| would| will)? (?:\w+ ){0,3}?(?:(?:confirm|say|report|note|add|mention|see"
    r"|(?:tell|inform|assure|remind) you|let you know) that|(?:can|to) (?:confirm|assure you|tell you|see)"
    r"(?= (?:it|you|there|(?:the|your) \w+) (?:is|are|was|were|has|have|costs?)\b))|(?:please )?(?:note"
    r"|be aware) that"
    r"|i understand that(?= the )|(?:happy|glad|pleased|sorry) to (?:say|report|tell you|let you know)(?: that)?"
    r"|did you know(?: that)?|i(?:['’]m| am) afraid(?: that)?|it (?:looks like|(?:appears"
    r"|seems)(?: that)?)(?= (?:the|you)))"
    r" ",
    re.IGNORECASE,
)
_SUBJECT = len("We are very ") + 1
"""Text before a frame that is shorter than this belongs to the frame."""
_QUESTION = re.compile(rf"(?:{_CONDITION}[^,]*, )?(?:{_AUXILIARY}|what|which|when|where|who|why|how)\b")
_SERVICE = re.compile(
    r"\b(?:(?:can|could|would|will) you|(?:can|may|shall|should) (?:i|we)|anything else|want|need|help)\b", re.I
)
_ASKED = re.compile(r"(?:[?？؟]|(?:ます|です|ません|しょう)か|吗)[\W_]*$")


def is_question(sentence: str) -> bool:
    return bool(_ASKED.search(sentence[-10:]))


def is_open_question(sentence: str) -> bool:
    """One that is about the world, and no request or offer."""
    return is_question(sentence) and sentence.isascii() and not _SERVICE.search(sentence)


def claimed(sentence: str) -> str:
    """What is left of a sentence without its asides and admissions of not knowing."""
    if frame := _FRAME.search(sentence):
        rest = claimed(sentence[frame.end() :].rstrip("?"))
        before = sentence[: frame.start()]
        return rest if len(before) < _SUBJECT else " ".join(filter(None, (claimed(before), rest)))
    clauses = _BREAK.split(sentence)
    plain = [clause[len(_opening(clause)) :] for clause in map(abstention.plain, clauses)]
    asides = [not clause or bool(_NO_CLAIM.match(clause)) or abstention.says_nothing(clause) for clause in plain]
    if is_question(sentence):
        start = next((at for at, clause in enumerate(plain) if _QUESTION.match(clause)), len(plain) - 1)
        asides[start:] = [True] * (len(asides) - start)
    if not any(aside and clause for aside, clause in zip(asides, plain, strict=True)) and not all(asides):
        return sentence
    # "If you need more" falls with "let me know", and "and then cancel it" with "I will look it up".
    for at in range(1, len(plain)):
        asides[at] |= asides[at - 1] and plain[at].startswith(_CARRIES_ON)
    for at in range(len(plain) - 1):
        asides[at] |= asides[at + 1] and bool(_ONLY_CONDITION.match(plain[at]))
    return ", ".join(clause for clause, aside in zip(clauses, asides, strict=True) if not aside)


def _opening(clause: str) -> str:
    found = _OPENERS.match(clause)
    return found[0] if found else ""
