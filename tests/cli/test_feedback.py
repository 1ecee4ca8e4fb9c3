from tests.support.service import json_lines, run, write_config
from tests.support.sink import BAD_DATA

IDS = ("--trace-id", "ab" * 16, "--span-id", "cd" * 8)


def test_a_rating_goes_straight_to_the_configured_sink(tmp_path, sink):
    config = write_config(tmp_path, {"export": sink.settings("http/protobuf")})
    done = run(
        "feedback",
        *IDS,
        "--rating",
        "negative",
        "--comment",
        "Wrong.",
        "--service",
        "shop",
        "-c",
        config,
        "--json",
    )

    (line,), (record,) = json_lines(done.stdout), sink.records
    assert line["evalproc.result.id"] == record["evalproc.result.id"]
    found = [record[key] for key in ("span_id", "service.name", "evalproc.verdict", "gen_ai.evaluation.explanation")]
    assert found == ["cd" * 8, "shop", "yes", "Wrong."]

    sink.fault = lambda _: BAD_DATA
    refused = run("feedback", "ab" * 16, "cd" * 8, "positive", "-c", config)
    assert (refused.returncode, refused.stdout) == (1, "")


def test_with_nowhere_to_go_it_says_so(tmp_path):
    done = run("feedback", *IDS, "--rating", "neutral", cwd=tmp_path)
    assert json_lines(done.stdout)[0]["evalproc.classification"] == "neutral"
    assert "Only printed" in done.stderr
    assert run("feedback", "ab", "cd", "neutral", cwd=tmp_path).returncode == 2
