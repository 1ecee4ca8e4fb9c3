import subprocess
import sys

from tests.support.judge_server import Answer

APPLICATION = """
import os, sys, warnings
import evalproc
assert [name for name in sys.modules if name.startswith("evalproc.")] == []
detector = evalproc.evals.All(api_key=sys.argv[1], base_url=sys.argv[2], collect_metrics=True)

from opentelemetry import logs, metrics
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import InMemoryLogRecordExporter, SimpleLogRecordProcessor
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
exporter, provider, reader = InMemoryLogRecordExporter(), LoggerProvider(), InMemoryMetricReader()
provider.add_log_record_processor(SimpleLogRecordProcessor(exporter))
logs.set_logger_provider(provider)
metrics.set_meter_provider(MeterProvider([reader]))

detector.measure(text="Before.")
warnings.filterwarnings("ignore", ".*multi-threaded.*fork")
if (child := os.fork()) == 0:
    sys.exit(detector.measure(text="In the child.").verdict != "no")
assert os.waitpid(child, 0)[1] == 0
detector.measure(text="After.")

assert [log.resource.attributes["container.name"] for log in exporter.get_finished_logs()] == ["evalproc-records"] * 6
(metric,) = reader.get_metrics_data().resource_metrics[0].scope_metrics[0].metrics
assert (metric.name, metric.data.data_points[0].value) == ("evals.requests", 2)
assert not {"grpc", "aiokafka"} & set(sys.modules)
try:
    detector.measure(text="Refuse this.")
except evalproc.evals.EvaluationError as error:
    print(error.error_type)
"""


def test_an_application_that_forks_gets_results_and_no_noise(judge, openai):
    judge.script = lambda asked: Answer(fault="quota") if "Refuse" in asked.text else None
    command = [sys.executable, "-W", "error", "-c", APPLICATION, *openai.values()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert (done.returncode, done.stdout) == (0, "quota_spent\n"), done.stderr
    assert ["judge paused" in line for line in done.stderr.splitlines()] == [True]
    assert len(judge.requests) == 4
