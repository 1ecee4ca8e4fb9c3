"""The masker alone, on prose, on text that is dense with personal data, and on degenerate text."""

import json
import random
import statistics
import string
import time

from bench.workload import texts
from evalproc.config.masking import MaskSettings
from evalproc.mask import Masker
from evalproc.mask.placeholders import PLACEHOLDER

_ROWS = 3000
_CARDS = ("4111111111111111", "5555 5555 5555 4444", "6011111111111117")


def _name(draw):
    return "".join(draw.choices("abcdeghiklmnoprstu", k=7))


def _key(draw, length=32):
    return "".join(draw.choices(string.ascii_letters + string.digits, k=length))


def _password(draw):
    return f"{_name(draw).title()}{draw.randrange(10_000)}{draw.choice('!#$')}{_key(draw, 3)}"


def _email(draw):
    return f"{_name(draw)}.{draw.randrange(10_000)}@example.com"


def _phone(draw):
    return f"+1 415 555 {draw.randrange(10_000):04}"


def _iban(draw):
    account = f"{draw.randrange(10**18):018}"
    iban = f"DE{98 - int(account + '131400') % 97:02}{account}"
    return draw.choice((iban, " ".join(iban[at : at + 4] for at in range(0, len(iban), 4))))


def _customer(draw, *more):
    values = ",".join((_email(draw), _phone(draw), *more))
    return f"{draw.randrange(10_000)},Ann {_name(draw).title()},{values},12 High Street Springfield,gold"


def _paying_customer(draw):
    return _customer(draw, draw.choice(_CARDS), f"123-45-{draw.randrange(1, 10_000):04}")


def _accounts(draw):
    return json.dumps(
        [
            {"id": number, "email": _email(draw), "plan": "gold", "api_key": _key(draw), "since": "2026-03-01"}
            for number in range(_ROWS)
        ]
    )


def _logins_in_a_string(draw):
    logins = [
        {"id": number, "user": _name(draw), "password": _password(draw), "api_key": _key(draw), "role": "viewer"}
        | {"created": "2026-03-01T10:00:00Z"}
        for number in range(_ROWS)
    ]
    return json.dumps({"result": json.dumps(logins)})


def _request(draw):
    request = f"GET /a?email={_key(draw, 9)}%40example.com&api_key={_key(draw)} HTTP/1.1"
    client = f"10.0.{draw.randrange(250)}.4"
    return f'{client} - - [01/Mar/2026:10:00:11 +0000] "{request}" 200 Authorization: Bearer {_key(draw, 40)}'


def _settings(draw):
    service = f"SERVICE{draw.randrange(1000)}"
    url = f"postgres://app:{_key(draw, 12)}@db.example.com/shop"
    return f"{service}_API_KEY={_key(draw)}\n{service}_PASSWORD={_password(draw)}\n{service}_URL={url}"


def _exchange(draw):
    return (
        f"User: I can't log in. My password is {_password(draw)} and my address is {_email(draw)}.\n"
        f"Agent: Your temporary password is {_password(draw)}. Call {_phone(draw)} if it fails."
    )


def _element(draw):
    secrets = f"<password>{_password(draw)}</password><apiToken>{_key(draw, 24)}</apiToken>"
    return f"<user><mail>{_email(draw)}</mail><phone>{_phone(draw)}</phone>{secrets}</user>"


def _lines(line):
    return lambda draw: "\n".join(line(draw) for _ in range(_ROWS))


_CASES = {
    "prose": lambda _: "".join(text.context for text in texts(400)),
    "a list of addresses and phone numbers": _lines(_customer),
    "the same with cards and SSNs": _lines(_paying_customer),
    "JSON records with addresses and labelled keys": _accounts,
    "JSON records with passwords and keys, inside a JSON string": _logins_in_a_string,
    "XML records with addresses, phone numbers, passwords and tokens": _lines(_element),
    "an access log with addresses, keys and tokens": _lines(_request),
    "a .env file with a secret on each line": _lines(_settings),
    "a chat with a password in each turn": _lines(_exchange),
    "a bare list of cards": _lines(lambda draw: draw.choice(_CARDS)),
    "a bare list of IBANs": _lines(_iban),
    "`password=` repeated": lambda _: "password=" * 50_000,
    "labels and addresses that run into each other": lambda _: "a@b.cc pw=\\ntoken=" * 5000,
    "labels that each pass lays bare, the slowest text known": lambda _: "pw 1a@b.a://:\\n" * 5000,
}


def masking(_stand_ins):
    masker = Masker(MaskSettings())
    for name, make in _CASES.items():
        seconds_a_megabyte = []
        for seed in range(5):
            text = make(random.Random(seed))  # new values each time, since RE2 is quicker on text that it has seen
            megabytes = len(text) / 1e6
            started = time.process_time()
            masked = masker.text(text, b"salt")
            seconds_a_megabyte.append((time.process_time() - started) / megabytes)
        values = len(PLACEHOLDER.findall(masked)) / megabytes
        yield f"Masking {name}", f"{statistics.median(seconds_a_megabyte):.3f} s a MB, with {values:,.0f} values"
