import json
import re
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import pytest

from deploy.grafana.generate import FOLDER, dashboards
from tests.deploy.grafana.grafana import load, queries

NAMES = ("overview", "evaluator", "operations")


def test_the_committed_dashboards_are_current():
    committed = {path: path.read_text() for path in FOLDER.iterdir()}
    assert committed == dashboards(), "run python -m deploy.grafana.generate"


@pytest.mark.parametrize("name", NAMES)
def test_every_variable_is_declared_and_used(name):
    dashboard = load(name)
    used = set(re.findall(r"\$\{([a-z]\w*)", json.dumps(dashboard["panels"])))
    assert used == {variable["name"] for variable in dashboard["templating"]["list"]}


@pytest.mark.parametrize("name", NAMES)
def test_panels_fill_their_rows_and_do_not_overlap(name):
    places = [each["gridPos"] for panel in load(name)["panels"] for each in (panel, *panel.get("panels", ()))]
    cells = [
        {(x, y) for x in range(it["x"], it["x"] + it["w"]) for y in range(it["y"], it["y"] + it["h"])} for it in places
    ]
    assert not any(one & other for one, other in combinations(cells, 2))
    assert sum(map(len, cells)) == 24 * max(it["y"] + it["h"] for it in places)


def test_a_result_links_to_its_span():
    panel = load("evaluator")["panels"][-1]
    settings = [it for override in panel["fieldConfig"]["overrides"] for it in override["properties"]]
    (url,) = [it["value"][0]["url"] for it in settings if it["id"] == "links"]
    url = re.sub(r"\$\{(?:__data\.fields\.)?(\w+):percentencode\}", r"the-\1", url)
    (pane,) = json.loads(parse_qs(urlsplit(url).query)["panes"][0]).values()
    assert (pane["datasource"], pane["queries"][0]["query"]) == ("the-tempo", "the-trace_id")
    assert pane["panelsState"] == {"trace": {"spanId": "the-span_id"}}


def test_the_overview_reads_only_its_own_streams_and_seldom():
    def scans(shown):
        return sum(target["expr"].count("_over_time(") for panel in shown for target in panel.get("targets", ()))

    overview = load("overview")
    assert (scans(overview["panels"]), overview["refresh"]) == (18, "5m")
    for name in ("overview", "evaluator"):
        for (query,) in queries(name).values():
            selectors = re.findall(r"(?:_over_time\(|^)(\{.*?)[,}]", query)
            assert set(selectors) == {"{container_name=~`(evalproc\\-records)`"}
