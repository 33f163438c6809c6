"""Units of measure by their names, and what one is worth in another."""

from passmuster.text import words

MONEY, PERCENT = "$", "%"

# Each unit's dimension, its size there, and its other names. Currencies are one unit, as no rate is known.
_UNITS: dict[str, tuple[str, float, str]] = {
    MONEY: (
        "money",
        1,
        "€ £ ¥ ₹ ₽ usd eur gbp chf dollar euro yen rupee dólares dollari zł złote złotych reais"
        " руб рубля рублей доллара долларов евро ريال درهم درهما دولار रुपये रुपए 元 円 美元 欧元"
        " يورو यूरो डॉलर ユーロ ドル",
    ),
    "cent": ("money", 0.01, "pence"),
    PERCENT: ("share", 1, "percent pct prozent procent процента процентов प्रतिशत"),
    "second": ("time", 1, "sec sekunden secondes segundos 秒"),
    "minute": ("time", 60, "min minuten minutos minuti minut minuty минут минуты 分钟 分間 دقيقة دقائق मिनट"),
    "hour": (
        "time",
        3600,
        "h hr stunden heures horas ore uur godzin godziny часа часов 小时 个小时 時間 ساعة ساعات घंटे",
    ),
    "day": (
        "time",
        86_400,
        "tag tage tagen jours días dias giorni dagen dni дня дней 天 日間 日以内 يوم يوما أيام दिन दिनों",
    ),
    "week": (
        "time",
        604_800,
        "wochen semaines semanas settimane weken tygodnie tygodni недели недель 周 週間 أسبوع أسابيع हफ़्ते सप्ताह",
    ),
    "month": (
        "time",
        2_629_800,
        "monate monaten mois meses mesi maanden miesiące miesięcy месяца месяцев 个月 か月 ヶ月 شهر أشهر महीने",
    ),
    "year": ("time", 31_557_600, "yr jahre jahren ans años anos anni jaar lata lat лет 年間 سنة سنوات साल"),
    "mm": ("length", 0.001, "millimeter millimetre"),
    "cm": ("length", 0.01, "centimeter centimetre"),
    "m": ("length", 1, "meter metre"),
    "km": ("length", 1000, "kilometer kilometre км 公里"),
    "inch": ("length", 0.0254, "inches"),
    "foot": ("length", 0.3048, "feet ft"),
    "yard": ("length", 0.9144, "yd"),
    "mile": ("length", 1609.344, "mi mph"),
    "mg": ("mass", 0.001, "milligram"),
    "g": ("mass", 1, "gram"),
    "kg": ("mass", 1000, "kilogram kilo кг 公斤"),
    "tonne": ("mass", 1e6, "ton"),
    "ounce": ("mass", 28.349523, "oz"),
    "pound": ("mass", 453.59237, "lb"),
    "ml": ("volume", 0.001, "milliliter millilitre"),
    "l": ("volume", 1, "liter litre"),
    "gallon": ("volume", 3.785412, "gal"),
    "kb": ("data", 1e3, "kilobyte"),
    "mb": ("data", 1e6, "megabyte"),
    "gb": ("data", 1e9, "gigabyte"),
    "tb": ("data", 1e12, "terabyte"),
    "°c": ("temperature", 1, "celsius c"),
    "°f": ("temperature", 1, "fahrenheit f"),
}
_BY_NAME = {name: unit for unit, (_, _, names) in _UNITS.items() for name in (unit, *names.split())}


def named(word: str) -> str:
    """The unit that a word after a number names, or else the word's stem: the thing that is counted."""
    word = word.lower().replace(" ", "")
    if word >= "\u3040":  # These scripts have no spaces, so the word runs on.
        return next((_BY_NAME[word[:end]] for end in (3, 2, 1) if word[:end] in _BY_NAME), word[0])
    return _BY_NAME.get(word) or (len(word) > 2 and _BY_NAME.get(word.removesuffix("s"))) or words.stem(word)


def is_measure(unit: str) -> bool:
    return unit in _UNITS


def converted(value: float, unit: str, to: str) -> list[float]:
    """What an amount may be in another unit of its dimension. Some units have two sizes in common use."""
    if unit == to or unit not in _UNITS or to not in _UNITS or _UNITS[unit][0] != _UNITS[to][0]:
        return []
    if _UNITS[unit][0] == "temperature":
        return [value * 1.8 + 32 if to == "°f" else (value - 32) / 1.8]
    ratio = _UNITS[unit][1] / _UNITS[to][1]
    if _UNITS[unit][0] == "data":
        return [value * ratio, value * 1024 if ratio > 1 else value / 1024]
    return [value * ratio]
