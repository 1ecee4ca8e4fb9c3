import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from evalproc.config.masking import MaskSettings
from evalproc.mask import Masker
from evalproc.mask.known import Memory
from evalproc.mask.placeholders import PLACEHOLDER, kind_of, placeholder
from evalproc.model import Content, Message, ToolCall

SALT = bytes(range(16))
MASKER = Masker(MaskSettings())
# Put together here, so that secret scanners leave this file alone.
RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
JWT = f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"
PEM = "-----{} RSA PRIVATE " + "KEY-----"


def mask(text):
    return MASKER.text(text, SALT)


SENSITIVE = [
    ("CREDENTIAL", "Use {} now.", "sk-proj-" + RANDOM),
    ("CREDENTIAL", "Use {}.", "sk-ant-api03-" + RANDOM),
    ("CREDENTIAL", "id {},", "AKIA" + "IOSFODNN7EXAMPLE"),
    ("CREDENTIAL", "aws_secret_access_key = {}", "wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY"),
    ("CREDENTIAL", "({})", "ghp_" + RANDOM),
    ("CREDENTIAL", "{}", "xoxb-" + "1234567890-" + RANDOM),
    ("CREDENTIAL", "?key={}&q=1", "AIza" + RANDOM[:35]),
    ("CREDENTIAL", "{}", "sk_live_" + RANDOM),
    ("CREDENTIAL", "{}", "hf_" + RANDOM),
    ("CREDENTIAL", "cookie {} expired", JWT),
    ("CREDENTIAL", "Authorization: Bearer {}", RANDOM),
    ("CREDENTIAL", "Authorization: Basic {}", "dXNlcjpwYXNzd29yZA=="),
    ("CREDENTIAL", "Here:\n{}\nDone.", f"{PEM.format('BEGIN')}\n{RANDOM}\nAb==\n{PEM.format('END')}"),
    ("CREDENTIAL", "{}\nand it stops", f"{PEM.format('BEGIN')}\n{RANDOM}\n{RANDOM}"),
    ("CREDENTIAL", "postgres://app:{}@db.example.com:5432/shop", "s3cr@t"),
    ("CREDENTIAL", "redis://:{}@cache", "swordfish"),
    ("CREDENTIAL", "DB_PASSWORD={}\nDB_PORT=5432", "swordfish"),
    ("CREDENTIAL", "/login?password={}&next=home", "hunter2"),
    ("CREDENTIAL", "/login?pwd=&token=x&api_key={}", RANDOM),
    ("CREDENTIAL", "DB_PASSWORD={}", "correct_horse_battery"),
    ("CREDENTIAL", "password={}", "mysecretpass"),
    ("CREDENTIAL", "password={},user=bob", "hunter2"),
    ("CREDENTIAL", "The password is {}.", "swordfish"),
    ("CREDENTIAL", "my password is {}, sorry", "P@ss,w0rd"),
    ("CREDENTIAL", "Server=db;Pwd={};", "Tr0ub4dor&3"),
    ("CREDENTIAL", '{{"password": "{}"}}', "correct horse battery"),
    ("CREDENTIAL", "connect(password='{}')", "swordfish"),
    ("CREDENTIAL", "My password is {}.", "hunter2"),
    ("CREDENTIAL", "my password is {} and it fails", "swordfish"),
    ("CREDENTIAL", "The password for the admin account is {}", "Winter2024!"),
    ("CREDENTIAL", "**Password:** {}", "Winter2024!"),
    ("CREDENTIAL", "password: {}\nhost: db", "swordfish"),
    ("CREDENTIAL", "Your API key is `{}`.", RANDOM),
    ("CREDENTIAL", "curl -u admin:{} localhost", "hunter22"),
    ("CARD", "Card {}.", "4111111111111111"),
    ("CARD", "Card {} 12/27 123", "4111 1111 1111 1111"),
    ("CARD", "In 2024 {} was used", "5555-5555-5555-4444"),
    ("CARD", "2024 2025 {}", "4111 1111 1111 1112 001"),
    ("CARD", "Card {}", "4111\u202f1111\u202f1111\u202f1111"),
    ("SSN", "It is {}", "123\u201145\u20116789"),
    ("CARD", "CVV2 {}", "737"),
    ("CARD", "Amex {}", "3782 822463 10005"),
    ("CARD", "Visa {}", "4222222222222"),
    ("CARD", "ann,{},12/27", "6011111111111117"),
    ("CARD", "カード{}です", "2223003122003222"),
    ("IBAN", "Pay {} from here", "DE89 3704 0044 0532 0130 00"),
    ("IBAN", "{} THEN CALL", "BE68 5390 0754 7034"),
    ("IBAN", "IBAN:{}.", "GB82WEST12345698765432"),
    ("IBAN", "{}", "fr14 2004 1010 0505 0001 3m02 606"),
    ("IBAN", "DE89 {}", "ES91 2100 0418 4502 0005 1332"),
    ("IBAN", "{}_statement.pdf", "NO9386011117947"),
    ("IBAN", "{}", "RU03\u00a00445 2522 5408 1781 0538 0913 1041 9"),
    ("SSN", "It is {}.", "123-45-6789"),
    ("SSN", "My social security number is {}", "123456789"),
    ("SSN", "SSN: {}", "987-65-4321"),
    ("EMAIL", "Write to <{}>.", "ann.lee+shop@mail.example.co.uk"),
    ("EMAIL", "to='{}'", "sean.o'brien@example.ie"),
    ("EMAIL", "请联系{}谢谢", "josé@example.es"),
    ("PHONE", "Call {} 24 hours a day", "+1 (415) 555-2671"),
    ("PHONE", "Call {}.", "+44 (0)20 7946 0958"),
    ("PHONE", "tel:{}", "+4915112345678"),
    ("PHONE", "Call me on {}", "0033 1 42 68 53 00"),
    ("PHONE", "{}", "(+34) 612.345.678"),
]
ORDINARY = [
    "Order 1234567890123456 and ORD-2024-000123 cost $1,299.00, or 1.000,50 €.",
    "Card-like but failing the checksum: 4111 1111 1111 1112, DE89 3704 0044 0532 0130 01.",
    "On 2024-03-15T10:30:00+01:00, 15.03.2024 or 03/15/2024 at 10:30 +0100.",
    "Times 1700000000, 1700000000004, 1700000000000000 and 1700000000000000004.",
    "550e8400-e29b-41d4-a716-446655440000 and 41111111-1111-1111-1111-111111111111",
    "v1.2.3, 10.0.19045.3693, react@18.2.0, logo@2x.png, git@github.com:org/repo.git, @alice",
    "ISBN 978-3-16-148410-0, 9780306406157, barcode 4006381333931",
    "p = 0.4111111111111111, 2+14155552671, +37.7749295, +1.4142135623, up +25 000 000 000",
    "+2024-01-15 10:00 was added; 2019 2020 2021 2022; part 12-123-45-6789; 000-12-3456; 123456789",
    "password = os.environ['PASSWORD']\nlogin(password=password, token=self.token)",
    "def f(password: str, api_key: Optional[str] = None): return password == other",
    "password = getpass()\nconnect(user=user, password=entered)\nPWD=/home/ann",
    'api_key: ${env:OPENAI_API_KEY}\npassword: <your password>\npassword: ********\n"password": ""',
    '{"password": {"type": "string"}, "max_token": 100000000, "next_page_token": "a1b2c3d4e5"}',
    "My password is incorrect. My password is not working. Your password is case-sensitive.",
    "The password is SHA-256 hashed, so the password is 100% safe.",
    "Password: must have 8 characters. The password is 8-20 characters long. The secret is patience.",
    "The bearer of this letter; Authorization: Bearer YOUR_API_KEY; sk-fading-circle-animation-class",
    "https://example.com:8080/a@b and postgres://user:password@localhost/db",
]


@pytest.mark.parametrize(("kind", "template", "value"), SENSITIVE)
def test_masks_the_value_and_nothing_else(kind, template, value):
    masked = mask(template.format(value))
    assert [kind_of(found) for found in PLACEHOLDER.findall(masked)] == [kind]
    assert PLACEHOLDER.sub("X", masked) == template.format("X")
    assert mask(masked) is masked


@pytest.mark.parametrize(("kind", "template", "value"), SENSITIVE)
def test_json_stays_valid(kind, template, value):
    text = "First line\n" + template.format(value) + '\n"quoted"'
    masked = json.loads(mask(json.dumps({"text": text})))["text"]
    assert PLACEHOLDER.sub("X", masked) == PLACEHOLDER.sub("X", mask(text))


@pytest.mark.parametrize("text", ORDINARY)
def test_leaves_ordinary_text(text):
    assert mask(text) is text


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "4111111111111111",
            "4111 1111 1111 1111",
            "4111-1111-1111-1111",
            "4111\u00a01111\u00a01111\u00a01111",
        ],
        ["ann@example.com", "Ann@Example.COM"],
        ["+442079460958", "+44 20 7946 0958", "+44 (0)20-7946-0958", "call 0044 20 7946 0958", "tel 020 7946 0958"],
        ["DE89370400440532013000", "de89 3704 0044 0532 0130 00"],
        ["123-45-6789", "123 45 6789", "SSN 123456789", "123\u201145\u20116789"],
        [f"sk-{RANDOM}", f"api_key=sk-{RANDOM}", f"Bearer sk-{RANDOM}"],
    ],
)
def test_spellings_share_a_placeholder(spellings):
    assert len({PLACEHOLDER.search(mask(text))[0] for text in spellings}) == 1


def test_a_card_is_found_beside_an_iban_and_beside_another_card():
    masked = mask("BE68 5390 0754 7034 4111 1111 1111 1111 1227 5555 5555 5555 4444")
    assert PLACEHOLDER.sub(lambda it: kind_of(it[0]), masked) == "IBAN CARD 1227 CARD"


def test_a_card_number_deep_in_a_row_of_figures_stays():
    row = "1001 1002 1003 4111 1111 1111 1111"
    assert mask(row) is row


def test_values_and_traces_have_their_own_placeholders():
    assert len({mask(f"user{n}@example.com") for n in range(200)}) == 200
    assert mask("ann@example.com") != MASKER.text("ann@example.com", b"another trace")


def test_a_masked_text_can_be_given_another_salt():
    text = "Ask ann@example.com about [ORDER_123456]."
    assert MASKER.resalted(mask(text), SALT, b"session") == MASKER.text(text, b"session") != mask(text)


def test_placeholders_in_many_traces_do_not_single_out_a_number():
    candidates = [b"123%06d" % n for n in range(300_000)]
    secret = candidates[456]
    for salt in (b"first", b"second", b"third"):
        seen = placeholder("SSN", secret, salt)
        candidates = [number for number in candidates if placeholder("SSN", number, salt) == seen]
    assert len(candidates) > 1


def test_bare_numbers_in_json_become_strings():
    card = 4111111111111111
    document = {
        "card": card,
        "all": [card, 7, card],
        "note": f"a, {card}, b",
        "inner": json.dumps({"n": card}),
    }
    stand_in = mask(str(card))
    assert json.loads(mask(json.dumps(document, indent=2))) == {
        "card": stand_in,
        "all": [stand_in, 7, stand_in],
        "note": f"a, {stand_in}, b",
        "inner": json.dumps({"n": stand_in}),
    }


def test_masks_every_part_of_a_call():
    def content(value):
        call = (ToolCall("send", json.dumps({"to": value})),)
        messages = (Message("user", f"I am {value}"), Message("assistant", "", call), Message("tool", value))
        return Content(messages, f"Sent to {value}.", call, json.dumps([{"default": value}]), truncated=True)

    masked = MASKER.content(content("ann@example.com"), SALT)
    assert masked == content(mask("ann@example.com"))
    assert MASKER.content(masked, SALT) is masked


def test_a_named_password_is_masked_where_it_is_repeated():
    masked = MASKER.content(Content((Message("user", "My password is hunter2"),), "hunter2 is weak."), SALT)
    assert masked.answer == f"{PLACEHOLDER.search(masked.prompt)[0]} is weak."


@pytest.mark.parametrize(
    ("labelled", "value"),
    [
        ("My password is {}.", "swordfish"),
        ("My PIN is {}.", "4821"),
        ('{{"password": "{}"}}', "correct horse battery"),
        ("password={}", "!@&*^~!"),
        ("Пароль: {}", "секрет"),
        ("postgres://app:{}@db", "s3cr.et"),
        ("Call me on {}", "(415) 555-0133"),
    ],
)
@pytest.mark.parametrize("repeated", ["{} fails", "Try:\\n'{}'.", "你的{}很弱"])
def test_any_labelled_value_is_masked_where_it_is_repeated(labelled, value, repeated):
    masked = MASKER.content(Content((Message("user", labelled.format(value)),), repeated.format(value)), SALT)
    assert masked.answer == repeated.format(PLACEHOLDER.search(masked.prompt)[0])


def test_a_repeat_is_a_whole_value_and_no_everyday_word():
    asked = "My PIN is 4821. My password is swordfish.\nPOSTGRES_PASSWORD=postgres"
    answer = "Order 48213 of swordfishes costs 4821.50 or 0.4821, says postgres."
    assert MASKER.content(Content((Message("user", asked),), answer), SALT).answer == answer


def test_a_repeat_in_json_leaves_it_valid():
    arguments = json.dumps({"n": 4821, "x": -4821, "text": 'a"b\\c1'})
    content = Content((Message("user", 'My PIN is 4821.\npassword=a"b\\c1'),), "", (ToolCall("go", arguments),))
    masked = MASKER.content(content, SALT)
    pin, password = PLACEHOLDER.findall(masked.prompt)
    assert json.loads(masked.tool_calls[0].arguments) == {"n": pin, "x": -4821, "text": password}


def test_the_last_of_many_passwords_is_masked_where_it_is_repeated():
    dump = "\n".join(f"password: tulip-{n}x" for n in range(500))
    masked = MASKER.content(Content((Message("tool", dump),), "tulip-499x"), SALT)
    assert masked.answer == PLACEHOLDER.findall(masked.messages[0].text)[-1]


def test_a_list_of_keys_is_masked_to_its_end():
    keys = [f"{RANDOM[n:]}{n}" for n in range(12)]
    masked = mask(f"API keys: {', '.join(keys)}, internationalisation")
    assert PLACEHOLDER.sub("X", masked) == f"API keys: {'X, ' * 12}internationalisation"


def test_a_labelled_value_is_remembered_for_its_trace_and_its_session():
    memory, known = Memory(), {}
    MASKER.text("My password is hunter2", SALT, known)
    memory.keep(known, b"first", "chat")

    def later(*scopes):
        return MASKER.text("hunter2", SALT, memory.recall(*scopes))

    assert later(b"first") == later(b"second", "chat") == placeholder("CREDENTIAL", b"hunter2", SALT)
    assert later(b"second", "other") == later(b"") == "hunter2"
    for number in range(5000):
        memory.keep(known, b"%d" % number)
    assert later(b"first", "chat") == "hunter2"


def test_kinds_can_be_switched_off_and_added():
    masker = Masker(MaskSettings(kinds=("phone",), patterns={"my-ticket": r"TK-\d{6}", "hex": "[0-9a-f]{6}"}))
    masked = masker.text("TK-123456 from ann@example.com", SALT)
    assert masked == f"{placeholder('MY_TICKET', b'TK-123456', SALT)} from ann@example.com"
    assert masker.text(masked, SALT) is masked
    assert Masker(MaskSettings(kinds=())).text("ann@example.com", SALT) == "ann@example.com"


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        ({"a": "("}, "not an RE2"),
        ({"a": "(?<=x)y"}, "not an RE2"),
        ({"a": "x*"}, "empty"),
        ({"1]": "x"}, "name"),
    ],
)
def test_refuses_bad_patterns(patterns, message):
    with pytest.raises(ValidationError, match=message):
        MaskSettings(patterns=patterns)


PIECES = [value for _, _, value in SENSITIVE] + [" ", "\n", "\\", '"', "password=", "-", "\ud800", "é", "1"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join))
def test_masking_twice_changes_nothing(text):
    masked = mask(text)
    assert mask(masked) is masked


@pytest.mark.parametrize("unit", ["1", "a@", "1234 ", "+1", "[A", "eyJ", "://a:", PEM.format("BEGIN")])
def test_long_repetitive_text_is_left_alone(unit):
    text = unit * (300_000 // len(unit))
    assert mask(text) is text
