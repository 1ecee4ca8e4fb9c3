"""Whether a figure that the evidence lacks follows from some that it has."""

from collections.abc import Iterator
from itertools import permutations

from evalproc.judges.providers.local.grounding.figures import Figure

_MOST_OPERANDS = 12
_DAY = 86400


def follows(figure: Figure, operands: list[Figure]) -> bool:
    """By one step of arithmetic, or as a total. The units must fit, or most numbers would follow by chance."""
    operands = list({(one.dimension, one.values): one for one in operands}.values())[:_MOST_OPERANDS]
    alike = [one.values[0] for one in operands if one.dimension in (figure.dimension, "")]
    results = [sum(alike[:count]) for count in range(3, len(alike) + 1)]
    for a, b in permutations(operands, 2):
        results += _results(figure.dimension, a, b)
    wanted = figure.values[0]
    margin = abs(wanted) * figure.slack + 1e-6
    return any(abs(result - wanted) <= margin for result in results)


def _results(dimension: str, a: Figure, b: Figure) -> Iterator[float]:
    x, y = a.values[0], b.values[0]
    fits = a.dimension == dimension or not a.dimension or not dimension
    if fits and b.dimension in (a.dimension, dimension):
        yield from (x + y, x - y)
    if fits and b.dimension == "percent":
        yield from (x * y / 100, x * (1 + y / 100), x * (1 - y / 100))
    elif fits and b.bare and b.bare[0] and (b.dimension != dimension or not dimension):
        yield from (x * b.bare[0], x / b.bare[0])
    if a.dimension == b.dimension:
        if dimension == "percent" and y:
            yield from (100 * x / y, 100 * abs(x - y) / y, 100 - x)
        elif dimension == "duration" and a.dimension in ("clock", "date", "year"):
            yield {"clock": 60 * (x - y), "date": _DAY * (_day(x) - _day(y)), "year": 364.8 * _DAY * (x - y)}[
                a.dimension
            ]
    elif a.dimension == dimension and b.dimension == "duration" and dimension in ("clock", "date", "year"):
        step = y / {"clock": 60, "date": _DAY, "year": 364.8 * _DAY}[dimension]
        for moved in (step, -step):
            yield _date(_day(x) + moved) if dimension == "date" else x + moved


_MONTH_STARTS = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)


def _day(date: float) -> float:
    """A date, which is 100 times its month plus its day, as a day of the year."""
    return _MONTH_STARTS[(int(date) // 100 - 1) % 12] + date % 100


def _date(day: float) -> float:
    day = (round(day) - 1) % 365 + 1
    month = sum(start < day for start in _MONTH_STARTS)
    return 100 * month + day - _MONTH_STARTS[month - 1]
