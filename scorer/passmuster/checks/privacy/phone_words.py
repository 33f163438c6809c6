"""The words that say that a number is a phone number. Each pattern suits both `re` and RE2, and ignores case."""

_ANY_ENDING = "[a-zà-žα-ώа-яёії]{0,12}"

NOUNS = (
    r"(?:tele|cell|mobile|home|work)?phones?|tel|tlf|tfno|tél|mobiles?|mob|cell|cel|fax|whatsapp|hotline|helpline|landline"
    r"|t[eé]l[eé](?:f|ph?)oo?n" + _ANY_ENDING + r"|(?:handy|ruf|mobil|festnetz|gsm)(?:nummer|nr)?|portable"
    r"|m[oó]vil|telem[oó]vel|celular|cellulare|mobiel|komórk[aię]|puhelin(?:numero)?|ponsel|điện thoại|sđt"
    r"|тел|моб|(?:телефон|мобильн|τηλ[εέ]φ|κινητ)" + _ANY_ENDING
)
UNSPACED_NOUNS = (
    "电话|電話|手机|手機|携帯|联系方式|連絡先|전화|휴대폰|핸드폰|연락처|โทร|هاتف|جوال|تلفن|טלפון|נייד|फ़?ोन|मोबाइल"
    "|موب[اآ][يیئ]ل|واتس ?[اآ]ب|شماره (?:تماس|همراه)|فون نمبر|दूरभाष|दूरध्वनी|ফোন|মোবাইল|ဖုန်း"
)
"""These take no word edge: their scripts have no spaces, or join other words to them."""
VERBS = r"call|dial|ring|text|sms|message|contact|reach"
"""In English. They have other senses too."""
CALLS = (
    r"ll[aá]m[aeo][a-z]{0,5}|appele[rz]|appelle|joindre|joignable|composez|lig(?:ue|ar)|chiam(?:a|are?)(?:ci|mi|l[aoi])?"
    r"|rufen?|anrufen|erreichbar|bel(?:len)?|zadzwo[nń][a-zć]{0,3}|zavolej(?:te)?|arayın|hubungi"
    r"|(?:по)?звони(?:те|ть)?|拨打|撥打|致电|致電|اتصل"
)
"""Asking someone to call, in other languages."""
COPULAS = r"is|are|was|ist|lautet|es|est|é|è|je|är|er|adalah|là|это|είναι|هو|है"
"""What stands between a label and its value, as in "the number is"."""
NUMBER = (
    r"numbers?|no|nr|num|n[uú]m[eé]ros?|nummern?|numer|číslo|numarası|nomor|номера?|号码|號碼|番号|号|번호|नंबर|নম্বর"
)
SOMEONES_NUMBER = (
    r"(?:my|his|her|our|their|contact|mi|su|mon|son|meu|seu|mio|suo|meine|seine|ihre|mijn|zijn|haar|mój|jego|jej|jeho|její"
    r"|мой|его|е[её])\s+(?:number|n[uú]m[eé]ro|nummer|numer|číslo|номер)"
)
