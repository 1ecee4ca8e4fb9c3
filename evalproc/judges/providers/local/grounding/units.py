"""The words that figures are made of."""

from typing import Literal

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS: dict[str, float] = {
    **{word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    "half": 0.5,
    "half a": 0.5,
    "half an": 0.5,
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SCALES |= {"k": 1e3, "mn": 1e6, "bn": 1e9}

_MONTHS = "january february march april may june july august september october november december"
MONTHS = {name: number for number, full in enumerate(_MONTHS.split(), 1) for name in (full, full[:3])} | {"sept": 9}

Bound = Literal["", "most", "least", "about"]
_BOUND_WORDS: dict[Bound, str] = {
    "most": "within,up to,under,below,less than,fewer than,no more than,at most,maximum,maximum of,nearly,almost",
    "least": "over,above,more than,at least,minimum,minimum of,exceed,exceeds",
    "about": "about,around,roughly,approx,approximately,some,close to,estimated,~,≈",
}
BOUNDS = {spelling: bound for bound, spellings in _BOUND_WORDS.items() for spelling in spellings.split(",")}

DAY = 86400
YEAR = 364.8 * DAY  # twelve months
# For each dimension, the spellings of a unit and its size. A plural in -s is implied.
_SIZES: dict[str, dict[str, float]] = {
    "percent": {"%,percent,per cent,pct,percentage point": 1},
    "money in dollars": {"$,usd,dollar,us dollar,buck": 1, "cent,¢": 0.01},
    "money in euros": {"€,eur,euro": 1},
    "money in pounds": {"£,gbp": 1},
    "money in yen": {"¥,jpy,yen": 1},
    "money in rupees": {"₹,inr,rupee": 1},
    "duration": {
        "ms,millisecond": 0.001,
        "sec,second": 1,
        "min,minute": 60,
        "h,hr,hour": 3600,
        "day": DAY,
        "week": 7 * DAY,
        "fortnight": 14 * DAY,
        "month": 30.4 * DAY,
        "yr,year": YEAR,
        "decade": 3648 * DAY,
    },
    "length": {
        "mm,millimeter,millimetre": 0.001,
        "cm,centimeter,centimetre": 0.01,
        "m,meter,metre": 1,
        "km,kilometer,kilometre": 1000,
        "inch,inches": 0.0254,
        "ft,foot,feet": 0.3048,
        "yard": 0.9144,
        "mi,mile": 1609.344,
    },
    "speed": {"km/h,kph,kilometers per hour,kilometres per hour": 1, "mph,miles per hour": 1.609344},
    "mass": {
        "mcg,microgram": 1e-6,
        "mg,milligram": 0.001,
        "g,gram": 1,
        "kg,kilo,kilogram": 1000,
        "oz,ounce": 28.3495,
        "lb,pound": 453.592,
    },
    "volume": {"ml,milliliter,millilitre": 0.001, "l,liter,litre": 1, "gallon": 3.78541, "fl oz": 0.02957, "cup": 0.24},
    "area": {
        "m2,sq m,square meter,square metre": 1,
        "sq ft,ft2,square foot,square feet": 0.092903,
        "hectare": 1e4,
        "acre": 4046.86,
    },
    "frequency": {"times": 1},
    "pressure": {"bar": 1, "psi": 0.0689476, "kpa": 0.01},
    "data": {"kb,kilobyte": 1e3, "mb,megabyte": 1e6, "gb,gigabyte": 1e9, "tb,terabyte": 1e12},
}

# A spelling's dimension, factor and offset.
UNITS = {
    spelling + plural: (dimension, size, 0.0)
    for dimension, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split(",")
    for plural in ("", "s")
    if not (plural and len(spelling) == 1)
}
for _degree in ("°", "° ", "degrees "):
    UNITS |= dict.fromkeys([f"{_degree}c", f"{_degree}celsius"], ("temperature", 1, 0))
    UNITS |= dict.fromkeys([f"{_degree}f", f"{_degree}fahrenheit"], ("temperature", 5 / 9, -160 / 9))
