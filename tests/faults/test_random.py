"""The short form of `python -m bench.faults`. `pytest -rP` shows each run's figures."""

from tests.faults.driver import PROCESS_FAULTS, QUEUE_FAULTS, Driver


def assert_nothing_lost(figures, call_count):
    print(figures)
    assert (figures.acknowledged, figures.lost) == (call_count, 0)
    assert figures.repeats_with_another_id == 0
    assert figures.failed == figures.poison > 0


def test_nothing_is_lost_on_sqlite(tmp_path):
    outages = ("judge_down", "rate_limit", "judge_html", "sink_html", "sink_broken")
    faults = (*PROCESS_FAULTS, *outages, *QUEUE_FAULTS["sqlite"])
    assert_nothing_lost(Driver(tmp_path, seed=1).run(1200, faults), 1200)


def test_nothing_is_lost_on_kafka(tmp_path, restartable_kafka):
    driver = Driver(tmp_path, seed=1, kafka=restartable_kafka)
    assert_nothing_lost(driver.run(1000, (*PROCESS_FAULTS, "kill_broker")), 1000)
