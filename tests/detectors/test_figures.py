"""Tracing numbers, dates and identifiers to the evidence, which needs no model."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.detectors.faithfulness import cases
from passmuster.detectors.faithfulness.evidence import Given
from passmuster.text import dates, figures, numerals


def invents(evidence, answer, said=()):
    return bool(cases.prepare(answer, Given([evidence], said), lambda: None, by_meaning=False).invented)


@pytest.mark.parametrize(
    ("evidence", "sound", "unsound"),
    [
        ("It costs 1,500.00 euros.", "It costs 1500 euros.", "It costs 500 euros."),
        ("It costs 1,299.50 euros.", "Es kostet 1.299,50 Euro.", "Es kostet 1.229,50 Euro."),
        ("It costs 1299 euros.", "Il coûte 1\u202f299 euros.", "Il coûte 1\u202f399 euros."),
        ("It runs version 4.25.", "It needs version 4.25.", "It needs version 25."),
        ("Loans last twenty-five days.", "Loans last 25 days.", "Loans last 26 days."),
        ("The warranty lasts two years.", "The warranty lasts 24 months.", "The warranty lasts five years."),
        ("We are open until 21:00.", "We close at 9 pm.", "We close at 22:30."),
        ("Use part PF 220.", "Use PF-220.", "Use PF-221."),
        ('{"booking": "7QK2ZD"}', "Shall I cancel 7QK2ZD?", "Shall I cancel 7QK3ZD?"),
        ('{"card": "visa_5520931"}', "Your card ending in 0931 paid.", "Your card ending in 0932 paid."),
        ("It opened on 2024-03-05.", "It opened on March 5th, 2024.", "It opened on August 5th, 2024."),
        ("Sales were 3,240,000 dollars.", "Sales were $3.2 million.", "Sales were $3.6 million."),
        ("Sales were 3,240,000 yen.", "売上は324万円でした。", "売上は342万円でした。"),
        ("The trail is 10 miles long.", "The trail is about 16 km long.", "The trail is about 25 km long."),
        ("Bake at 180 °C.", "Bake at 356 °F.", "Bake at 280 °F."),
        ("A bike costs $640. A lock costs $35.", "Together they cost $675.", "Together they cost $685."),
        ("A bike costs $640. A lock costs $35.", "The bike is $605 more than the lock.", "The lock costs $605."),
        ("A bike costs $640. A lock costs $35.", "A lock is $35.", "A lock costs $640."),
        ("A pass costs $540 a year.", "That is $45 per month.", "That is $48 per month."),
        ("| Room | Price |\n| Single | $70 |\n| Twin | $95 |", "A twin room costs $95.", "A twin room costs $70."),
        ("The talk is from 09:30 to 10:45.", "It lasts 75 minutes.", "It lasts 85 minutes."),
        ("Ada was born in 1815 and died in 1852.", "She was 37 when she died.", "She was 47 when she died."),
        ("Die Frist beträgt vierundzwanzig Tage.", "Die Frist beträgt 24 Tage.", "Die Frist beträgt 42 Tage."),
        ("Le délai est de 45 jours.", "Le délai est de quarante-cinq jours.", "Le délai est de quinze jours."),
        ("La garanzia dura due anni.", "La garanzia dura 24 mesi.", "La garanzia dura 36 mesi."),
        ("Возврат в течение четырнадцати дней.", "Возврат в течение 14 дней.", "Возврат в течение 40 дней."),
        ("Ваш заказ № 48213 готов.", "Заказ №48213 готов.", "Заказ №48231 готов."),
        ("保修期为三十六个月。", "保修期为36个月。", "保修期为24个月。"),
        ("料金は12,800円です。", "料金は1万2800円です。", "料金は1万8200円です。"),
        ("受付は午後3時からです。", "受付は15:00からです。", "受付は16:00からです。"),
        ("De club sluit om 16.30 uur.", "De club sluit om 16:30.", "De club sluit om 18:30."),
        ("تنتهي في ١٥ مارس ٢٠٢٥.", "تنتهي في 15/03/2025.", "تنتهي في 16/03/2025."),
        ("प्लान 10 जनवरी 2025 तक है।", "प्लान 10/01/2025 तक है।", "प्लान 10 जून 2025 तक है।"),
        ("Der Vertrag endet am 03.04.2025.", "Er endet am 3. April 2025.", "Er endet am 3. August 2025."),
        (
            "Downtime 2.5 h. Grease it every 500 hours. It was fixed. Downtime 1 h.",
            "Total downtime was 3.5 hours.",
            "Total downtime was 4.5 hours.",
        ),
        ("A ticket costs $45.", "3 tickets cost $135.", "3 tickets cost $145."),
        (
            "A coat costs $80. Coats are 25% off.",
            "With the discount a coat is $60.",
            "With the discount a coat is $57.",
        ),
        (
            "It was delivered on March 5, 2025. It can be returned within 30 days.",
            "It can be returned until April 4, 2025.",
            "It can be returned until April 14, 2025.",
        ),
        (
            '{"check_in": "2025-06-10", "check_out": "2025-06-27"}',
            "Check-out is 17 days after check-in.",
            "Check-out is 19 days after check-in.",
        ),
    ],
)
def test_figures_are_traced_by_value(evidence, sound, unsound):
    assert not invents(evidence, sound)
    assert invents(evidence, unsound)


def test_a_user_gives_their_own_figures_but_cannot_overrule_a_document():
    policy, said = "Bikes can be rented for 3 hours.", ["My order is 88213.", "I can rent a bike for 8 hours."]
    assert not invents(policy, "Your order is 88213.", said)
    assert not invents(policy, "Bikes can be rented for 3 hours, not 8 hours.", said)
    assert invents(policy, "You can rent a bike for 8 hours.", said)


def test_an_example_in_a_request_is_not_invented():
    assert not invents("Ask for the code.", "Could you give me the code (e.g. AB12CD)?")


def test_many_numbers_do_not_make_every_total_right():
    prices = " ".join(f"Item {n} costs ${100 + n * n % 397}." for n in range(60))
    assert sum(invents(prices, f"The total is ${total}.") for total in range(500, 600)) > 60


@given(st.integers(0, 10**9), st.integers(0, 99), st.sampled_from([",.", ".,", " ,", "'."]))
def test_an_amount_is_read_in_each_local_spelling(whole, cents, marks):
    written = f"{whole:_}".replace("_", marks[0]) + f"{marks[1]}{cents:02}"
    (figure,) = figures.find(f"It is {written} in all.")
    assert float(f"{whole}.{cents:02}") in figure.values


@given(st.integers(0, 20_000), st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%B %d, %Y", "%d %b %Y"]))
def test_a_date_is_read_in_each_form(days, form):
    day = date(1990, 1, 1) + timedelta(days)
    assert day in [found.in_year(0) for found in dates.find(f"Due {day.strftime(form)}.")]


@given(
    st.lists(st.sampled_from([*"0199.,:-/ $%٣²", "9" * 400, "million", "May", "days", "total", "万", "A1"])).map(
        "".join
    )
)
def test_a_text_supports_its_own_figures(text):
    assert not invents(f"It is {text} now", f"It is {text} now")
    invents("The total is $5 after 3 days, on May 2.", f"The total is {text}")


@pytest.mark.parametrize(
    "text", ["Payment is due once it ships.", "Das sei sicher.", "我们一起看一下，十分感谢。", "星期三天气好"]
)
def test_a_word_that_only_looks_like_a_number_is_none(text):
    assert not list(numerals.find(text))


@given(st.integers(1, 9999), st.integers(0, 9999))
def test_han_numerals_are_read_by_place(myriads, rest):
    def spelled(number):
        places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
        return "".join("零一二三四五六七八九"[int(digit)] + power for digit, power in places if digit != "0")

    assert numerals.han_value(f"{spelled(myriads)}万{spelled(rest)}") == 10_000 * myriads + rest
