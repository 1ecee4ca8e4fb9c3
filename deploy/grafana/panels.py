"""The few kinds of panel that the dashboards are made of."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, TypeVar

from grafana_foundation_sdk.builders import barchart, common, loki, prometheus, stat, table, timeseries
from grafana_foundation_sdk.builders import dashboard as build
from grafana_foundation_sdk.models import common as kinds
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

Panel = TypeVar("Panel", stat.Panel, timeseries.Panel, barchart.Panel, table.Panel)

_LOKI = model.DataSourceRef("loki", "${loki}")
_PROMETHEUS = model.DataSourceRef("prometheus", "${prometheus}")
COUNT, RATE, USD = "locale", "percentunit", "currencyUSD"
_DECIMALS = {RATE: 1, USD: 4, COUNT: 0}
COLOURS = {"pass": "green", "fail": "red", "error": "orange", "not_applicable": "text"}


@dataclass(frozen=True)
class Column:
    label: str  # the value of `column` in its series
    title: str
    unit: str = COUNT


@dataclass(frozen=True)
class Fold:
    """A row that starts closed, so that its panels run no query until somebody opens it."""

    title: str
    panels: Sequence[Any]


def dashboard(name: str, description: str, variables: Sequence[Any], *panels: Any, refresh: str) -> build.Dashboard:
    others = build.DashboardLink("evalproc").type(model.DashboardLinkType.DASHBOARDS).tags(["evalproc"])
    made = (
        build.Dashboard(f"evalproc: {name}")
        .uid(f"evalproc-{name}")
        .description(description)
        .tags(["evalproc"])
        .time("now-1h", "now")
        .refresh(refresh)
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .link(others.keep_time(True))
        .variables(list(variables))
    )
    numbers = itertools.count(1)
    for panel in panels:
        if isinstance(panel, Fold):
            row = build.Row(panel.title).id(next(numbers)).collapsed(True)
            for each in panel.panels:
                row.with_panel(each.id(next(numbers)))
            made.with_row(row)
        else:
            made.with_panel(panel.id(next(numbers)))
    return made


def colour_steps(first: str, *later: tuple[float, str]) -> build.ThresholdsConfig:
    """A colour, and the values from which it changes."""
    levels = [model.Threshold(None, first), *(model.Threshold(*level) for level in later)]
    return build.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(levels)


def transformation(name: str, **options: Any) -> model.DataTransformerConfig:
    return model.DataTransformerConfig(name, options=options)


def arranged(titles: Mapping[str, str]) -> list[model.DataTransformerConfig]:
    """Keeps these fields, in this order and under these titles."""
    order = {field: place for place, field in enumerate(titles)}
    return [
        transformation("filterFieldsByName", include={"names": list(titles)}),
        transformation("organize", indexByName=order, renameByName=dict(titles)),
    ]


def properties(**values: Any) -> list[model.DynamicConfigValue]:
    """For an override. `custom_width` stands for `custom.width`."""
    return [model.DynamicConfigValue(name.replace("_", "."), value) for name, value in values.items()]


def in_outcome_colours(panel: Panel) -> Panel:
    for name, colour in COLOURS.items():
        panel.override_by_name(name, properties(color={"mode": "fixed", "fixedColor": colour}))
    return panel


@dataclass(frozen=True)
class PanelMaker:
    """Makes the panels of one data source."""

    source: model.DataSourceRef

    def tile(self, title: str, about: str, query: str, unit: str = COUNT, width: int = 4) -> stat.Panel:
        return (
            self._panel(stat.Panel(), title, about, unit, width, 4)
            .with_target(self._instant(query))
            .graph_mode(kinds.BigValueGraphMode.NONE)
            .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
            .thresholds(colour_steps("text"))
        )

    def tiles(self, title: str, about: str, query: str, width: int) -> stat.Panel:
        """A count for each series, under the value of its label."""
        each_row = common.ReduceDataOptions().values(True).calcs(["lastNotNull"])
        panel = self.tile(title, about, query, width=width).reduce_options(each_row)
        return panel.text_mode(kinds.BigValueTextMode.VALUE_AND_NAME)

    def over_time(
        self, title: str, about: str, queries: Mapping[str, str], unit: str = "short", width: int = 12
    ) -> timeseries.Panel:
        """`queries` are by their legend."""
        legend = common.VizLegendOptions().show_legend(True).placement(kinds.LegendPlacement.BOTTOM)
        panel = (
            self._panel(timeseries.Panel(), title, about, unit, width, 8)
            .legend(legend.display_mode(kinds.LegendDisplayMode.LIST))
            .tooltip(common.VizTooltipOptions().mode(kinds.TooltipDisplayMode.MULTI))
            .line_width(2)
            .max_data_points(120)
        )
        for letter, (name, query) in zip(ascii_uppercase, queries.items(), strict=False):
            target = loki.Dataquery().query_type("range") if self.source is _LOKI else prometheus.Dataquery().range()
            panel.with_target(target.expr(query).legend_format(name).ref_id(letter))
        if self.source is _LOKI:
            panel.interval("1m")
        return panel.axis_soft_max(1) if unit == RATE else panel.min(0)

    def outcomes_over_time(self, title: str, about: str, queries: Mapping[str, str]) -> timeseries.Panel:
        panel = self.over_time(title, about, queries).draw_style(kinds.GraphDrawStyle.BARS).fill_opacity(80)
        return in_outcome_colours(panel).line_width(0).stacking(common.StackingConfig().mode(kinds.StackingMode.NORMAL))

    def bars(self, title: str, about: str, query: str, by: str, width: int = 12) -> barchart.Panel:
        """A bar for each value of the label `by`."""
        return (
            self._panel(barchart.Panel(), title, about, COUNT, width, 8)
            .with_target(self._instant(query, as_table=True))
            .with_transformation(transformation("sortBy", sort=[{"field": by}]))
            .x_field(by)
            .legend(common.VizLegendOptions().show_legend(False))
            .color_scheme(build.FieldColor().mode(model.FieldColorModeId.FIXED).fixed_color("blue"))
            .no_value("None")
        )

    def breakdown(
        self, title: str, about: str, heading: str, query: str, columns: Sequence[Column], width: int = 12
    ) -> table.Panel:
        """A table from one query, each of whose series has the labels `row` and `column`."""
        panel = self._panel(table.Panel(), title, about, "string", width, 8).show_header(True)
        for column in columns:
            # A group with nothing to count is missing from the query's result.
            missing = "0" if column.unit == COUNT else "–"
            look = properties(unit=column.unit, decimals=_DECIMALS[column.unit], noValue=missing, custom_width=90)
            panel.override_by_name(column.title, look)
        matrix = transformation(
            "groupingToMatrix", rowField="row", columnField="column", valueField="Value #A", emptyValue="null"
        )
        titles = {"row\\column": heading} | {column.label: column.title for column in columns}
        return panel.with_target(self._instant(query, as_table=True)).transformations([matrix, *arranged(titles)])

    def _panel(self, panel: Panel, title: str, about: str, unit: str, width: int, height: int) -> Panel:
        panel.title(title).description(about).datasource(self.source).unit(unit).span(width).height(height)
        return panel.decimals(_DECIMALS[unit]) if unit in _DECIMALS else panel

    def _instant(self, query: str, *, as_table: bool = False) -> Any:
        if self.source is _LOKI:  # Grafana makes a table of every instant result from Loki
            return loki.Dataquery().query_type("instant").expr(query).ref_id("A")
        form = PromQueryFormat.TABLE if as_table else PromQueryFormat.TIME_SERIES
        return prometheus.Dataquery().instant().format(form).expr(query).ref_id("A")


LOKI, PROMETHEUS = PanelMaker(_LOKI), PanelMaker(_PROMETHEUS)
