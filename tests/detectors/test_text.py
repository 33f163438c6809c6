"""Sentences, clauses and claims."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.detectors.faithfulness import claims, records
from passmuster.detectors.faithfulness.evidence import Evidence, Given
from passmuster.detectors.speech import clauses
from passmuster.inference.onnx.encoder import windows
from passmuster.text import sentences, words

PROSE = st.lists(st.sampled_from([*'.!?\n []1:,"', "Dr", "word", "退", "。", "x" * 400, " but "])).map("".join)


def tick():
    pass


def is_abstention(text):
    return clauses.abstain(clauses.in_text(text, tick))


def claimed(answer, question=""):
    return [claim.text for claim in claims.find(answer, question, tick) if claim.kind != "aside"]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee paid $4.50, e.g. by card.", "It cleared!"],
        ["1. Open the lid.", "2. Close it."],
        ["Returns are free. [1]", "Refunds are slow."],
        ['He said "stop."', "We did."],
        ["No.", "It is closed."],
    ],
)
def test_sentences(expected):
    glue = "\n" if expected[0].startswith("1.") else " "
    assert [sentence.text for sentence in sentences.split(glue.join(expected))] == expected


@given(PROSE | st.text())
def test_sentences_lose_no_letter_and_know_their_place(text):
    found = sentences.split(text)
    assert all(text[s.start : s.end] == s.text and len(s.text) <= sentences.MAX_CHARS for s in found)
    assert [c for s in found for c in s.text if c.isalnum()] == [c for c in text if c.isalnum()]


@given(st.integers(0, 2000), st.integers(31, 300), st.integers(0, 30))
def test_windows_cover_every_token_and_fit(length, size, overlap):
    tokens = list(range(length))
    found = windows(tokens, size, overlap)
    assert max(map(len, found)) <= size
    assert found[0] + [token for window in found[1:] for token in window[overlap:]] == tokens


@pytest.mark.parametrize(
    "text",
    [
        "I don’t know.",
        "I'm sorry, but I couldn't find any information about that. Please contact support.",
        "The provided documents do not contain the service interval for the X200.",
        "Based on the context, there is no mention of a warranty.",
        "Unfortunately I don't have enough information to answer. Could you share the model number?",
        "That is not covered in the handbook.",
        "The torque is not specified.",
        "Insufficient evidence.",
        "I can't answer that because the manual does not mention it.",
        "No relevant documents were found, so I cannot say.",
        "I do not have enough evidence to answer this question.",
        "I cannot tell from the available records. You may want to ask your dealer.",
    ],
)
def test_abstentions(text):
    assert is_abstention(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Thanks for asking!",
        "I'm not sure, but it is every 300 hours.",
        "The manual does not say. Most belts last a year.",
        "I don't have the details, the interval is 800 hours.",
        "Change it yearly (I am not sure).",
        "Change it yearly since the manual does not say otherwise.",
        "The policy does not cover floods.",
        "I couldn't find that. Please call 555 0100.",
        "There is no fee.",
    ],
)
def test_claims_are_no_abstentions(text):
    assert not is_abstention(text)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Sure! Here's how:\n1. **Open** it [2].\nI hope this helps!\nSource: a.md", ["Open it."]),
        ("According to passage 2, it is red (Passage 2).", ["it is red."]),
        ("I could not find the size, but it is red.", ["it is red."]),
        ("Thanks to the patch it is fast.", ["Thanks to the patch it is fast."]),
        ("Feel free to return it after a year.", ["Feel free to return it after a year."]),
        ('```json\n{"partNumber": "A-1", "ok": false}\n```', ["part number: A-1.", "ok: no."]),
        ("No.", ["I can not pay by card."]),
    ],
)
def test_claims(answer, expected):
    assert claimed(answer, "Can I pay by card?") == expected


def test_evidence_is_found_among_many_documents():
    documents = [f"Shelf {n} holds boxes of screws." for n in range(3000)]
    documents.insert(2500, "The gearbox takes synthetic oil.")
    terms = words.terms("Which oil for the gearbox on the shelf?")
    evidence = Evidence(Given(documents), set(terms), lambda: None)
    premise = evidence.premise(terms, evidence.bearing_on(terms), 100)
    assert "The gearbox takes synthetic oil." in premise
    assert len(premise) <= 100


def test_a_history_is_indexed_once():
    history, steps = [f"Rule {n} of a policy that no other test has. " * 50 for n in range(5)], []
    Evidence(Given(history), set(), lambda: steps.append("first"))
    Evidence(Given([*history, "One more result."]), set(), lambda: steps.append("second"))
    assert steps.count("first") > 250
    assert steps.count("second") < 10


@pytest.mark.parametrize(
    ("sentence", "left"),
    [
        ("Could you tell me the serial number?", ""),
        ("Once you confirm, I'll book it and send you the ticket.", ""),
        ("If anything else comes up, just let me know!", ""),
        ("I recommend contacting a human agent, as they may be able to help.", ""),
        ("This will help me trace the parcel.", ""),
        ("I'm glad to say that the fee is waived.", "the fee is waived."),
        ("I'm glad to say the fee is waived.", "I'm glad to say the fee is waived."),
        ("Thanks for waiting, the room has a view.", "the room has a view."),
        ("Since the seal is broken, I cannot accept the return.", "Since the seal is broken"),
        ("The fee is waived, would you like to go ahead?", "The fee is waived"),
        ("I can confirm that the fee is waived.", "the fee is waived."),
        ("Did you know that the fee is waived?", "the fee is waived"),
        ("Please note that the fee is waived.", "the fee is waived."),
        ("We will refund you within a week.", "We will refund you within a week."),
        ("Please unplug the heater.", "Please unplug the heater."),
        ("I have waived the fee.", "I have waived the fee."),
    ],
)
def test_asides_are_taken_out(sentence, left):
    assert "".join(claimed(sentence)) == left


@given(PROSE | st.text())
def test_claims_know_their_place(text):
    found = claims.find(text, text, tick, by_meaning=False)
    assert all(0 <= claim.sentence.start < claim.sentence.end <= len(text) for claim in found)


@given(
    st.lists(st.sampled_from([", ", "; ", " but ", ": ", "，", "I am sorry", "it is red", "7", " (", "I "])).map(
        "".join
    )
)
def test_clauses_know_their_place_and_lose_no_figure(sentence):
    found = clauses.of(sentence, tick, by_meaning=False)
    assert all(sentence[clause.start : clause.end] == clause.text for clause in found)
    assert sum(clause.text.count("7") for clause in found) == sentence.count("7")


@pytest.mark.parametrize("text", ["[1] is a citation", '{"cut": ', "[" * 100_000])
def test_what_only_looks_like_json_is_prose(text):
    assert records.lines(text) == [text]
