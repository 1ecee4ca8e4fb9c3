from xml.etree import ElementTree

import pytest

from evalproc.report import formats
from evalproc.report.html import plots

HOSTILE = '</text><script>alert("x")</script>'


def parsed(plot):
    return ElementTree.fromstring(f"<div>{plot}</div>")


def test_a_line_breaks_at_a_gap_and_its_name_stays_text():
    line = plots.Line(HOSTILE, [(0, 0), (0.25, 0.5), (0.5, None), (1, 1)])
    plot = parsed(plots.lines(HOSTILE, [line], x=plots.score_axis(), y=plots.share_axis()))
    assert [len(run.get("points").split()) for run in plot.iter("polyline")] == [2, 1]
    assert plot.find(".//script") is None
    assert "".join(plot.find(".//li").itertext()) == HOSTILE


def test_bars_are_as_long_as_their_values():
    plot = parsed(plots.bars("", [plots.Bar("a", 8), plots.Bar(HOSTILE, 2)]))
    full, quarter = (float(bar.get("width")) for bar in plot.findall(".//rect[@class='series-0']"))
    assert full == 4 * quarter


def test_a_histogram_marks_the_bins_over_the_threshold_however_small():
    plot = parsed(plots.histogram("", [10**6, 5, 0, 1], x=plots.score_axis(), threshold=0.5))
    assert [bar.get("class") for bar in plot.iter("rect")] == ["series-0", "series-0", "bad"]
    assert min(float(bar.get("height")) for bar in plot.iter("rect")) >= 2


@pytest.mark.parametrize("low", [0, 0.01, 0.3, 0.5, 0.79, 0.8, 0.999, 1])
def test_a_share_axis_holds_its_lowest_value(low):
    axis = plots.share_axis(low=low)
    assert 0 <= axis.low <= low
    assert axis.low < axis.high == 1


@pytest.mark.parametrize("seconds", [0, 1, 59, 7200, 10**5, 10**7, 10**9])
def test_a_time_axis_has_a_few_distinct_ticks(seconds):
    axis = plots.time_axis(10**9, 10**9 + seconds)
    assert 2 <= len({axis.text(tick) for tick in axis.ticks}) == len(axis.ticks) <= 8


def test_rounding_hides_no_failure():
    shares = [0, 0.0001, 0.5, 0.9999, 1, None]
    assert [formats.percent(share) for share in shares] == ["0%", "<0.1%", "50.0%", ">99.9%", "100%", "–"]
