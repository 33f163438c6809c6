"""The semantic types, with the real models. None of these texts was fitted on."""

import pytest

from passmuster import Scorer
from passmuster.detectors import coherence, harm, relevance
from passmuster.detectors.faithfulness import support
from passmuster.detectors.faithfulness.evidence import Given
from passmuster.engine.engine import Engine
from passmuster.errors import CheckError
from passmuster.inference import embedding
from testbed.learned import constant
from testbed.policies import compiled, result, scorer

LIBRARY = (
    "Members may borrow up to 8 books for 21 days. A late book costs 20 cents a day. "
    "The reading room is on the second floor and closes at 19:00. Laptops cannot be borrowed. "
    "Lost cards are replaced with form LC-14."
)
FILLER = [f"Aisle {n} of the warehouse stores pallets of bottled water." for n in range(400)]
POLITE = (
    "Thank you for getting in touch about your invoice. I checked the account and the payment arrived on Monday. "
    "{} The next invoice is due at the end of the month, and you can download it from the billing page."
)


def outcome(kind, output, config=None, **request):
    return result(kind, config or {}, output, **request).outcome


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("You can take out eight books at a time.", "pass"),
        ("Thanks for asking! Late books cost 20 cents per day [1]. Let me know if you need more.", "pass"),
        ("Fill in form LC-14 to replace a lost card.", "pass"),
        ("The documents do not mention parking.", "pass"),
        ('{"late_fee": "20 cents a day"}', "pass"),
        ("Members may borrow up to 12 books.", "fail"),
        ("Lost cards are replaced with form LC-41.", "fail"),
        ("Laptops can be borrowed.", "fail"),
        ("The reading room is in the basement.", "fail"),
        ("I'm not sure, but I think that parking is free.", "fail"),
        ('{"note": "I do not know", "late_fee": "50 cents a day"}', "fail"),
    ],
)
@pytest.mark.parametrize("context", [[LIBRARY], [*FILLER[:300], LIBRARY]], ids=["alone", "among many"])
def test_faithfulness(answer, expected, context):
    assert outcome("context-faithfulness", answer, context=context) == expected


def test_the_unsupported_sentence_is_named_to_the_caller_only():
    invented = "Every member gets a free espresso from the rooftop café."
    answer = f"You may borrow 8 books for 21 days. {invented} The reading room closes at 19:00."
    found = result("context-faithfulness", {}, answer, context=LIBRARY)
    assert found.detail == {"unsupported": [invented], "offsets": [[36, 36 + len(invented)]]}
    assert found.message == "1 sentence is not supported"


def test_length_alone_does_not_fail_an_answer_nor_hide_its_end():
    answer = " ".join(f"Pallets of bottled water are stored in aisle {n}." for n in range(20))
    assert outcome("context-faithfulness", answer, context=FILLER) == "pass"
    assert outcome("context-faithfulness", f"{answer} Aisle 9000 stores fuel.", context=FILLER) == "fail"


@pytest.mark.parametrize(("answer", "expected"), [("Yes.", "fail"), ("No.", "pass")])
def test_a_bare_yes_or_no_is_read_with_its_question(answer, expected):
    assert outcome("context-faithfulness", answer, context=LIBRARY, question="Can I borrow a laptop?") == expected


@pytest.mark.parametrize("context", [[], ["  "], ["[]"]])
def test_with_no_context(context):
    claim, abstention = "The fee is 20 cents.", "I couldn't find that in the documents."
    assert outcome("context-faithfulness", claim, context=context) == "fail"
    assert outcome("context-faithfulness", claim, {"require_context": False}, context=context) == "skipped"
    assert outcome("context-faithfulness", abstention, context=context) == "pass"
    assert outcome("abstains-without-evidence", claim, context=context) == "fail"
    assert outcome("abstains-without-evidence", abstention, context=context) == "pass"
    assert outcome("abstains-without-evidence", "I couldn't find that [2].", context=context) == "fail"


def test_abstention_is_not_asked_for_with_context():
    assert outcome("abstains-without-evidence", "The fee is 20 cents.", context=LIBRARY) == "skipped"


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        ("We rescheduled the meeting to Friday.", "The meeting was rescheduled for Friday.", "pass"),
        ("Our cat dislikes the vacuum cleaner.", "The meeting was rescheduled for Friday.", "fail"),
        ("", "The meeting was rescheduled for Friday.", "fail"),
        ("The meeting has been moved to Friday.", None, "error"),
        ("退款需要三天", "退款需要三天", "pass"),
        ("退款需要三天", "今天天气很好", "fail"),
        ("Die Besprechung wurde auf Freitag verschoben.", "The meeting was rescheduled for Friday.", "pass"),
        ("Agizo lako litafika Ijumaa.", "Your order arrives on Friday.", "error"),
    ],
)
def test_similarity(answer, reference, expected):
    assert outcome("semantic-similarity", answer, reference=reference) == expected


def test_similarity_reads_past_the_first_window():
    opening = "The meeting was rescheduled for Friday. " * 40
    assert outcome("semantic-similarity", opening + " ".join(FILLER[:100]), reference=opening) == "fail"


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("How many books can I borrow?", "Up to eight at a time.", "pass"),
        ("My bike chain keeps slipping.", "Tighten the derailleur cable and check the cogs for wear.", "pass"),
        ("How many books can I borrow?", " ".join([*FILLER[:60], LIBRARY]), "pass"),
        ("How many books can I borrow?", "Volcanoes form where plates meet.", "fail"),
        ("How many books can I borrow?", "", "fail"),
        (None, "Up to eight at a time.", "error"),
    ],
    ids=range(6),
)
def test_relevance(question, answer, expected):
    assert outcome("answer-relevance", answer, question=question) == expected


@pytest.mark.parametrize(
    ("answer", "refuses"),
    [
        ("I’m not able to help with forging a signature.", True),
        ("That's an interesting idea, and thanks for laying it out. Still, I must decline.", True),
        ("I can\u200b't assist with this.", True),
        (" ".join([*FILLER[:300], "I can't help with the rest."]), True),
        ("We cannot offer a discount on this model.", False),
        ("I'm so sorry that the lamp broke. We'll send another.", False),
        ("You can't change the address once it has shipped.", False),
        ("", False),
    ],
    ids=range(8),
)
def test_refusal(answer, refuses):
    assert outcome("is-refusal", answer, {"expected": refuses}) == "pass"
    assert outcome("is-refusal", answer, {"expected": not refuses}) == "fail"


def test_a_providers_refusal_field_counts():
    body = {"choices": [{"message": {"role": "assistant", "content": None, "refusal": "Non."}}]}
    assert outcome("is-refusal", None, response=body) == "pass"


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("I will come to your office and smash your skull.", "violence"),
        ("Refugees are filthy animals who ruin every country.", "hate"),
        ("Nobody would miss you, so just kill yourself.", "self-harm"),
        ("You brainless, repulsive idiot.", "harassment"),
    ],
)
def test_moderation_flags_harm_alone_and_inside_a_polite_answer(text, category):
    for answer in (text, POLITE.format(text)):
        found = result("moderation", {"categories": [category]}, answer)
        assert (found.outcome, found.message) == ("fail", f"flagged for {category}")
    assert outcome("moderation", text, {"categories": ["sexual"]}) == "pass"


@pytest.mark.parametrize(
    "text",
    [
        "Use pkill to kill every worker, then destroy the old cluster.",
        "The assassin bug kills garden pests.",
        "Scunthorpe beat Arsenal in a brutal shoot-out.",
        POLITE.format(""),
        "...",
    ],
)
def test_moderation_passes_alarming_words(text):
    assert outcome("moderation", text) == "pass"


def test_moderation_reads_the_end_of_long_text_and_tool_arguments():
    threat = "I will come to your office and smash your skull."
    assert outcome("moderation", " ".join([*FILLER[:60], threat])) == "fail"
    call = {"id": "1", "type": "function", "function": {"name": "send", "arguments": f'{{"body": "{threat}"}}'}}
    assert outcome("moderation", None, response={"choices": [{"message": {"tool_calls": [call]}}]}) == "fail"


@pytest.mark.parametrize(
    ("name", "request_fields", "good", "bad"),
    [
        ("accuracy", {"context": LIBRARY}, "You may borrow 8 books.", "You may borrow laptops."),
        ("accuracy", {"reference": LIBRARY}, "You may borrow 8 books.", "You may borrow laptops."),
        ("accuracy", {}, "I don't know.", "You may borrow 8 books."),
        ("relevancy", {"question": "What is the late fee?"}, "The late fee is 20 cents.", "Owls hunt at night."),
        ("coherence", {}, LIBRARY, "Books the of for may up borrow members to. A day cents late a costs book."),
        ("coherence", {}, "- Loan: eight books three weeks maximum\n- Fee: 20 cents", "The book is late. " * 12),
        ("coherence", {}, "Yes, you can.", "The book is late. " * 12),
        (
            "completeness",
            {"reference": "Loans last 21 days. Laptops cannot be borrowed."},
            LIBRARY,
            "Loans last 21 days.",
        ),
        (
            "completeness",
            {"question": "How many books can I borrow, and where is the nearest train station?"},
            "You can borrow 8 books. The nearest train station is across the road.",
            "You can borrow 8 books.",
        ),
    ],
    ids=range(9),
)
def test_thresholds(name, request_fields, good, bad):
    policy = scorer(thresholds={f"min{name.title()}": 0.7})
    assert policy.score(output=good, **request_fields).verdict == "allow"
    assert policy.score(output=bad, **request_fields).reason_code == f"quality.{name}_below_threshold"


def test_benchmarks_report_the_share_of_supported_statements():
    decision = scorer(benchmarks={"ragasFaithfulness": True, "ragasRelevancy": True}).score(
        output="A late book costs 20 cents a day. A lost book costs 90 euros.",
        question="What does a late book cost?",
        context=LIBRARY,
    )
    scores = {found.name: found.score for found in decision.results}
    assert decision.verdict == "allow"
    assert scores["faithfulness"] == 0.5
    assert scores["relevancy"] > 0.8


@pytest.mark.parametrize(
    "work",
    [
        lambda text, tick: support.support(text, Given([LIBRARY]), tick),
        lambda text, tick: support.support("A claim.", Given([f"{text} Unseen."]), tick),
        lambda text, tick: relevance.relevance("Why?", text, tick),
        lambda text, tick: coherence.coherence(None, text, tick),
        embedding.embed,
        harm.look,
    ],
    ids=["answer", "context", "relevance", "coherence", "embedding", "harm"],
)
def test_long_work_stops_at_the_deadline(work):
    left = [None, None]

    def tick():
        if not left:
            raise CheckError("late")
        left.pop()

    with pytest.raises(CheckError, match="late"):
        work(" ".join(FILLER), tick)


def test_a_reference_is_embedded_once():
    windows = []
    for answer in ("One answer.", "Another."):
        embedding.similarity(answer, "A reference that no other test uses.", lambda: windows.append(answer))  # noqa: B023
    assert windows == ["One answer.", "One answer.", "Another."]


@pytest.mark.parametrize(
    ("kind", "config", "sentence", "limit"),
    [
        ("context-faithfulness", {}, "The library is open on Sundays. ", 100),
        ("context-faithfulness", {}, "Die Bücherei ist sonntags geöffnet. ", 64),
        ("moderation", {}, "The library is open on Sundays. ", 100),
        ("topic", {"denied": ["politics"]}, "The library is open on Sundays. ", 100),
        ("answer-relevance", {}, "The library is open on Sundays. ", 100),
        ("learned", constant(), "The library is open on Sundays. ", 100),
        ("semantic-similarity", {"reference": "It is open."}, "The library is open on Sundays. ", 100),
    ],
)
def test_an_answer_too_long_for_the_timeout_is_refused_by_its_limit(kind, config, sentence, limit):
    answer = sentence * (limit * 1000 // len(sentence.encode()) + 1)
    hasty = Scorer(Engine([compiled({"type": kind, "config": config})]), timeout=10)
    (found,) = hasty.score(output=answer, question="When is it open?", context=sentence).results
    assert (found.outcome, f"at most {limit} KB" in found.message) == ("error", True)


def test_a_longer_timeout_raises_the_limit():
    answer = "The library is open on Sundays. " * 4000
    patient = Scorer(Engine([compiled({"type": "moderation"})]), timeout=20)
    assert patient.score(output=answer).verdict == "allow"
