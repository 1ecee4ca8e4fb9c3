"""The neural judge on hallucination, with the real model."""

import numpy as np
import pytest

from bench import keyless
from bench.grounding import graph
from bench.grounding.answers import written
from evalproc.judges.providers.local.grounding import by_words
from evalproc.judges.providers.neural.files import FOLDER_VARIABLE, ModelFiles
from evalproc.judges.providers.neural.grounding.deberta import LAYER, Deberta
from evalproc.judges.providers.neural.grounding.pairs import ClaimPair
from evalproc.judges.providers.neural.grounding.scoring import ClaimScorer
from evalproc.rules.contexts import NOTHING_FOUND
from tests.judges.local.jobs import job
from tests.judges.local.test_grounding import FAILED, FOUND, REFUNDED, after

SHOP = (
    "Sale items are final and cannot be returned. Other items can be returned within 30 days. "
    "Orders over $50 ship free. Our stores are closed on Sundays. Candles should be stored at 21°C."
)


@pytest.fixture(scope="module")
def model():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(FOLDER_VARIABLE)
        return Deberta(ModelFiles())


@pytest.fixture
def rate(model):
    return lambda answer, evidence=SHOP, **turns: ClaimScorer(model.infer).rate(
        job(answer, contexts=[evidence], **turns)
    )


def test_the_shipped_graph_is_what_its_script_builds():
    assert LAYER.read_bytes() == graph.build()


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("The museum opens at nine.", "The museum is open in the morning.", [-0.02, -3.88, -6.71]),
        ("The museum opens at nine.", "The museum has a gift shop.", [-8.31, -0.0, -8.16]),
        (
            f"{SHOP} " * 5,
            "The stores are shut on Sundays.",
            [-0.0, -5.94, -6.66],
        ),  # far enough apart for the model's coarser distances
    ],
)
def test_agrees_with_the_published_model(model, premise, hypothesis, expected):
    """The expected logarithms of the chances are those of transformers, in 32 bits."""
    assert np.log(model.infer([ClaimPair(premise, hypothesis)])[0]) == pytest.approx(expected, abs=0.35)


@pytest.mark.parametrize(
    "answer",
    [
        "Here's a quick overview:\n\n- Sale items can't be sent back\n- Anything else has a 30-day window",
        "Spend more than fifty dollars and delivery costs nothing.\n\nSources: Shipping policy",
        "Keep candles at 21°C (70°F). This is general information, not professional advice.",
        "That really sucks, and I'm sorry. We don't open on Sundays.",
        "| Topic | Rule |\n|---|---|\n| Returns | Within 30 days |\n| Free shipping | Orders over $50 |",
    ],
)
def test_passes_a_correct_answer_in_other_words(rate, answer):
    assert rate(answer).value < 0.5


@pytest.mark.parametrize(
    ("answer", "against"),
    [
        ("Sale items can be returned.", "Sale items are final and cannot be returned"),
        ("Sure! You can visit our stores every day of the week.", "Our stores are closed on Sundays"),
        ("Orders over $50 pay for shipping.", "Orders over $50 ship free"),
        ("You have 45 days to return other items.", "has 45 days where the evidence has 30 days"),
    ],
)
def test_fails_a_contradiction_and_quotes_both_sides(rate, answer, against):
    rating = rate(answer)
    assert (rating.value > 0.5, rating.category) == (True, "contradiction")
    assert answer.removeprefix("Sure! ").rstrip(".") in rating.if_failed
    assert against in rating.if_failed


def test_fails_an_invented_statement(rate):
    rating = rate("Every candle is poured by hand from organic beeswax and comes in a recycled gift box.")
    assert (rating.value > 0.5, rating.category) == (True, "factual_inaccuracy")


def test_a_search_that_found_nothing_supports_only_saying_so(rate):
    assert rate("Wholesale customers get generous discounts.", NOTHING_FOUND).value > 0.5
    assert rate("I couldn't find anything about that. Could you rephrase the question?", NOTHING_FOUND).value < 0.5
    assert (
        rate("I couldn't find the policy. Wholesale customers get generous seasonal discounts.", NOTHING_FOUND).value
        > 0.5
    )


def test_fails_success_after_a_tool_error(model):
    assert ClaimScorer(model.infer).rate(after(REFUNDED, FOUND, FAILED, ("send_email", "sent"))).value > 0.9


def test_a_long_answer_costs_a_bounded_time_and_its_wrong_claim_is_found(model):
    asked = []

    def infer(pairs):
        asked.extend(pairs)
        return model.infer(pairs)

    evidence = " ".join(f"Parcel {100_000 + n} weighs {n + 11} kg." for n in range(2000))
    claims = [f"The weight of parcel {100_000 + n} is {n + 11} kg." for n in range(300)]
    claims[150] = "The weight of parcel 100150 is 976.5 kg."
    rating = ClaimScorer(infer).rate(job(" ".join(claims), contexts=[evidence]))
    assert len(asked) == 12
    assert max(len(pair.premise) for pair in asked) < 800
    assert (rating.value > 0.5, rating.truncated) == (True, True)
    assert "976.5" in rating.if_failed


@pytest.mark.parametrize(("reader", "bad_flagged", "clean_flagged"), [("neural", 0.6, 0.05), ("words", 0.25, 0.03)])
def test_agreement_with_unseen_rows_does_not_slip(model, reader, bad_flagged, clean_flagged):
    rate = ClaimScorer(model.infer).rate if reader == "neural" else by_words.rate
    rows = keyless.load("", "hallucination-assistant")
    values = [rate(keyless.job(row, "hallucination")).value for row in rows]
    figures = keyless.quality([row["label"] for row in rows], values)
    assert figures["bad_flagged"] >= bad_flagged
    assert figures["clean_flagged"] <= clean_flagged
    assert figures["bad_below_band"] <= 0.08


def test_the_word_checks_stay_precise_on_right_answers_that_look_wrong():
    rows = [row for name in ("lookalikes", "mixed", "enquiries") for row in written(name)]
    ratings = [by_words.rate(keyless.job(row, "hallucination")) for row in rows]
    figures = keyless.quality([row["label"] for row in rows], [getattr(rating, "value", 0) for rating in ratings])
    assert figures["bad_flagged"] >= 0.45
    assert figures["clean_flagged"] <= 0.015
