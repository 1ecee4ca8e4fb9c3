import os
import shutil
import signal

from tests.faults.calls import SCORE, send_calls, wait_for_scores
from tests.support.judge_server import KEY
from tests.support.spans import llm_span, request

RELOADED, REJECTED = "config reloaded", "the edit was rejected, and the old config stays in use"


def next_request(service, judge, sink, evaluator="bias"):
    wait_for_scores(sink, send_calls(service, 1, attributes={"tenant": "acme"}), [evaluator])
    return judge.requests[-1]


def test_edits_take_effect_and_bad_ones_do_not(services, judge, sink, tmp_path):
    policy, tenants = tmp_path / "policy.md", tmp_path / "tenants"
    policy.write_text("Refunds take 5 days.")
    tenants.mkdir()
    (tenants / "other.md").write_text("Other ships by road.")
    contexts = {"policy": {"file": "policy.md"}, "tenant": {"dir": "tenants", "key": "attributes.tenant"}}
    service = services.start(contexts=contexts, rules=[{"evaluators": ["toxicity"]}])
    assert next_request(service, judge, sink, "toxicity").evaluators == ["toxicity"]

    config = services.write(
        contexts=contexts,
        evaluators={"bias": {"prompt": "Mind the accents."}},
        rules=[{"evaluators": ["bias"], "contexts": list(contexts)}],
    )
    service.wait_for_log(RELOADED)
    asked = next_request(service, judge, sink)
    assert "Mind the accents." in str(asked.body) and "5 days" in asked.text

    policy.write_text("Refunds take 9 days.")
    service.wait_for_log(RELOADED, 2)
    assert "9 days" in next_request(service, judge, sink).text

    (tenants / "acme.md").write_text("Acme ships by air.")
    service.wait_for_log(RELOADED, 3)
    assert "by air" in next_request(service, judge, sink).text

    good = config.read_text()
    bad_edits = [good.replace("- bias", "- bais"), good.replace(KEY, f"{KEY}: ["), ""]
    for number, edit in enumerate(bad_edits, 1):
        config.write_text(edit)
        assert "evalproc.yaml" in service.wait_for_log(REJECTED, number)["problem"]
        assert next_request(service, judge, sink).evaluators == ["bias"]
    assert service.metric("evalproc_config_reloads_total", result="rejected") == 3


def test_sighup_reloads_a_change_that_left_no_trace(services, judge, sink, tmp_path):
    (policy := tmp_path / "policy.md").write_text("Refunds take 5 days.")
    service = services.start(
        contexts={"policy": {"file": "policy.md"}}, rules=[{"evaluators": ["bias"], "contexts": ["policy"]}]
    )
    before = policy.stat()
    policy.write_text("Refunds take 9 days.")
    os.utime(policy, ns=(before.st_atime_ns, before.st_mtime_ns))
    service.process.send_signal(signal.SIGHUP)
    service.wait_for_log(RELOADED)
    assert "9 days" in next_request(service, judge, sink).text


def test_an_edit_to_a_checks_module(services, sink, tmp_path):
    (module := tmp_path / "house.py").write_text("def style(answer): return 0.2")
    service = services.start(
        evaluators={"style": {"check": {"python": "house:style"}}}, rules=[{"evaluators": ["style"]}]
    )
    module.write_text("def style(answer): return 0.75")
    service.wait_for_log(RELOADED)
    assert wait_for_scores(sink, send_calls(service, 1), ["style"])[0][SCORE] == 0.75

    services.config_file.write_text(services.config_file.read_text().replace("- style", "- stile"))
    service.wait_for_log(REJECTED)
    module.write_text("def style(answer): return 0.125")
    service.wait_for_log(REJECTED, 2)
    assert wait_for_scores(sink, send_calls(service, 1), ["style"])[0][SCORE] == 0.75


def test_a_config_map_swap(services, judge, sink, tmp_path):
    def publish(version, evaluator, policy):
        """As the kubelet does: the files are links through `..data`, which is replaced in one step."""
        (folder := tmp_path / version).mkdir()
        shutil.move(configs[evaluator], folder / "evalproc.yaml")
        (folder / "policy.md").write_text(policy)
        (tmp_path / "..data_tmp").symlink_to(version)
        (tmp_path / "..data_tmp").replace(tmp_path / "..data")

    configs = {
        evaluator: services.write(
            contexts={"policy": {"file": "policy.md"}},
            rules=[{"evaluators": [evaluator], "contexts": ["policy"]}],
        ).rename(tmp_path / evaluator)
        for evaluator in ("bias", "toxicity")
    }
    publish("..1", "bias", "Refunds take 5 days.")
    for name in ("evalproc.yaml", "policy.md"):
        (tmp_path / name).symlink_to(f"..data/{name}")
    service = services.another()
    assert "5 days" in next_request(service, judge, sink).text

    publish("..2", "toxicity", "Refunds take 9 days.")
    shutil.rmtree(tmp_path / "..1")
    service.wait_for_log(RELOADED)
    assert "9 days" in next_request(service, judge, sink, "toxicity").text


def test_a_run_rule_added_while_running(services, sink):
    service = services.start(join={"settle": 0.05})
    services.write(join={"settle": 0.05}, rules=[{"target": "run", "evaluators": ["looping"]}])
    service.wait_for_log(RELOADED)
    assert wait_for_scores(sink, send_calls(service, 1), ["looping"])[0]["evalproc.target"] == "run"


def test_a_password_that_was_labelled_before_a_reload_stays_masked(services, judge, sink):
    service = services.start(rules=[{"evaluators": ["toxicity"]}])

    def say(prompt):
        spans = [llm_span(prompt=prompt, attributes={"session.id": "chat-1"})]
        service.send(request(spans))
        wait_for_scores(sink, spans, ["toxicity"])
        return judge.requests[-1].text

    say("My password is tulip-4417.")
    service.process.send_signal(signal.SIGHUP)
    service.wait_for_log(RELOADED)
    assert "Is [CREDENTIAL_" in say("Is tulip-4417 strong enough?")
