import gzip

import pytest

from evalproc.read.rows import read_rows
from evalproc.support.errors import InputError

ROWS = [("a", "Open?", ("At 9; daily.", "Café"), 'Say "9",\nplease.', True), ("b", "", (), "No.", False)]
FIRST = (
    '"id": "a", "prompt": "Open?", "contexts": ["At 9; daily.", "Café"], '
    '"text": "Say \\"9\\",\\nplease.", "label": true'
)
SECOND = '"id": "b", "prompt": NaN, "contexts": null, "response": "No.", "label": 0.0'
CELLS = '"[""At 9; daily."", ""Café""]"', '"Say ""9"",\nplease."'

SAME_ROWS = {
    "lines.jsonl": f"{{{FIRST}}}\r\n\r\n{{{SECOND}}}",
    "list.json": f"\ufeff[\n {{{FIRST}}},\n {{{SECOND}}}\n]",
    "wrapped.json": f'{{"name": "x", "rows": [{{{FIRST}}}, {{{SECOND}}}]}}',
    "plain.csv": f"id,prompt,contexts,text,label\na,Open?,{CELLS[0]},{CELLS[1]},true\nb,,,No.,false\n",
    "excel.csv": f"\ufeffsep=;\r\nAnswer;;\r\n;;;\r\n ID ;Prompt;Contexts;ANSWER;Label;\r\n"
    f"a;Open?;{CELLS[0]};{CELLS[1]};TRUE;\r\n;;;;;\r\nb;;;No.;FALSE\r\nExported today\r\n",
    "pandas.tsv": f"\tid\tquestion\tcontexts\ttext\tlabel\n0\ta\tOpen?\t['At 9; daily.', 'Café']\t{CELLS[1]}\tYes\n"
    "1\tb\t\t[]\tNo.\tno\n",
    "numbered.txt": f"id|prompt|Context 1|Context 2|text|label\na|Open?|At 9; daily.|Café|{CELLS[1]}|1\n"
    "id|prompt|Context 1|Context 2|text|label\nb||||No.|0\n",
}


def passages(row):
    return tuple(context.text for context in row.contexts)


def read(tmp_path, name, text, fields=()):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return list(read_rows(tmp_path / name, fields=fields))


@pytest.mark.parametrize("name", SAME_ROWS)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    rows = read(tmp_path, name, SAME_ROWS[name])
    found = [(row.id, row.content.prompt, passages(row), row.content.answer, row.has_problem) for row in rows]
    assert found == ROWS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": }\n', "line 3: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"reply": "b"}\n', "line 2: no `text` or `answer`, only reply"),
        ("a.jsonl", '{"answer": "a", "response": "b"}', "both answer and response"),
        ("a.jsonl", '{"text": "a", "label": "maybe"}', "line 1: the label is 'maybe'"),
        ("a.jsonl", "", "no rows"),
        ("a.json", '[{"text": "a"}, "b"]', "item 2: expected an object"),
        ("a.json", '{"text": {"0": "a", "1": "b"}}', "orient='records'"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.csv", "question,reply\na,b\n", "no header row"),
        ("a.csv", "id,text\n1,Yes, of course\n", "line 2: more cells than columns"),
        ("a.csv", 'id,text\n1,fine\n2,"never closed\n3,lost\n', "line 3: a quotation mark"),
        ("a.csv", "text,Text\na,b\n", "two columns are named 'text'"),
        ("a.csv", "text\ncafé\n".encode("cp1252"), "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        [row.has_problem for row in read(tmp_path, name, text)]


def test_a_passage_that_starts_with_a_bracket_stays_whole(tmp_path):
    rows = read(tmp_path, "a.csv", 'text,context\nx,"[1] We open at 9. [2] We close at 5."\ny,"[""cut"\n')
    assert [passages(row) for row in rows] == [("[1] We open at 9. [2] We close at 5.",), ('["cut',)]
    assert [row.id for row in rows] == [1, 2]


def test_only_columns_that_are_asked_for_become_fields(tmp_path):
    text = "text,Service,status,attributes.app.Tier,category\nx,shop,draft,gold,insult\ny,,,,\n"
    rows = read(tmp_path, "a.csv", text, {"attributes.app.Tier", "service"})
    assert [row.fields for row in rows] == [
        {"service": "shop", "attributes.app.Tier": "gold"},
        {},
    ]


@pytest.mark.parametrize("name", ["lines.jsonl", "list.json", "excel.csv"])
def test_a_gzipped_file_gives_the_same_rows(tmp_path, name):
    zipped = gzip.compress(SAME_ROWS[name].encode())
    contents = [row.content for row in read(tmp_path, name, SAME_ROWS[name])]
    assert [row.content for row in read(tmp_path, f"{name}.gz", zipped)] == contents
    with pytest.raises(InputError, match="ended before"):
        read(tmp_path, f"{name}.gz", zipped[:-20])


def test_an_empty_table_is_said_to_have_no_rows(tmp_path):
    with pytest.raises(InputError, match="it has no rows"):
        read(tmp_path, "empty.csv", "\r\n")
