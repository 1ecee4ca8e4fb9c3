import base64
import json
import random
import string

import pytest

from evalproc.mask.placeholders import PLACEHOLDER
from tests.mask.test_masker import MASKER, SALT, mask

LETTERS = string.ascii_letters + string.digits
VALUES = {
    "token": lambda draw: "".join(draw.choices(LETTERS, k=draw.choice((16, 24, 40)))),
    "password": lambda draw: "".join(draw.choices(LETTERS + string.punctuation, k=16)),
    "hex": lambda draw: draw.randbytes(16).hex(),
    "base64": lambda draw: base64.b64encode(draw.randbytes(30)).decode(),
}
ANY_PASSWORD = [
    "DB_PASSWORD=@",
    "DB_HOST=db\nDB_PASSWORD=@\nDB_PORT=5432",
    "export PGPASSWORD=@",
    '{"password": "@"}',
    "password: @",
    "spring.datasource.password=@",
    "password = '@'",
    "docker run -e MYSQL_ROOT_PASSWORD=@ mysql",
    "My password is @ and it fails",
    "- name: DB_PASSWORD\n  value: @",
    "JWT_SECRET=@",
]
ANY_TOKEN = [
    "AWS_SECRET_ACCESS_KEY=@",
    "password    = @",
    'password: str = "@"',
    'const apiKey: string = "@";',
    'os.environ["DB_PASSWORD"] = "@"',
    "<password>@</password>",
    '<add key="DbPassword" value="@" />',
    "<key>ApiToken</key>\n<string>@</string>",
    "CREATE USER app WITH PASSWORD '@';",
    "CREATE USER app IDENTIFIED BY '@';",
    "Driver={SQL};UID=sa;PWD={@};",
    "AccountName=shop;AccountKey=@;EndpointSuffix=core.example",
    "mysql -uroot -p@ shop",
    "sshpass -p '@' ssh host",
    "redis-cli -h cache -a @ ping",
    "deploy --token @ --force",
    "deploy --api-key=@",
    '{"user":"app","pass":"@"}',
    '[{"name":"API_TOKEN","value":"@"}]',
    "{'client_secret' => '@'}",
    "ENCRYPTION_KEY=@",
    "AZURE_OPENAI_KEY=@",
    "SECRET_KEY_BASE=@",
    "DB_PASSWORD_PROD=@",
    "signingKey: @",
    "x-functions-key: @",
    "ENV DB_PASSWORD @",
    "machine host login ann password @",
    "requirepass @",
    'define("DB_PASSWORD", "@");',
    'source.setPassword("@");',
    "| password | @ |",
    "password\t@",
    "Password:\n@",
    "Cookie: sessionid=@; theme=dark",
    "Set-Cookie: _shop=@; Path=/; HttpOnly",
    "https://files.example/f?sv=2022-11-02&sp=r&sig=@",
    "https://files.example/f?X-Amz-Signature=@&x=1",
    "The secret password=@",
    *(f"{name}=@" for name in ("S3_SECRET", "CACHE_PASSWORD", "PROJECT_TOKEN", "FB_PAGE_TOKEN", "PROFILE_KEY")),
    *(f"{name}=@" for name in ("DBPASS", "APPKEY", "API_KEYS", "API_KEY_PRODUCTION_EU_WEST", "GITHUB_PAT", "WPA_PSK")),
    'apiKeyProd = "@"',
    "Пароль: @",
    "密码：@",
    '{"password": ["@"]}',
    '{"password": {"value": "@"}}',
    "Password (admin): @",
    'if password == "@":',
]
ORDINARY = [
    "The key point is that 3 of 4 pass the test. The key 2024 findings: tokens cost $0.002.",
    '{"key": "title", "sort_key": "2024-01-15T10:00:00Z", "idempotency_key": "a1b2c3d4e5f6a7b8"}',
    '{"key": "550e8400-e29b-41d4-a716-446655440000", "session_id": "a1b2c3d4e5f6a7b8", "pass": true}',
    '["username", "password", "email"]',
    'input("Password: ")\nprint("password:", password)\nurl = "password=" + password + "&x=1"',
    "PASSWORD_FILE=/run/secrets/db\nPASSWORD_MIN_LENGTH=12\nTOKEN_URL=https://id.example/v2/token",
    "password = request.form['password']\ntoken = jwt.encode(payload, key)\nkey = hashlib.sha256(data)",
    "self.password = new_password\nsorted(rows, key=lambda row: row[1])\nconst token = getToken2();",
    "Reset your password 24/7, or change the password to something longer. Boarding pass: AB1234567",
    "Result: pass\nBypass: enabled\nThe monkey 1a2b3c4d5e6f7 and the token limit is 128000.",
    "password:\n  type: string\n  minLength: 8",
    "sec_key = base64.b64encode(os.urandom(16))\nconnect(webhook_secret=webhook_secret or other)",
    "Pass `max_retries=3` when you create the client, or pass --max-retries=3 and pass timeout=30.0",
    "s3_key=q7Zk2mXv9LpR4tWb",
    "Use the --password option, or arguments to pass to `svn`.",
    "The password is complex. Your password is temporary.\npassword VARCHAR(255) NOT NULL",
    '{"prompt_tokens": 123456789012, "keys": ["first_name", "last_name"], "nextPageToken": "q7Zk2mXv9LpR4tWb"}',
    "def login(user):\n    password = entered\n    token = other\nclass A:\n    password: SecretStr",
    "mysql -u root -p shop and mkdir -p build2024",
    "Mobile: 1 200 000 users. The call 2024-01-15 took long. Cookie: theme=dark; lang=en-GB",
]


def survivors(form, kinds, count, wrap=lambda text: text):
    """The values of which four characters in a row are left."""
    draw = random.Random(form)
    values = [VALUES[kind](draw) for kind in kinds for _ in range(count)]
    left = [PLACEHOLDER.sub("\0", wrap(form.replace("@", value))) for value in values]
    return [
        value
        for value, text in zip(values, left, strict=True)
        if any(value[at : at + 4] in text and value[at : at + 4] not in form for at in range(len(value) - 3))
    ]


def masked_in_json(text):
    return json.loads(mask(json.dumps({"output": text, "code": 0}, ensure_ascii=False)))["output"]


@pytest.mark.parametrize("wrap", [mask, masked_in_json])
@pytest.mark.parametrize("form", ANY_PASSWORD)
def test_a_password_of_any_characters_is_masked(form, wrap):
    assert survivors(form, ["password"], 100, wrap) == []


@pytest.mark.parametrize("wrap", [mask, masked_in_json])
@pytest.mark.parametrize("form", ANY_PASSWORD + ANY_TOKEN)
def test_a_token_is_masked_and_its_surroundings_stay(form, wrap):
    assert survivors(form, ["token", "hex", "base64"], 20, wrap) == []
    assert PLACEHOLDER.sub("@", wrap(form.replace("@", "q7Zk2mXv9LpR4tWb"))) == form


@pytest.mark.parametrize("text", ORDINARY)
def test_prose_and_code_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("phone: @", "415-555-0133"),
        ('{"phone_number": "@"}', "(415) 555-0133"),
        ("Call me on @ after 5", "020 7946 0958"),
        ("card ending 1111, CVC @", "737"),
        ("The security code is @.", "7373"),
        ("My PIN is @.", "4821"),
        ("redis:\n  REDIS_PASSWORD: @\n", "mysecretpassword"),
        ("POSTGRES_PASSWORD: @", "example_pass"),
        ("password: @", "Winter-Is-Coming"),
        ("[db]\npassword = @\nport = 5432", "letmein"),
        ("DB_PASSWORD=@", "enterprise"),
        ("GET /users?email=@&page=2", "ann.lee%40example.com"),
        ("to @", "jose\u0301@example.es"),
    ],
)
def test_labelled_numbers_and_encoded_addresses(form, value):
    assert PLACEHOLDER.sub("@", mask(form.replace("@", value))) == form


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("app.password", "swordfish"),
        ("app.password", 48211337),
        ("http.request.header.x-api-key", ["q7Zk2mXv9LpR4tWb"]),
        ("app.login", {"pwd": "swordfish"}),
        ("app.card", 4111111111111111),
        ("app.card", 4111111111111111.0),
        ("user.ssn", 123456789),
        ("user.phone", 4155550133),
        ("user.id", "ann@example.com"),
    ],
)
def test_an_attribute_is_masked_by_its_key_and_as_a_number(key, value):
    masked = MASKER.value(key, value, SALT)
    assert len(PLACEHOLDER.findall(str(masked))) == 1
    assert not set(PLACEHOLDER.sub("", str(masked))) - set("[]{}': pwd")
    assert MASKER.value(key, masked, SALT) == masked


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("app.tenant", "acme"),
        ("gen_ai.usage.input_tokens", 123456),
        ("session.id", "a1b2c3d4e5f6a7b8"),
        ("app.password_set", True),
        ("feature_flag.key", "new-checkout-v2"),
        ("app.price", 12.0),
    ],
)
def test_other_attributes_stay(key, value):
    assert MASKER.value(key, value, SALT) is value


@pytest.mark.parametrize(("header", "form"), [("authorization", "Basic @"), ("cookie", "sid=@; theme=dark")])
def test_a_recorded_header_is_masked(header, form):
    [masked] = MASKER.value(f"http.request.header.{header}", [form.replace("@", "Ym9iOmh1bnRlcjI=")], SALT)
    assert PLACEHOLDER.sub("@", masked) == form


CROWDS = ["password=", "key=", "pw=abcd&", "pw='", 'key: "', "pw=“", "pw>", "pw=(\n", "mysql -p'", "cookie: a="]


@pytest.mark.parametrize("wrap", [mask, masked_in_json])
@pytest.mark.parametrize("unit", CROWDS)
def test_no_secret_hides_in_a_crowd_of_labels(unit, wrap):
    crowd = unit * (6000 // len(unit))
    masked = wrap(f"Before\n{crowd} \napi_key=q7Zk2mXv9LpR4tWb \n{crowd}\n{'Calm. ' * 400}\nAfter")
    assert "q7Zk" not in masked
    assert masked.startswith("Before\n")
    assert masked.endswith("\nAfter")


def test_a_crowd_of_labels_is_one_credential():
    assert PLACEHOLDER.sub("@", mask("key=" * 5000)) == PLACEHOLDER.sub("@", masked_in_json("key=" * 5000)) == "key=@"


@pytest.mark.parametrize("row", ["password=tulip{}\n", "user=ann&password=tulip{}&", "\\nPWD=tulip{}\\n"])
def test_a_dense_list_of_passwords_is_no_crowd(row):
    masked = mask("".join(row.format(number) for number in range(1000, 3000)) + "next=1")
    assert PLACEHOLDER.sub("@", masked) == row.replace("tulip{}", "@") * 2000 + "next=1"


@pytest.mark.parametrize("row", ["pass,1\n", '"pass",', '{"key":true,"name":"something","other":"thing"},'])
def test_dense_labels_without_secrets_stay(row):
    assert mask(row * 2000) == row * 2000


def test_a_long_value_is_not_cut_inside_a_character():
    assert "é" * 2000 not in mask("password=x" + "é" * 5000)


def test_a_key_that_ends_like_a_label_labels_nothing():
    line = '"GET /a?api_key=@ HTTP/1.1" 200'
    assert PLACEHOLDER.sub("@", mask(line.replace("@", "q7Zk2mXv9LpR4tWb5sPw"))) == line


def test_a_label_without_a_value_does_not_take_the_next_setting():
    settings = "PASSWORD=\\nLOG_LEVEL=debug "
    assert mask(settings * 9) == settings * 9


def test_a_value_that_ends_in_a_placeholder_leaves_no_bracket():
    assert PLACEHOLDER.sub("@", mask('pw:"499-31-2321 now')) == "pw:@ now"


def test_a_password_has_one_placeholder_with_and_without_a_full_stop():
    assert mask("Password: hunter2.") == mask("Password: hunter2") + "."


def test_a_password_after_an_escaped_no_break_space_is_masked():
    assert "q7Zk" not in mask(json.dumps({"text": "Password:\u00a0q7Zk2mXv9LpR"}))


@pytest.mark.parametrize("blank", ["\n", "\r", "\t"])
def test_a_short_label_after_an_escaped_blank_is_not_the_end_of_a_word(blank):
    assert "Weber" not in mask(json.dumps({"text": f"user: ann{blank}pwd: 'Weber1872#F'"}))


def test_a_password_on_the_next_line_of_a_printed_string_is_masked():
    form = repr("Welcome\nPassword:\n@\nBye")
    assert PLACEHOLDER.sub("@", mask(form.replace("@", "q7Zk2mXv9LpR"))) == form


def test_a_password_may_begin_like_an_escape():
    assert PLACEHOLDER.sub("@", mask("DB_PASSWORD=\\nq7Zk2mXv")) == "DB_PASSWORD=@"


def test_a_closing_tag_labels_nothing():
    line = "<password>@</password><apiToken>@</apiToken><role>administrator</role>"
    assert (
        PLACEHOLDER.sub("@", mask(line.replace("@", "q7Zk2mXv9LpR4tWb5s", 1).replace("@", "9fK2mQ7xLp0ZtR4v"))) == line
    )
