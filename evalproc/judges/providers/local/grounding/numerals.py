"""Reads the figures in a sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from evalproc.judges.providers.local.grounding.figures import Figure
from evalproc.judges.providers.local.grounding.units import BOUNDS, MONTHS, NUMBER_WORDS, SCALES, UNITS, Bound
from evalproc.judges.providers.local.text import words


def _any_of(names: Iterable[str]) -> str:
    """Grouped by their first letters, which spares the engine from trying each in turn. The longest comes first."""
    ordered = sorted(names, key=lambda name: (name[0], -len(name)))
    groups = ((first, "|".join(re.escape(name[1:]) for name in own)) for first, own in groupby(ordered, itemgetter(0)))
    return "|".join(f"{re.escape(first)}(?:{rests})" for first, rests in groups)


_MONTH = rf"(?:{_any_of(MONTHS)})\b"
_DAY_OF_MONTH = r"(?:3[01]|[12]\d|0?[1-9])(?!\d|[.,:]\d\d\b)"
_WORD = rf"(?:{_any_of(NUMBER_WORDS)})\b"
_SCALE = r"(?:hundred|thousand|million|billion|trillion|dozen)\b"
_MOMENT = re.compile(
    rf"""
    (?P<iso_year>\d{{4}})[-/](?P<iso_month>1[0-2]|0?[1-9])[-/](?P<iso_day>{_DAY_OF_MONTH})
    | (?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)\d\d|(?<=/)\d\d)\b
    | (?P<day_first>{_DAY_OF_MONTH})(?:st|nd|rd|th|\.)?[ -](?:of\ )?(?P<month_last>{_MONTH})
    | (?P<month_first>{_MONTH})\.?\ (?:the\ )?(?P<day_last>{_DAY_OF_MONTH})(?:st|nd|rd|th)?
    | (?P<hour>2[0-4]|[01]?\d)
      (?: (?:[:.](?P<minute>[0-5]\d))?(?::\d\d)?\ ?(?P<half>[ap])\.?m\b | :(?P<minute24>[0-5]\d)(?::\d\d)?(?!\d) )
    | (?P<noon>noon|midday|midnight)\b
    """,
    re.VERBOSE,
)
_AMOUNT = re.compile(
    rf"""
      (?P<seldom>once|twice)(?=\ (?:an?|per|each|every|daily|weekly)\b)
    | (?: (?:(?P<whole>\d{{1,3}})\ )?(?P<top>[1-7])/(?P<bottom>[2-8])(?![\d/])
        | (?P<digits> \d{{1,3}}(?:[ ']\d{{3}}(?!\d)){{1,6}}(?:[.,]\d{{1,2}}(?!\d))?
                    | \d{{1,30}}(?:[.,]\d{{1,30}}){{0,6}} )
        | (?P<words>(?:{_WORD}|an?(?=\ ))(?:[ -](?:and\ (?<=[dn]\ and\ ))?(?:{_WORD}|{_SCALE})){{0,10}}) )
      (?P<half_before>\ and\ a\ half)?
      (?:\ ?(?P<scale>{_any_of(SCALES)})\b)?
      (?:\)?[ -]?(?:(?:(?P<weekdays>business|working)|calendar|full|more)[ -])?
         (?P<unit>{_any_of(UNITS)})(?![a-z])(?<![$€£¥₹](?=\d))
         (?P<half_after>\ and\ a\ half)?)?
    """,
    re.VERBOSE,
)
# Finding where a figure may start is much cheaper than trying the whole pattern at every character.
_NUMERALS = frozenset([*NUMBER_WORDS, "noon", "midday", "midnight", "twice"]) - {"one"}
_ONE = frozenset({"a", "an", "one", "once"})  # these are figures only with a unit
_AFTER_ONE = frozenset([*SCALES, *UNITS, "daily", "weekly"])
_MONTH_WORDS = frozenset(MONTHS)
_DIGITS = re.compile(r"[0-9][0-9]*")  # spelled so, the engine skips ahead to a digit
_DIGITS_OR_WORD = re.compile(
    rf"[0-9]+|\b(?:{_any_of([*_NUMERALS, *MONTHS, 'one', 'once'])}"
    rf"|an?(?= (?:business |working |calendar |full )?(?:{_any_of(_AFTER_ONE)})\b))\b"
)
_MAY_BE_MOMENT = re.compile(r"[a-z]|\d{1,4}(?:[-/.:]|(?:st|nd|rd|th)? ?(?:of )?[adfjmnops])")
# Both ends of a range get its unit or month.
_MAY_BE_RANGE = re.compile(r"[0-9](?:-| to | - )[0-9]")
_RANGE = re.compile(
    rf"(?<![\w:/-])(\d[\d.,]{{0,12}})(-| to | - )(\d[\d.,]{{0,12}})"
    rf"( ?(?:{_any_of([*UNITS, *MONTHS, 'am', 'pm'])})(?![a-z]))"
)
_DAYS_AFTER_MONTH = re.compile(rf"\b({_MONTH} )({_DAY_OF_MONTH})(-| to | - )(?={_DAY_OF_MONTH})")
_RATE = re.compile(r"(?:\d\S*(?: [a-z]+)?|\b(?:once|twice|times|days|hours)) a[n ]$")  # "$5 a month" has one figure
_CURRENCY_BEFORE = re.compile(r"([$€£¥₹]|usd|eur|gbp) ?$")
_BOUND_BEFORE = re.compile(rf"({_any_of(BOUNDS)})\W{{0,3}}$")
_BOUND_AFTER = re.compile(r" (?:or|and) (?:(?P<most>less|fewer|under|below)|more|over|above|higher)\b")


def figures(sentence: str, its_words: list[str] | None = None) -> list[Figure]:
    """A caller that has the sentence's words, in lower case, may hand them in."""
    text = sentence.lower()
    own = words(text) if its_words is None else its_words
    has_word = not _NUMERALS.isdisjoint(own) or not (_ONE.isdisjoint(own) or _AFTER_ONE.isdisjoint(own))
    if not (has_word or _DIGITS.search(text)):
        return []
    has_word = has_word or not _MONTH_WORDS.isdisjoint(own)
    if _MAY_BE_RANGE.search(text):
        text = _DAYS_AFTER_MONTH.sub(r"\1\2\3\1", _RANGE.sub(r"\1\4\2\3\4", text))
    found: list[Figure] = []
    reached = 0
    for start in map(re.Match.start, (_DIGITS_OR_WORD if has_word else _DIGITS).finditer(text)):
        if start < reached:
            continue
        if _MAY_BE_MOMENT.match(text, start) and (match := _MOMENT.match(text, start)):
            found += _moments(match)
            reached = match.end()
        elif match := _AMOUNT.match(text, start):
            reached = match.end()
            if not (amount := _amount(match)):
                continue
            if found and _is_remainder(amount, found[-1]):
                found[-1].spelling += f" {amount.spelling}"
                found[-1].values = (found[-1].values[0] + amount.values[0],)
            else:
                found.append(amount)
    return found


def _is_remainder(figure: Figure, whole: Figure) -> bool:
    """As in "2 hours 15 minutes"."""
    is_smaller = figure.dimension == whole.dimension in ("duration", "length", "mass") and figure.values < whole.values
    return is_smaller and figure.match.string.endswith(f"{whole.spelling} ", 0, figure.match.start())


def _moments(match: re.Match[str]) -> Iterator[Figure]:
    spelling = match[0]
    if year := match["iso_year"] or match["year"]:
        number = int(year)
        yield Figure(spelling, "year", (number,) if number > 99 else (1900 + number, 2000 + number), (number,), match)
    if match["iso_year"]:
        yield _date(match, (int(match["iso_month"]), int(match["iso_day"])))
    elif match["first"]:
        first, second = int(match["first"]), int(match["second"])
        yield _date(match, (first, second), (second, first))
    elif month := match["month_first"] or match["month_last"]:
        yield _date(match, (MONTHS[month], int(match["day_first"] or match["day_last"])))
    else:
        yield _time(match)


def _date(match: re.Match[str], *readings: tuple[int, int]) -> Figure:
    values = tuple(100 * month + day for month, day in readings)
    return Figure(match[0], "date", values, tuple(day for _, day in readings), match)


def _time(match: re.Match[str]) -> Figure:
    hour = int(match["hour"] or (0 if match["noon"] == "midnight" else 12)) % 24
    minute = int(match["minute"] or match["minute24"] or 0)
    if match["half"]:
        hours = [hour % 12 + 12 * (match["half"] == "p")]
    else:
        hours = [hour, hour + 12] if 0 < hour < 12 and match[0][0] != "0" else [hour]
    bare = () if minute else (*hours, hours[0] % 12)
    return Figure(match[0], "clock", tuple(60 * hour + minute for hour in hours), bare, match)


def _amount(match: re.Match[str]) -> Figure | None:
    if match["seldom"]:
        times = (2 if match[0] == "twice" else 1,)
        return Figure(match[0], "frequency", times, times, match)
    lead = match.string[max(0, match.start() - 18) : match.start()]
    unit, scale, digits = match["unit"], SCALES.get(match["scale"], 1), match["digits"]
    if currency := _CURRENCY_BEFORE.search(lead[-4:]):
        scale, unit = 1e6 if unit == "m" else scale, currency[1]
    if digits:
        numbers, step = _decimal(digits)
    elif match["top"]:
        numbers, step = [int(match["whole"] or 0) + int(match["top"]) / int(match["bottom"])], 0.01
    elif match["words"] == "half" and not unit:
        numbers, step, unit = [50], 10, "%"
    elif match["words"] in ("a", "an", "one", "half a", "half an") and (not unit or _RATE.search(lead + match[0][:2])):
        return None
    else:
        numbers, step = [_spelled(match["words"])], 1
    if match["half_before"] or match["half_after"]:
        numbers, step = [numbers[0] + 0.5], 0.1
    bare = tuple([number * scale for number in numbers])
    bound = _bound(match)
    if match.string.startswith("0s", match.end() - 1):  # "the 1930s"
        return None
    if not unit and digits and len(digits) == 4 and digits.isdigit() and 1000 < bare[0] < 2100 and step < 100:
        return Figure(match[0], "year", bare, bare, match, 0, bound)
    slack = _slack(numbers[0], step, scale, bound, is_grouped=bool(digits) and not digits.isdigit())
    if not unit:
        return Figure(match[0], "", bare, bare, match, slack, bound)
    dimension, factor, offset = UNITS[unit]
    if dimension in ("duration", "temperature"):
        slack = max(slack, 0.015)  # months have no fixed length, and ovens are set in round numbers
    if dimension == "temperature" and re.search(r"(?:(?<!\w)-|minus )$", lead):
        factor = -factor  # elsewhere the sign is too often a dash, or put into words ("fell 5%")
    values = tuple([number * factor + offset for number in bare])
    if match["weekdays"]:
        values += (values[0] * 7 / 5,)
    if dimension == "temperature" and step >= 1:
        slack = max(slack, 0.45 / (abs(values[0]) or 1))
    elif dimension == "percent":
        bare += (bare[0] / 100,)
    elif dimension.startswith("money"):
        bare += (bare[0] * 100,)  # payment systems count cents
    return Figure((currency[1] if currency else "") + match[0], dimension, values, bare, match, slack, bound)


def _bound(match: re.Match[str]) -> Bound:
    text, start = match.string, match.start()
    cue = _BOUND_BEFORE.search(text, max(0, start - 16), start)
    if cue and not text[cue.start() - 1 : cue.start()].isalpha():
        return BOUNDS[cue[1]]
    cue = _BOUND_AFTER.match(text, match.end())
    return "" if not cue else "most" if cue["most"] else "least"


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
