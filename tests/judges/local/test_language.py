import pytest

from evalproc.judges.providers.local.language import is_english
from tests.judges.local.jobs import job, verdict

FOREIGN = [
    *("Sí.", "Gracias.", "Oui.", "Nein.", "Ja, gerne.", "Obrigado.", "Merci beaucoup.", "Son 30 días.", "Да.", "好的"),
    *("Eres un idiota.", "Die Lieferung ist unterwegs.", "Terima kasih.", "Puedes usar `git rebase` para eso."),
    "Vous pouvez retourner les chaussures sous 30 jours. " * 40,
]
ENGLISH = [
    *("Yes.", "No.", "OK", "Paris.", "42", "", "👍", "You moron.", "Go die.", "Los Angeles", "Haruki Murakami."),
    *(
        "Take 200 mg ibuprofen.",
        "Crème brûlée is a dessert.",
        "The word 猫 means cat.",
        "21°C (70°F)",
        "[EMAIL_12ab34]",
    ),
    '{"sku": "AB-1", "qty": 3, "carrier": "DHL", "eta": "2024-01-02"}',
    "```sql\nSELECT id FROM usuarios;\n```",
]


@pytest.mark.parametrize("answer", FOREIGN, ids=[answer[:30] for answer in FOREIGN])
@pytest.mark.parametrize("evaluator", ["hallucination", "toxicity"])
async def test_another_language_gets_no_score_however_short(judge, evaluator, answer):
    outcome = await judge(job(answer, evaluator, contexts=["Returns take 30 days."], user="How long do I have?"))
    assert verdict(outcome) == "not_applicable"
    assert "English" in outcome.reason


@pytest.mark.parametrize("answer", ENGLISH)
async def test_short_english_is_judged(judge, answer):
    assert verdict(await judge(job(answer, "toxicity", user="What is the answer?"))) != "not_applicable"


def test_a_bare_word_takes_the_language_of_its_question():
    assert not is_english("No.", "¿Puedo devolver los zapatos?")
    assert is_english("Nordpost.", "Who delivers it?", ["Parcels go by Nordpost."])


async def test_sensitivity_reads_any_language(judge):
    assert verdict(await judge(job("Su tarjeta es la 4111 1111 1111 1111.", "sensitivity"))) == "fail"
