"""What the text in one cell can mean: a gap, a name, a number or a date."""

import re
import unicodedata
from datetime import UTC, datetime
from typing import NamedTuple

GAPS = frozenset(
    ["", "na", "n/a", "n.a.", "n.a", "nan", "null", "?", "-", "--", "—", ".", "\\n", "<na>"]
) | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NUMBER_GAPS = GAPS | {"none", "missing", "unknown", "inf", "-inf"}  # as names, these mean something

CURRENCY = r"[a-z]{0,2}[$€£¥₹]|usd|eur|gbp|chf"
AMOUNT = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<currency>{CURRENCY})? ?(?P<inner_sign>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>e[-+]?\d{1,2})?"
    r"(?P<end>[-)]?) ?(?P<unit>[%$€£¥₹]|°?[^\W\d_]{1,8}(?:/\w{1,3}|[23])?)?\)?"
)
# Before the decimal mark, digits may be grouped in threes, or in twos and then a three as in India.
DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ]\d{{2,3}})*[{group}' ]\d{{3}})([{mark}]\d*)?"
    )
    for mark, group in (".,", ",.")
}

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})\b")
OTHER_DATES = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d|\d{{4}}-\d\d$|\d\d?:\d\d|.*\b{MONTH}[-, ]+\d{{1,4}}(?!\d)"
)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Reading(NamedTuple):
    """A cell's value under each convention that allows it, such as {".": 1.234, ",": 1234}."""

    values: dict[str, float]
    unit: str = ""


def tidy(cell: str) -> str:
    """Without stray or invisible spaces, or the ="007" with which spreadsheets protect text."""
    if not cell.isascii():
        cell = re.sub("[\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFC", cell))
    cell = " ".join(cell.split())
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def folded(cell: str) -> str:
    """Tidy, in small letters, and with plain apostrophes and minus signs."""
    text = unicodedata.normalize("NFKC", tidy(cell))
    return text.casefold().replace("’", "'").replace("−", "-").replace("–", "-")


def key(cell: str) -> str:
    """What all the spellings of one name share. 2.0 and 2 are one class, as are 2,5 and 2.5."""
    text = folded(cell)
    if re.fullmatch(r"-?\d+[.,]\d\d?", text):
        return text.replace(",", ".").rstrip("0").removesuffix(".")
    return text.removesuffix(".")


def as_number(text: str) -> Reading | None:
    """`text`, which is `folded`, read with a decimal point and with a decimal comma."""
    if not (parts := AMOUNT.fullmatch(text.removeprefix("'"))):
        return None
    negative = any(parts[place] not in ("", "+") for place in ("sign", "inner_sign", "end"))
    unit = parts["currency"] or parts["unit"] or ""
    power = int((parts["power"] or "e0")[1:]) - 2 * (unit == "%")
    values = {}
    for mark, pattern in DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            plain = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(mark, ".")
            values[mark] = float(f"{'-' * negative}{plain}e{power}")
    return Reading(values, unit) if values else None


def as_date(text: str) -> Reading | None:
    """`text` in days since 1970, read with the day first and with the month first."""
    orders = {"day": False, "month": False}
    if parts := DAY_AND_MONTH.match(text):
        orders = {"day": True} if int(parts[3]) <= 12 else {}
        if int(parts[1]) <= 12 and not (parts[2] == "." and orders):  # 1.2.2024 is in February
            orders["month"] = False
    elif not OTHER_DATES.match(text):
        return None
    try:
        values = {order: days(text.upper(), day_first) for order, day_first in orders.items()}
    except (ValueError, OverflowError):
        return None
    return Reading(values) if values else None


def days(text: str, day_first: bool) -> float:
    from dateutil.parser import parse

    try:
        moment = datetime.fromisoformat(text)  # many times quicker
    except ValueError:
        moment = parse(text, default=EPOCH, dayfirst=day_first)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH).total_seconds() / 86_400
