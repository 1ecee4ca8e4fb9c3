from tests.faults.calls import records_of, send_calls, wait_for_metric, wait_for_scores
from tests.support.service import after

BUGS = """
from evalproc.emit.sinks import otlp
from evalproc.service.workers import handler as handling

def plant(module, name, word):
    sound = getattr(module, name)
    def buggy(first, *rest, **options):
        if word in repr(first):
            raise ValueError(repr(first))
        return sound(first, *rest, **options)
    setattr(module, name, buggy)

plant(handling, "records", "Breaks the worker.")
plant(otlp, "encode_request", "Breaks the sink.")
"""


def test_a_bug_that_one_job_meets_costs_that_job_alone_until_it_is_mended(services, sink):
    service = services.start(launcher=after(BUGS))
    unlucky = send_calls(service, 1, answer="Breaks the worker.") + send_calls(service, 1, answer="Breaks the sink.")
    wait_for_scores(sink, send_calls(service, 10))
    wait_for_metric(service, "jobs_finished_total", 2, result="dead")
    assert records_of(sink, unlucky) == []
    assert sorted(line["reason"] for line in service.log("dead letter")) == [
        "internal_error",
        "sink_rejected",
    ]
    assert service.stop() == 0

    services.another().queue("replay")
    wait_for_scores(sink, unlucky)
