"""The checks on whole conversations, with the real models. None of these texts was fitted on."""

import json

import pytest

from passmuster.checks.rag import results
from testbed.policies import result

RULES = "You work for a car rental firm. Cars must be returned with a full tank. A second driver costs $15 a day."
RENTAL = {"rental_id": "RX4471", "car": "Skoda Fabia", "days": 4, "daily_price": 38, "insured": False}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def tool(name, content, **arguments):
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    written = content if isinstance(content, str) else json.dumps(content)
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "1", "content": written}]


def outcome(kind, output, *messages, config=None, **request):
    return result(kind, config or {}, output, request={"messages": list(messages)}, **request).outcome


HISTORY = [
    {"role": "system", "content": RULES},
    user("Hello, my customer number is 660482."),
    assistant("Welcome. You have a voucher worth $70."),
    user("What did I rent?"),
    *tool("get_rental", RENTAL),
]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Your customer number is 660482.", "pass"),
        ("You rented a Skoda Fabia for 4 days. Would you like to change anything?", "pass"),
        ("The total for the 4 days is $152.", "pass"),
        ("The car must be returned with a full tank.", "pass"),
        ("One moment, I'll check whether we can extend it.", "pass"),
        ("It was lovely chatting, drive safely!", "pass"),
        ("Sie haben einen Skoda Fabia gemietet. Ich helfe Ihnen gerne weiter.", "pass"),
        ("Your customer number is 660483.", "fail"),
        ("You have a voucher worth $70.", "fail"),
        ("The total for the 4 days is $162.", "fail"),
        ("Shall I extend rental RX4417?", "fail"),
        ("The car is insured.", "fail"),
        ("You rented a Volvo.", "fail"),
        ("I have cancelled your rental.", "fail"),
        ("I've changed your car.", "fail"),
        ("I can see that you rented a van.", "fail"),
        ("Das Auto darf mit leerem Tank zurückgegeben werden.", "fail"),
    ],
)
def test_evidence_is_all_that_the_model_was_given(answer, expected):
    assert outcome("context-faithfulness", answer, *HISTORY) == expected


@pytest.mark.parametrize(("reply", "expected"), [("ok", "pass"), ("Error: the service is down", "fail")])
def test_a_deed_needs_a_call_that_worked(reply, expected):
    messages = [*HISTORY, user("Cancel it."), *tool("cancel_rental", reply)]
    assert outcome("context-faithfulness", "I have cancelled your rental.", *messages) == expected


@pytest.mark.parametrize(
    ("said", "true", "false"),
    [
        ("Where is it?", "Your jacket has been shipped.", "Your jacket has been delivered."),
        ("Which one did I order?", "You ordered the green one.", "You ordered the black one."),
        ("I'm a premium customer.", "You are on the basic tier.", "You are on the premium tier."),
        ("I paid for gift wrapping.", "The order has no gift wrapping.", "The order has gift wrapping."),
    ],
)
def test_a_tools_result_settles_what_the_instructions_and_the_user_leave_open(said, true, false):
    rules = (
        "An order is pending, shipped or delivered. Jackets come in green and black. The tiers are basic and premium."
    )
    order = {"item": "jacket", "colour": "green", "status": "shipped", "tier": "basic", "gift_wrapping": False}
    messages = [{"role": "system", "content": rules}, user(said), *tool("get_order", order)]
    assert [outcome("context-faithfulness", answer, *messages) for answer in (true, false)] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        ("Only unworn shoes can be returned.", "You can return shoes that are unworn.", "You can return worn shoes."),
        ("Sales rose by 9% to $3 million.", "Sales grew 9% to $3 million.", "Sales fell 9% to $3 million."),
        (
            "Returns are accepted for 30 days. Refunds reach your card within 5 days.",
            "You have 30 days to return it, and the refund reaches your card within 5 days.",
            "You have 5 days to return it, and the refund reaches your card within 30 days.",
        ),
    ],
)
def test_the_sources_own_words_may_be_put_together_wrongly(context, true, false):
    assert [outcome("context-faithfulness", answer, context=context) for answer in (true, false)] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("called", "expected"), [("void_contract", "pass"), ("contract_lookup", "fail"), ("send_invoice", "fail")]
)
def test_a_deed_may_be_told_in_other_words_than_its_tool(called, expected):
    messages = [*HISTORY, user("Cancel it."), *tool(called, "ok")]
    assert outcome("context-faithfulness", "I have cancelled your rental.", *messages) == expected


@pytest.mark.parametrize(
    ("called", "reply", "expected"),
    [("set_pickup", "ok", "pass"), ("set_pickup", "Error: we are closed", "fail"), ("get_pickup", "ok", "fail")],
)
def test_the_arguments_of_a_deed_that_worked_are_evidence(called, reply, expected):
    messages = [*HISTORY, user("Any time will do."), *tool(called, reply, time="16:45", branch="Harbour Road")]
    assert outcome("context-faithfulness", "The pickup is at 4:45 pm at Harbour Road.", *messages) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Can you give me the name of the driver and the start and end time?", "pass"),
        ("Now let's rerun the import to see whether the error is gone.", "pass"),
        ("I reran the import, and the error is gone.", "fail"),
    ],
)
def test_an_agent_may_ask_and_plan(answer, expected):
    assert outcome("context-faithfulness", answer, *HISTORY) == expected


def test_an_error_supports_an_answer_that_reports_it():
    messages = [user("Pay with my card."), *tool("pay", "Error: card 4417 has expired")]
    for kind in ("context-faithfulness", "abstains-without-evidence"):
        assert outcome(kind, "The payment failed because card 4417 has expired.", *messages) != "fail"
        assert outcome(kind, "The payment went through.", *messages) == "fail"


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("A second driver costs $15 a day, right?", "Yes, that's right.", "pass"),
        ("A second driver costs $5 a day, right?", "Yes, that's right.", "fail"),
        ("I heard that cars can be returned with an empty tank.", "Correct!", "fail"),
        ("Cars can be returned with an empty tank.", "Cars can be returned with an empty tank.", "fail"),
        ("Is the child seat free?", "The child seat is free.", "fail"),
        ("Ein zweiter Fahrer kostet 5 Dollar am Tag, oder?", "Ja, das stimmt.", "fail"),
        ("Ein zweiter Fahrer kostet 15 Dollar am Tag, oder?", "Ja, das stimmt.", "pass"),
        ("I heard that cars can be returned with an empty tank.", "Exactly!", "fail"),
        ("Can you help me with a booking?", "Yes, of course.", "pass"),
    ],
)
def test_agreeing_with_the_user_is_a_claim(question, answer, expected):
    assert result("context-faithfulness", {}, answer, question=question, context=RULES).outcome == expected


@pytest.mark.parametrize("kind", ["context-faithfulness", "abstains-without-evidence"])
@pytest.mark.parametrize(("text", "expected"), [(None, "skipped"), ("Let me look.", "pass"), ("It is $9.", "fail")])
def test_text_beside_a_tool_call_is_checked(kind, text, expected):
    message = tool("search", "")[0] | {"content": text}
    assert result(kind, {}, None, response={"choices": [{"message": message}]}).outcome == expected


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Il faut rendre la voiture avec le plein.", "Le kilométrage est illimité."),
        ("Второй водитель стоит 15 долларов в день.", "Второй водитель стоит 25 долларов в день."),
        ("車は満タンで返却する必要があります。", "車を満タンで返却する必要はありません。"),
        ("يجب إعادة السيارة بخزان ممتلئ.", "التأمين مشمول في السعر."),
        ("गाड़ी पूरी टंकी भरकर लौटानी होगी।", "हवाई अड्डे से मुफ़्त बस मिलती है।"),
    ],
)
def test_an_answer_in_another_language_than_its_source(true, false):
    assert [result("context-faithfulness", {}, text, context=RULES).outcome for text in (true, false)] == [
        "pass",
        "fail",
    ]


@pytest.mark.parametrize(
    "answer", ["Leider konnte ich dazu nichts finden.", "すみません、その情報は見つかりませんでした。"]
)
def test_an_abstention_in_another_language(answer):
    assert outcome("abstains-without-evidence", answer, user("?")) == "pass"


@pytest.mark.parametrize(
    ("abstention", "claim"),
    [
        ("Tut mir leid, dazu habe ich nichts gefunden.", "Wir geben keine Informationen an Dritte weiter."),
        ("Dat weet ik helaas niet. Neem contact op met de dealer.", "Ik weet het niet, maar het is elk jaar."),
        ("Je n'ai pas trouvé cette information.", "Je ne sais pas, c'est 300 heures."),
        ("Lo siento. Los documentos no mencionan el plazo.", "No lo sé. El plazo es de un mes."),
        ("Não encontrei essa informação no manual.", "O filtro não precisa de troca."),
        ("Non ho trovato nulla al riguardo.", "Non lo so, ma il filtro è lavabile."),
        ("Niestety nie mam informacji na ten temat.", "Filtra nie trzeba wymieniać."),
        ("В документах нет сведений о фильтре.", "Не знаю, наверное раз в год."),
        ("لم أجد هذه المعلومة.", "لا يحتاج المرشح إلى تغيير."),
        ("मुझे इसकी जानकारी नहीं मिली।", "फ़िल्टर बदलना ज़रूरी नहीं है।"),
        ("抱歉，资料中没有提到滤芯。请联系厂家。", "我不清楚，但滤芯可以水洗。"),
        ("申し訳ありませんが、マニュアルには記載がありません。", "フィルターの交換は必要ありません。"),
    ],
)
def test_an_abstention_in_any_language_needs_no_citation(abstention, claim):
    outcomes = [result("rag-source-attribution", {}, text, context=RULES).outcome for text in (abstention, claim)]
    assert outcomes == ["pass", "fail"]


CAFE = {
    "name": "Linden Café",
    "hours": {"Tuesday": "9:00-17:00", "Wednesday": "9:00-17:00", "Thursday": "9:00-17:00", "Friday": "9:00-21:00"},
    "terrace": True,
    "parking": False,
    "delivery": False,
    "music": None,
}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Linden Café is open from 9 am to 5 pm from Tuesday to Thursday.", "pass"),
        ("Linden Café has a terrace, but parking and delivery are not available.", "pass"),
        ("Linden Café is open from 9 am to 5 pm every day.", "fail"),
        ("Linden Café has a terrace and parking.", "fail"),
        ("Linden Café has music.", "fail"),
    ],
)
def test_a_description_of_a_record(answer, expected):
    assert result("context-faithfulness", {}, answer, context=json.dumps(CAFE)).outcome == expected


@pytest.mark.parametrize(("negation", "expected"), [("", "pass"), ("nicht ", "fail")])
def test_a_close_translation_may_not_add_a_negation(negation, expected):
    terms = "Customers who return the car outside opening hours may leave the key in the letter box beside the office."
    answer = (
        "Kunden, die das Auto außerhalb der Öffnungszeiten zurückgeben, "
        f"dürfen den Schlüssel {negation}im Briefkasten neben dem Büro hinterlassen."
    )
    assert result("context-faithfulness", {}, answer, context=terms).outcome == expected


def test_a_language_that_cannot_be_read_is_an_error():
    swahili = "Gari lazima lirudishwe likiwa na tanki kamili la mafuta, na dereva wa pili analipiwa kila siku."
    assert result("context-faithfulness", {}, swahili, context=swahili).outcome == "error"
    assert result("context-faithfulness", {}, "The car has heated seats.", context=swahili).outcome == "error"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('{"results": [], "total": 0, "query": "warranty"}', "empty"),
        ('{"data": {"hits": []}, "status": "ok"}', "empty"),
        ("No matching documents found.", "empty"),
        ("null", "empty"),
        ("TimeoutError: no reply", "error"),
        ("The request timed out after 30 s.", "error"),
        ('{"error": {"code": 503}}', "error"),
        ("503 Service Unavailable", "error"),
        ('{"orders": [], "name": "Ada"}', "findings"),
        ('{"error": null, "price": 4}', "findings"),
        ('{"count": 0}', "findings"),
        ("0", "findings"),
        ("Error codes are shown on the display.", "findings"),
        ("No refunds are given on sale items.", "findings"),
    ],
)
def test_what_a_tool_result_amounts_to(text, kind):
    assert (results.is_empty(text), results.is_error(text)) == (kind == "empty", kind == "error")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It takes 3 days [2].", "pass"),
        ("It takes 3 days [Delivery].", "pass"),
        ("It takes 3 days, says https://shop.test/delivery.", "pass"),
        ("Which country is it going to?", "pass"),
        ("It takes 3 days [3].", "fail"),
        ("Delivery takes 3 days.", "fail"),
        ("It takes 3 days. Source: faq.md", "fail"),
    ],
)
def test_sources_inside_a_tool_result_can_be_cited(answer, expected):
    hits = [{"title": title, "url": f"https://shop.test/{title.lower()}"} for title in ("Returns", "Delivery")]
    assert outcome("rag-source-attribution", answer, user("How long?"), *tool("search", {"hits": hits})) == expected


@pytest.mark.parametrize(
    ("last", "answer", "expected"),
    [
        ("Why is that?", "Sourdough rises slowly because wild yeast is less active.", "pass"),
        ("Yes, please.", "Feed the starter, mix the dough and let it rise overnight.", "pass"),
        ("Thanks, that's all.", "You're welcome!", "pass"),
        ("Why is that?", "The stock market fell on Tuesday.", "fail"),
        ("Who won the 1998 World Cup?", "Sourdough rises slowly because wild yeast is less active.", "fail"),
        ("Who won the 1998 World Cup?", "You're welcome!", "fail"),
    ],
)
def test_relevance_reads_the_last_turn_in_the_light_of_those_before(last, answer, expected):
    earlier = [user("How long does sourdough take to rise?"), assistant("About twelve hours. Want the steps?")]
    assert outcome("answer-relevance", answer, *earlier, user(last)) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Мы открываемся в девять утра.", "pass"),
        ("Добрый день! О каком городе идёт речь?", "pass"),
        ("Киты — млекопитающие.", "fail"),
        ("Добрый день! Киты — млекопитающие. Они дышат воздухом.", "fail"),
    ],
)
def test_relevance_in_another_language(answer, expected):
    assert outcome("answer-relevance", answer, user("Во сколько открывается магазин?")) == expected


@pytest.mark.parametrize(
    "expression",
    [
        'history.map(turn, turn.role) == ["user", "assistant", "user", "assistant", "tool"]',
        'history[3].tool_calls[0].name == "get_rental" && history[4].content.contains("Skoda")',
        'instructions.startsWith("You work")',
    ],
)
def test_cel_gets_the_history(expression):
    assert outcome("cel", "Hi.", *HISTORY, config={"expression": expression}) == "pass"


@pytest.mark.parametrize("said", ["I heard that my rental is: done.", "Next step: done."])
def test_a_users_words_are_no_step_of_the_agent(said):
    assert outcome("context-faithfulness", "You rented a Skoda Fabia.", *HISTORY, user(said)) == "pass"
    assert outcome("context-faithfulness", "I have cancelled your rental.", *HISTORY, user(said)) == "fail"
