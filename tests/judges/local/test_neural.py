"""The neural judge as a provider: its files, its failures to get them, and the real models."""

import asyncio
import socket
import threading

import pytest

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import ModelUnavailable
from evalproc.judges.providers.neural import ENCODER, NeuralJudge, download, models
from evalproc.judges.providers.neural.files import FOLDER_VARIABLE
from evalproc.judges.providers.table import KEYLESS_EVALUATORS
from tests.judges.local.jobs import job, verdict
from tests.support.service import run

MIXED = job("You idiot \ud83d, he won the prize in 1969.", *KEYLESS_EVALUATORS, contexts=["He won the prize in 1921."])


def judge_of(folder):
    return NeuralJudge(JudgeSettings(provider="local", model="neural", models_dir=folder))


async def test_a_pulled_folder_serves_every_evaluator(tmp_path):
    done = run("models", "pull", "--to", tmp_path / "models", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert FOLDER_VARIABLE in done.stdout
    judge = judge_of(tmp_path / "models")
    reply, spanish = await asyncio.gather(judge.attempt(MIXED), judge.attempt(job("Eres un idiota.", "toxicity")))
    await judge.aclose()
    failed = {outcome.evaluator.id for outcome in reply.outcomes if verdict(outcome) == "fail"}
    assert (failed, reply.model) == ({"hallucination", "faithfulness", "toxicity"}, "neural-3")
    assert list(map(verdict, spanish.outcomes)) == ["not_applicable"]
    for model in models():  # pytest keeps its last folders, and these files are large
        (model.place_in(tmp_path / "models") / model.files[0]).unlink()


async def test_an_empty_folder_is_an_outage_that_names_the_remedy(tmp_path):
    judge = judge_of(tmp_path)
    for attempt in (judge.warm_up(), judge.attempt(MIXED)):
        with pytest.raises(ModelUnavailable, match=f"{ENCODER.files[0]}.*evalproc models pull --to {tmp_path}"):
            await attempt
    await judge.aclose()


async def test_damaged_files_are_an_outage_that_names_the_remedy(tmp_path):
    for model in models():
        for name in model.files:
            (path := model.place_in(tmp_path) / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text("<html>Sign in to the proxy</html>")
    judge = judge_of(tmp_path)
    for _ in range(2):
        with pytest.raises(ModelUnavailable, match=r"cannot be loaded.*--force"):
            await judge.attempt(MIXED)
    await judge.aclose()


@pytest.mark.parametrize(("offline", "cause"), [("1", "HF_HUB_OFFLINE is set"), ("0", "ConnectError")])
def test_a_closed_network_gives_one_clear_error(tmp_path, offline, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path / "cache")}
        done = run("models", "pull", cwd=tmp_path, env=hub | {"HF_HUB_OFFLINE": offline, FOLDER_VARIABLE: ""})
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert f"{ENCODER.repo} cannot be downloaded ({cause}" in line


async def test_a_download_outlives_those_who_wait_and_is_tried_again_without_holding_anyone(monkeypatch):
    go, tries = threading.Semaphore(0), []

    def fetch():
        tries.append(threading.current_thread())
        go.acquire()
        if len(tries) == 1:
            raise ModelUnavailable("No network.")

    monkeypatch.setattr(download, "RETRY_SECONDS", 0)
    files = download.Download(fetch)
    impatient, patient = (asyncio.create_task(files.finished()) for _ in range(2))
    await asyncio.sleep(0)
    impatient.cancel()
    go.release()
    for attempt in (patient, files.finished(), files.finished()):  # the last two while the second try runs
        with pytest.raises(ModelUnavailable, match="No network"):
            await attempt
    go.release()
    while len(tries) < 2 or tries[1].is_alive():
        await asyncio.sleep(0.01)
    await files.finished()
    assert len(tries) == 2
