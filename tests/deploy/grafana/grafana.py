"""The committed dashboards, and what Grafana does to a query's variables."""

import json
import re
from urllib.parse import quote

from tests.support.tools import ROOT

FOLDER = ROOT / "deploy" / "grafana"


def load(name):
    return json.loads((FOLDER / "dashboards" / f"{name}.json").read_text())


def panels(name):
    """Those inside closed rows too."""
    return [each for panel in load(name)["panels"] for each in panel.get("panels", [panel])]


def queries(name, **chosen):
    """Each panel's queries by its title, with the chosen values or else the variables' defaults."""
    dashboard = load(name)
    variables = {variable["name"]: variable for variable in dashboard["templating"]["list"]}

    def fill(match):
        name, form = match.groups()
        variable = variables[name]
        value = chosen.get(name, variable["current"]["value"])
        if value == "$__all":
            return variable.get("allValue") or variable["query"].replace(",", "|")
        if form == "percentencode":
            return quote(value, safe="")
        assert form == "regex"
        values = [value] if isinstance(value, str) else value
        return "({})".format("|".join(re.sub(r"[-/\\^$*+?.()|[\]{}]", r"\\\g<0>", it) for it in values))

    def filled(query):
        query = re.sub(r"\$__(range|interval|rate_interval)", chosen.get("window", "1h"), query)
        return re.sub(r"\$\{(\w+):(\w+)\}", fill, query)

    return {panel["title"]: [filled(it["expr"]) for it in panel["targets"]] for panel in panels(name)}
