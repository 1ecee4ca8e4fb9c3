"""`python -m bench.exits [RUNS]`: whether short-lived programs that have used HTTP end without a signal.

A library's own threads can abort an interpreter that is shutting down, and most often do so on busy cores.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack

from tests.support.judge_server import KEY, JudgeServer
from tests.support.service import write_config
from tests.support.sink import BAD_DATA, Sink

MEASURE = """
import sys
from evalproc.evals import Hallucination

detector = Hallucination(provider="openai", base_url=sys.argv[1], api_key=sys.argv[2])
print(detector.measure(prompt="When does it open?", contexts=["At nine."], text="At nine.").score)
"""
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"


def endings(command, runs, expected):
    """How often each status came. A signal is a negative one."""
    found = Counter()
    for _ in range(runs):
        ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert ended.returncode < 0 or expected in ended.stdout + ended.stderr, ended.stderr
        found[ended.returncode] += 1
    return found


def main(runs):
    with ExitStack() as stack:
        sink, judge = stack.enter_context(Sink()), stack.enter_context(JudgeServer())
        sink.fault = lambda _: BAD_DATA
        config = write_config(
            stack.enter_context(tempfile.TemporaryDirectory()), {"export": sink.settings("http/protobuf")}
        )
        for _ in range(os.cpu_count()):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", SPIN])).kill)
        feedback = ["-m", "evalproc", "feedback", "1" * 32, "2" * 16, "negative", "-c", str(config)]
        programs = {
            "`evalproc feedback` to a sink that answers 400": (feedback, "HTTP 400"),
            "A script that calls `measure`": (["-c", MEASURE, f"{judge.url}/v1", KEY], "0.1"),
        }
        signals = 0
        for name, (arguments, expected) in programs.items():
            found = endings([sys.executable, *arguments], runs, expected)
            signalled = sum(count for status, count in found.items() if status < 0)
            print(f"{name:50}{signalled} of {runs} ended by a signal; statuses {dict(found)}", flush=True)
            signals += signalled
    return signals


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench.exits", description=__doc__)
    parser.add_argument("runs", nargs="?", type=int, default=300)
    sys.exit(bool(main(parser.parse_args().runs)))
