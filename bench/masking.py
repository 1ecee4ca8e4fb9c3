"""The masker alone, on prose, on text that is dense with personal data, and on degenerate text."""

import json
import random
import string
import time

from bench.workload import texts
from evalproc.config.masking import MaskSettings
from evalproc.mask import Masker
from evalproc.mask.placeholders import PLACEHOLDER

_CARDS = ("4111111111111111", "5555 5555 5555 4444", "6011111111111117")


def _customers(columns, rows=12_000):
    draw = random.Random(1)
    for number in range(rows):
        name = "".join(draw.choices("abcdeghiklmnoprstu", k=7))
        values = (
            f"{name}.{number}@example.com",
            f"+1 415 555 {number % 10_000:04}",
            draw.choice(_CARDS),
            f"123-45-{1 + number % 9999:04}",
        )
        yield f"{number},Ann {name.title()},{','.join(values[:columns])},12 High Street Springfield,gold\n"


def _accounts(rows=8000):
    draw = random.Random(2)
    for number in range(rows):
        name, key = ("".join(draw.choices(string.ascii_letters + string.digits, k=length)) for length in (7, 32))
        yield {"id": number, "email": f"{name}@example.com", "plan": "gold", "api_key": key, "since": "2026-03-01"}


def _access_log(rows=5000):
    draw = random.Random(3)
    for number in range(rows):
        name, key, token = ("".join(draw.choices(string.ascii_letters + string.digits, k=n)) for n in (9, 32, 40))
        request = f"GET /a?email={name}%40example.com&api_key={key} HTTP/1.1"
        yield f'10.0.{number % 250}.4 - - [01/Mar/2026:10:00:11 +0000] "{request}" 200 Authorization: Bearer {token}\n'


def masking(_stand_ins):
    masker = Masker(MaskSettings())
    cases = {
        "prose": "".join(text.context for text in texts(400)),
        "a list of addresses and phone numbers": "".join(_customers(2)),
        "the same with cards and SSNs": "".join(_customers(4)),
        "JSON records with addresses and labelled keys": json.dumps(list(_accounts())),
        "an access log with addresses, keys and tokens": "".join(_access_log()),
        "a bare list of cards": "".join(f"{_CARDS[number % 3]}\n" for number in range(30_000)),
        "`password=` repeated": "password=" * 50_000,
        "labels and addresses that run into each other": "a@b.cc pw=\\ntoken=" * 5000,
    }
    for name, text in cases.items():
        seconds = []
        for _ in range(5):
            started = time.process_time()
            masked = masker.text(text, b"salt")
            seconds.append(time.process_time() - started)
        megabytes = len(text) / 1e6
        found = len(PLACEHOLDER.findall(masked))
        yield f"Masking {name}", f"{sorted(seconds)[2] / megabytes:.3f} s a MB, with {found / megabytes:,.0f} values"
