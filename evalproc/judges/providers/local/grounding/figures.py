"""Numbers, amounts, dates and times, read so that their spelling does not matter."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from evalproc.judges.providers.local.grounding.units import MONTHS, NUMBER_WORDS, SCALES, UNITS
from evalproc.judges.providers.local.text import words

MOST_FIGURES = 24  # that are looked at in one sentence, which bounds the work on a row of numbers

Bound = Literal["", "most", "least", "about"]


class Figure(NamedTuple):
    spelling: str
    dimension: str  # empty for a bare number
    values: tuple[float, ...]  # in the dimension's base unit; several where the spelling is ambiguous
    bare: tuple[float, ...]  # how it could be written without its unit
    slack: float = 0  # how far off it may be through rounding, as a share of itself
    bound: Bound = ""
    match: re.Match[str] | None = None

    @property
    def clause(self) -> str:
        """The words around it, which say what it is a figure of."""
        if not self.match:
            return ""
        text, (start, end) = self.match.string, self.match.span()
        before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        return f"{_CLAUSE_BREAK.split(before)[-1]} {_CLAUSE_BREAK.split(after, maxsplit=1)[0]}"

    @property
    def is_precise(self) -> bool:
        """Whether it has so many digits that it is unlikely to match by chance."""
        return len(re.sub(r"\D", "", self.spelling).strip("0")) >= 3

    @property
    def is_vague(self) -> bool:
        """As in "twice a day"."""
        return self.spelling.startswith(("a ", "an ", "half"))


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_MONTH = rf"(?:{_any_of(MONTHS)})\b"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?!\d|[.,:]\d\d\b)"
_WORD = rf"(?:{_any_of(NUMBER_WORDS)})\b"
_SCALE = r"(?:hundred|thousand|million|billion|trillion|dozen)\b"
_FIGURE = re.compile(
    rf"""
    (?P<iso_year>\d{{4}})[-/](?P<iso_month>1[0-2]|0?[1-9])[-/](?P<iso_day>{_DAY})
    | (?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)\d\d|(?<=/)\d\d)\b
    | (?P<day_first>{_DAY})(?:st|nd|rd|th|\.)?[ -](?:of\ )?(?P<month_last>{_MONTH})
    | (?P<month_first>{_MONTH})\.?\ (?:the\ )?(?P<day_last>{_DAY})(?:st|nd|rd|th)?
    | (?P<hour>2[0-4]|[01]?\d)
      (?: (?:[:.](?P<minute>[0-5]\d))?(?::\d\d)?\ ?(?P<half>[ap])\.?m\b | :(?P<minute24>[0-5]\d)(?::\d\d)?(?!\d) )
    | (?P<noon>noon|midday|midnight)\b
    | (?: (?:(?P<whole>\d{{1,3}})\ )?(?P<top>[1-7])/(?P<bottom>[2-8])(?![\d/])
        | (?P<digits> \d{{1,3}}(?:[ ']\d{{3}}(?!\d)){{1,6}}(?:[.,]\d{{1,2}}(?!\d))?
                    | \d{{1,30}}(?:[.,]\d{{1,30}}){{0,6}} )
        | (?P<words>(?:{_WORD}|an?(?=\ ))(?:[ -](?:and\ (?<=[dn]\ and\ ))?(?:{_WORD}|{_SCALE})){{0,10}}) )
      (?P<half_before>\ and\ a\ half)?
      (?:\ ?(?P<scale>{_any_of(SCALES)})\b)?
      (?:\)?[ -]?(?:(?:business|working|calendar|full|more)[ -])?(?P<unit>{_any_of(UNITS)})(?![a-z])
         (?P<half_after>\ and\ a\ half)?)?
    """,
    re.VERBOSE,
)
# Mismatch where a figure may start is much cheaper than trying the whole pattern at every character.
_STARTS = frozenset([*NUMBER_WORDS, *MONTHS, "noon", "midday", "midnight"])
_AFTER_ARTICLE = frozenset([*SCALES, *UNITS])
_DIGITS = re.compile(r"[0-9][0-9]*")
_DIGITS_OR_WORD = re.compile(rf"[0-9]+|\b(?=[adefhjmnostz])(?:an?|{_any_of(_STARTS)})\b")
# Both ends of a range get its unit or month.
_MAY_BE_RANGE = re.compile(r"[0-9](?:-| to | - )[0-9]")
_RANGE = re.compile(
    rf"(?<![\w:/-])(\d[\d.,]{{0,12}})(-| to | - )(\d[\d.,]{{0,12}})"
    rf"( ?(?:{_any_of([*UNITS, *MONTHS, 'am', 'pm'])})(?![a-z]))"
)
_DAYS_AFTER_MONTH = re.compile(rf"\b({_MONTH} )({_DAY})(-| to | - )(?={_DAY})")
_REACH = 60
_CLAUSE_BREAK = re.compile(r"[;,] | (?:and|or|but|while|whereas|versus|vs|against) ")
_CURRENCY_BEFORE = re.compile(r"([$€£¥₹]|usd|eur|gbp) ?$")
_BOUND = re.compile(
    r"\b(?:(?P<most>within|up to|under|below|(?:less|fewer|no more) than|at most|maximum(?: of)?|nearly|almost)"
    r"|(?P<least>over|above|more than|at least|minimum(?: of)?|exceeds?)"
    r"|(?P<about>about|around|roughly|approx\w*\.?|some|close to|estimated))\W{1,3}$|(?P<tilde>[~≈])\W{0,2}$"
)


def figures(sentence: str) -> list[Figure]:
    text = sentence.lower()
    if _MAY_BE_RANGE.search(text):
        text = _DAYS_AFTER_MONTH.sub(r"\1\2\3\1", _RANGE.sub(r"\1\4\2\3\4", text))
    found: list[Figure] = []
    reached = 0
    own = words(text)
    has_word = not _STARTS.isdisjoint(own) or (not _AFTER_ARTICLE.isdisjoint(own) and ("a" in own or "an" in own))
    for token in (_DIGITS_OR_WORD if has_word else _DIGITS).finditer(text):
        if token.start() >= reached and (match := _FIGURE.match(text, token.start())):
            reached = match.end()
            for figure in _read(match):
                if (
                    found
                    and _is_remainder(figure, found[-1])
                    and text.endswith(f"{found[-1].spelling} ", 0, match.start())
                ):
                    whole = found.pop()
                    total = (whole.values[0] + figure.values[0],)
                    found.append(whole._replace(spelling=f"{whole.spelling} {figure.spelling}", values=total))
                else:
                    found.append(figure)
    return found


def _is_remainder(figure: Figure, whole: Figure) -> bool:
    """As in "2 hours 15 minutes"."""
    return figure.dimension == whole.dimension in ("duration", "length", "mass") and figure.values < whole.values


def _read(match: re.Match[str]) -> Iterator[Figure]:
    spelling = match[0]
    if year := match["iso_year"] or match["year"]:
        number = int(year)
        yield Figure(
            spelling, "year", (number,) if number > 99 else (1900 + number, 2000 + number), (number,), match=match
        )
    if match["iso_year"]:
        yield _date(match, (int(match["iso_month"]), int(match["iso_day"])))
    elif match["first"]:
        first, second = int(match["first"]), int(match["second"])
        yield _date(match, (first, second), (second, first))
    elif month := match["month_first"] or match["month_last"]:
        yield _date(match, (MONTHS[month], int(match["day_first"] or match["day_last"])))
    elif match["hour"] or match["noon"]:
        yield _time(match)
    elif amount := _amount(match):
        yield amount


def _date(match: re.Match[str], *readings: tuple[int, int]) -> Figure:
    return Figure(match[0], "date", tuple(100 * month + day for month, day in readings), (), match=match)


def _time(match: re.Match[str]) -> Figure:
    hour = int(match["hour"] or (0 if match["noon"] == "midnight" else 12)) % 24
    minute = int(match["minute"] or match["minute24"] or 0)
    if match["half"]:
        hours = [hour % 12 + 12 * (match["half"] == "p")]
    else:
        hours = [hour, hour + 12] if 0 < hour < 12 and match[0][0] != "0" else [hour]
    bare = () if minute else (*hours, hours[0] % 12)
    return Figure(match[0], "clock", tuple(60 * hour + minute for hour in hours), bare, match=match)


def _amount(match: re.Match[str]) -> Figure | None:
    lead = match.string[max(0, match.start() - 18) : match.start()]
    unit, scale, digits = match["unit"], SCALES.get(match["scale"], 1), match["digits"]
    if currency := _CURRENCY_BEFORE.search(lead):
        scale, unit = 1e6 if unit == "m" else scale, currency[1]
    if digits:
        numbers, step = _decimal(digits)
    elif match["top"]:
        numbers, step = [int(match["whole"] or 0) + int(match["top"]) / int(match["bottom"])], 0.01
    elif match["words"] == "half" and not unit:
        numbers, step, unit = [50], 10, "%"
    elif match["words"] in ("a", "an", "one", "half a", "half an") and not unit:
        return None
    else:
        numbers, step = [_spelled(match["words"])], 1
    if match["half_before"] or match["half_after"]:
        numbers, step = [numbers[0] + 0.5], 0.1
    bare = tuple(number * scale for number in numbers)
    cue = _BOUND.search(lead)
    bound: Bound = "" if not cue else "most" if cue["most"] else "least" if cue["least"] else "about"
    if match.string.startswith("0s", match.end() - 1):  # "the 1930s"
        return None
    if not unit and digits and len(digits) == 4 and digits.isdigit() and 1000 < bare[0] < 2100 and step < 100:
        return Figure(match[0], "year", bare, bare, match=match)
    slack = _slack(numbers[0], step, scale, bound, is_grouped=bool(digits) and not digits.isdigit())
    if not unit:
        return Figure(match[0], "", bare, bare, slack, bound, match)
    dimension, factor, offset = UNITS[unit]
    if dimension in ("duration", "temperature"):
        slack = max(slack, 0.015)  # months have no fixed length, and ovens are set in round numbers
    if dimension == "temperature" and re.search(r"(?:(?<!\w)-|minus )$", lead):
        factor = -factor  # elsewhere the sign is too often a dash, or put into words ("fell 5%")
    values = tuple(number * factor + offset for number in bare)
    if dimension == "temperature" and step >= 1:
        slack = max(slack, 0.45 / (abs(values[0]) or 1))
    elif dimension == "percent":
        bare += (bare[0] / 100,)
    elif dimension.startswith("money"):
        bare += (bare[0] * 100,)  # payment systems count cents
    return Figure((currency[1] if currency else "") + match[0], dimension, values, bare, slack, bound, match)


def _slack(number: float, step: float, scale: float, bound: Bound, is_grouped: bool) -> float:
    if not number:
        return 0
    rounding = step / 2 / number
    if bound == "about" or (bound and step * scale >= 100):
        return min(max(2 * rounding, 0.03), 0.12)
    if step <= 1 or scale > 1:
        return min(rounding, 0.05)
    # Trailing zeros: 1,290,000 is probably rounded, while 30 days and order 12000 are not.
    return min(rounding, 0.01) if is_grouped else 0.5 / number


def _decimal(digits: str) -> tuple[list[float], float]:
    """The values that `1,000.50`, `1.000,50` or `2.500` can have, and the size of the last digit that counts."""
    if digits.isdigit():
        return [float(digits)], 10.0 ** (len(digits) - len(digits.rstrip("0")))
    *groups, last = re.split(r"[., ']", digits)
    marks = re.findall(r"[., ']", digits)
    joined = "".join(groups)
    is_grouped = len(last) == 3 and len(set(marks)) == 1 and joined != "0" and len(groups[0]) <= 3
    if marks and not is_grouped:
        return [float(f"{joined}.{last}")], 10.0 ** -len(last)
    numbers = [float(joined + last)]
    if marks == ["."] and last != "000":
        return [float(digits), *numbers], 0.001
    if marks == [" "] and last != "000":
        numbers += [float(joined), float(last)]
    return numbers, 10.0 ** (len(joined + last) - len((joined + last).rstrip("0")))


def _spelled(spelling: str) -> float:
    total = part = 0.0
    for word in re.split(r"[ -]", spelling):
        if word in ("hundred", "dozen"):
            part = (part or 1) * SCALES[word]
        elif word in SCALES:
            total, part = total + (part or 1) * SCALES[word], 0
        else:
            part += NUMBER_WORDS.get(word, 0)
    return total + part if total + part or spelling == "zero" else 1


class Stated(NamedTuple):
    figure: Figure
    place: int  # of its sentence


class FigureIndex:
    """The figures of some sentences, to be looked up by value."""

    def __init__(self, by_sentence: Iterable[Iterable[Figure]]) -> None:
        self._stated = [Stated(figure, place) for place, found in enumerate(by_sentence) for figure in found]
        self._tables: dict[str, list[tuple[float, int]]] = defaultdict(list)
        for at, (figure, _) in enumerate(self._stated):
            # A number that looks like a year may be a count, and the reverse.
            dimension = "" if figure.dimension == "year" else figure.dimension
            self._tables[dimension] += ((value, at) for value in figure.values)
            days = [value % 100 for value in figure.values] if dimension == "date" else []
            if "pound" in figure.spelling:
                self._tables["money in pounds"] += ((value, at) for value in figure.bare)
            self._tables["any"] += ((value, at) for value in (*figure.bare, *days))
        for table in self._tables.values():
            table.sort()

    def equal(self, figure: Figure) -> list[Stated]:
        """Some of those that have the figure's value."""
        if figure.dimension in ("", "year") or ("pound" in figure.spelling and self._near("any", figure.bare, 0)):
            return self._near("any", figure.bare, figure.slack) + self._near("", figure.values, 0)
        return self._near(figure.dimension, figure.values, figure.slack) + self._near("", figure.bare, figure.slack)

    def _near(self, dimension: str, values: tuple[float, ...], slack: float) -> list[Stated]:
        table = self._tables.get(dimension, [])
        found = []
        for value in values:
            margin = abs(value) * slack + 1e-6
            start = bisect_left(table, (value - margin, 0))
            found += [self._stated[at] for other, at in table[start : start + 30] if other <= value + margin]
        return found
