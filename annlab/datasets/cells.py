"""What the text in one cell can mean: a gap, a name, a number or a date."""

import re
import unicodedata
from datetime import UTC, datetime
from typing import NamedTuple

from dateutil import parser

SPREADSHEET_ERRORS = """
#n/a #div/0! #value! #ref! #num! #name? #null! #spill! #calc! #error! err:502 err:504
#nv #wert! #bezug! #zahl! #n/d #valeur! #nombre! #nom? #¡valor! #¡div/0! #¡ref! #valor! #valore!
#n/b #waarde! #deel/0! #н/д #знач! #дел/0! #ссылка!
"""
GAPS = frozenset(
    ["", "na", "n/a", "n.a.", "n.a", "nan", "null", "?", "-", "--", "—", ".", "\\n", "<na>"]
).union(SPREADSHEET_ERRORS.split())
NUMBER_GAPS = GAPS | {"none", "missing", "unknown", "inf", "-inf"}  # as names, these mean something

SYMBOL = r"[$¢-¥฿₠-₿]"
CURRENCY = rf"[a-z]{{0,2}}{SYMBOL}|usd|eur|gbp|chf|(?:rp|rs|rm|kr)\.?"
UNIT = rf"%|{SYMBOL}|(?:sq\.? ?|°)?[^\W\d_]{{1,8}}(?:/\w{{1,3}}|[23]|\.)?"
ACCOUNTANTS_ZERO = re.compile(rf"({CURRENCY}) ?-|- ?({SYMBOL})")
AMOUNT = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<currency>{CURRENCY})? ?(?P<inner_sign>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>e[-+]?\d{1,2})?"
    rf"(?P<end>[-)]?) ?(?P<unit>{UNIT})?\)?"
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
MONTH_AND_YEAR = re.compile(rf"{MONTH} ?[-'](\d\d)")  # Jan-19, as Excel shows January 2019
MONTH_AND_NUMBER = re.compile(rf"{MONTH},? \d\d?")  # Jan 19 may be a month or a day
OTHER_DATES = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d|\d{{4}}-\d\d$|\d\d?:\d\d|.*\b{MONTH}[-, ]+\d{{1,4}}(?!\d)"
)
ORDERS = "day", "month"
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
    if ACCOUNTANTS_ZERO.fullmatch(text):
        text = text.replace("-", "0")
    if not (parts := AMOUNT.fullmatch(text.removeprefix("'"))):
        return None
    negative = any(parts[place] not in ("", "+") for place in ("sign", "inner_sign", "end"))
    unit = f"{parts['currency'] or ''} {parts['unit'] or ''}".strip()  # the k of $5k must count
    unit = re.sub(r"\.|(?<=\w\w)s$", "", unit)  # 1 year and 2 years have one unit
    power = int((parts["power"] or "e0")[1:]) - 2 * (unit == "%")
    values = {}
    for mark, pattern in DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            plain = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(mark, ".")
            values[mark] = float(f"{'-' * negative}{plain}e{power}")
    return Reading(values, unit) if values else None


class Calendar(parser.parserinfo):  # type: ignore[misc]
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Two digits mean 1950 to 2049. The parser's own rule would change with today's date."""
        return year if year > 99 or century_specified else 1950 + (year - 50) % 100


CALENDAR = Calendar()


def as_date(text: str) -> Reading | None:
    """`text` in days since 1970, read with the day first and with the month first."""
    if parts := DAY_AND_MONTH.match(text):
        first, second, year = int(parts[1]), int(parts[3]), CALENDAR.convertyear(int(parts[4]))
        time = text[parts.end() :]
        forms = {"day": f"{year}-{second:02}-{first:02}{time}"} if second <= 12 else {}
        if first <= 12 and not (parts[2] == "." and forms):  # 1.2.2024 is in February
            forms["month"] = f"{year}-{first:02}-{second:02}{time}"
    elif parts := MONTH_AND_YEAR.fullmatch(text):
        forms = dict.fromkeys(ORDERS, f"{parts[1]} {CALENDAR.convertyear(int(parts[2]))}")
    elif OTHER_DATES.match(text) and not MONTH_AND_NUMBER.fullmatch(text):
        forms = dict.fromkeys(ORDERS, text)
    else:
        return None
    try:
        values = {form: days(form.upper()) for form in set(forms.values())}
    except ValueError, OverflowError:
        return None
    return Reading({order: values[form] for order, form in forms.items()}) if forms else None


def days(text: str) -> float:
    """A zone's offset counts. Its name doesn't, or the result would depend on this computer's."""
    try:
        moment = datetime.fromisoformat(text)  # many times quicker
    except ValueError:
        moment = parser.parse(text, CALENDAR, default=EPOCH, tzinfos=lambda name, offset: offset)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH).total_seconds() / 86_400
