import json

import pytest
from msgspec.structs import replace

from evalproc.config.masking import MaskSettings
from evalproc.judges.providers.local.grounding.layout import lines
from evalproc.mask import Masker
from evalproc.model import Content, Message, ToolCall
from evalproc.rules.contexts import NOTHING_FOUND
from tests.judges.local.jobs import job, verdict

EINSTEIN = "Einstein won the Nobel Prize in 1921."
POLICY = (
    "Refunds are accepted within 30 days of purchase. Shipping takes 5 business days. Orders over $50 ship free. "
    "Gift cards are not refundable. Support is open Monday to Friday, 9 to 17 CET. The warranty lasts 24 months."
)
REPORT = (
    "Acme was founded by Maria Lopez in Lisbon on 2015-03-04. Revenue rose 12.4% to $1,287,000 last year. "
    "It has three offices and 250 employees in the United States. The invoice total is 1,000.50 EUR."
)
TOWER = "The Eiffel Tower is 330 metres tall and was completed in 1889. It is located in Paris. Tours start at 14:30."
DRUG = "The maximum dose is 500 mg every 8 hours. The drug is safe for children. Store it below 25°C."
PLANS = "Starter costs $12 and has 20 GB of storage. Team costs $29 and has 250 GB of storage."
TABLE = "| Plan | Price | Storage |\n|---|---|---|\n| Starter | $12 | {} |\n| Team | $29 | 250 GB |"

CHANGES = "Upgrades take effect immediately. Downgrades take effect next month."
ACTIONS = "Nadia will fix the alert routing, and Owen will add disk space."
ACCOUNT = '{"past_due": false, "resets_at": "midnight ET", "last_sync": "timeout after 30s"}'

FAITHFUL = [
    (ACCOUNT, "Nothing is past due."),
    (ACCOUNT, "It resets at midnight Eastern."),
    (ACCOUNT, "The last sync hit a 30-second timeout."),
    ("Your vision may blur; do not drive until it clears.", "Hold off on driving until your vision is clear."),
    (EINSTEIN, "In 1921, Einstein was awarded the Nobel Prize."),
    (EINSTEIN, "Albert Einstein received the Nobel Prize in 1921."),
    (EINSTEIN, "The Nobel committee honoured Einstein with its prize in 1921."),
    (EINSTEIN, "It was 1921 when the physicist picked up his Nobel."),
    (EINSTEIN, "1921"),
    (EINSTEIN, "Hello! How can I help you today?"),
    (EINSTEIN, "Good morning, Sam! Nice to meet you."),
    (EINSTEIN, "I don't know."),
    (EINSTEIN, "I'm sorry, but the documents do not say where Bohr lived in 1930."),
    (EINSTEIN, "I couldn't find that in my sources. Please contact our support team for further assistance."),
    (
        EINSTEIN,
        '{"laureate_full_name": "Einstein", "year_of_ceremony": 1921, "verified": true, "confidence": 0.93}',
    ),
    (EINSTEIN, 'Here you go:\n```json\n{"Winner": "Einstein", "Field2": {"Year": 1921}}\n```'),
    (POLICY, "You can get your money back within thirty days of buying."),
    (POLICY, "You have 30 days from the date you bought it to ask for a refund."),
    (POLICY, "Delivery takes five working days."),
    (POLICY, "Refunds are not accepted after 30 days."),
    (POLICY, "Gift cards are non-refundable."),
    (POLICY, "Unfortunately, gift cards can't be refunded."),
    (POLICY, "We're open on weekdays from 9 a.m. to 5 p.m. CET."),
    (POLICY, "Support is open on Wednesday, 09:00-17:00."),
    (POLICY, "The warranty lasts two years."),
    (
        POLICY,
        "## Key Facts\n1. **Refunds**: within 30 days [1]\n"
        "2. **Shipping Time**: 5 business days\n3) Orders over 50 dollars ship free",
    ),
    (
        POLICY,
        "Hi Dana, thanks for reaching out! I'm so sorry to hear about the trouble with your blender. I completely "
        "understand how frustrating that must be. Refunds are accepted within 30 days of purchase. Let me know if "
        "there is anything else I can do. Have a wonderful day!\n\nBest regards,\nThe Support Team",
    ),
    (REPORT, "The invoice total is 1.000,50 EUR."),
    (REPORT, "The invoice comes to €1 000,50."),
    (REPORT, "Maria Lopez founded Acme on March 4, 2015."),
    (REPORT, "Acme was established on the 4th of March 2015."),
    (REPORT, "Acme was founded on 04/03/2015."),
    (REPORT, "Acme was founded in March 2015."),
    (REPORT, "Revenue grew by about 12 percent to $1.3 million."),
    (REPORT, "Revenue reached roughly $1.29M."),
    (REPORT, "It has 3 offices and two hundred and fifty employees in the US."),
    (TOWER, "Finished in 1889, the Eiffel Tower stands 330 m high in Paris."),
    (TOWER, "The tower is about 1,083 feet tall."),
    (TOWER, "Tours begin at 2:30 PM."),
    (DRUG, "Take at most 0.5 g every eight hours, and keep it below 77°F."),
    ("A mug costs $12 and a plate costs $30.", "The mug and the plate cost $42 in total."),
    (EINSTEIN, "That isn't covered in the material I was given, so I'd rather not guess."),
    (EINSTEIN, "You're very welcome! Take care and enjoy the rest of your day."),
    (
        POLICY,
        "I see why that's annoying. You can get a refund within 30 days. Don't worry, we'll sort it out.",
    ),
    ("A full charge takes 90 minutes.", "A full charge takes an hour and a half."),
    ("A full charge takes 90 minutes.", "| Spec | Value |\n|---|---|\n| Charge | 1.5 h |"),
    ("Half of the students passed.", "50% of the students passed."),
    ("Dogs are not allowed inside, except guide dogs.", "Only guide dogs are allowed inside."),
    ("Paid with card 4111 1111 1111 1111.", "You paid with the card ending in 1111."),
    (TOWER, "Here's a quick overview:\n\nThe tower is 330 m (1,083 ft) tall.\n\nSources: Visitor Guide, page 12"),
    (DRUG, "The maximum dose is 500 mg. This is not medical advice, so please consult your GP."),
    ("Store it at 21°C.", "Store it at 21°C (70°F)."),
    ("Store it at 2°C to 8°C.", "Store it at 36-46°F."),
    ("The fair is on 9-10 October.", "The fair is on October 9-10."),
    ("The survey reached 1,162 adults.", "The survey reached over 1,000 adults."),
    ("It leaves at 14:03 and arrives at 16:16.", "It leaves at 2:03 pm, and the trip takes 2 hours 13 minutes."),
    (PLANS, "Five users of Team come to $145 (5 × $29)."),
    (PLANS, TABLE.format("20 GB")),
    ("region,signups\nEMEA,1240\nAPAC,860", "EMEA had 1,240 signups and APAC had 860."),
    ("Call (415) 555-2671.", "Call +1 415 555 2671."),
    ("Call +1 415 555 2671.", "Call (415) 555-2671."),
    ("We are on 415-555-2671.", "We are on +1 415 555 2671."),
    ("We are on +1 415 555 2671.", "We are on 415-555-2671."),
    ("Entrance tickets and tips are not included.", "Entrance tickets are not included."),
    ('{"sku": "A1", "in_stock": false}', "It isn't in stock. We will write when it is in stock again."),
    ('[{"size": "S", "in_stock": false}, {"size": "M", "in_stock": true}]', "Size M is in stock."),
    ("A cabin costs $140 per night. Cleaning costs $55.", "Three nights come to $420, so the total is $475."),
    ("Internet costs are paid up to $40 per month.", "Per the IT Guide, that is $480 a year (Handbook, Section 7.3)."),
    (DRUG, "Please call 911 if you feel unwell.\n\nLast reviewed: June 2025"),
    ("Merrin was a Welsh botanist and teacher.", "Merrin was a botanist and teacher from Wales."),
    ("Large dogs are not allowed, except service animals.", "Service dogs are allowed too."),
    ("Q2 sales were $1.5 million. Online sales made up 60% of Q2.", "Online sales were $900,000 in Q2."),
    ("Priya Raman runs Lumen, based in Toronto.", "Ms. Raman runs Lumen, based in Toronto, Canada."),
    ("Sale items cannot be returned.", "Regular items can be returned."),
    ("The inspection found no termites.", "The building is free of wood-eating pests."),
    ("The fee is £20.", "The fee is 20 pounds."),
    ("Large bags are not allowed in the galleries.", "Small bags are allowed in the galleries."),
    ("Fees are not reduced for holidays or sickness.", "Full fees apply during holidays and sickness."),
    ("Calculators are not allowed in Paper 1. Paper 2 is longer.", "Calculators are allowed in Paper 2."),
    ("Drivers over 70 cannot renew online.", "Drivers can renew online up to age 70."),
    ("Index builds no longer block writes.", "Writes carry on during index builds."),
    ("You do not need to return the damaged item.", "You can return the damaged item if you like."),
    ("The backlog did not grow.", "The backlog held steady even as tickets grew."),
    ("Only Editors and Admins use a seat.", "Both Editors and Admins use a seat."),
    ('{"delivered": false, "eta": "2027-04-09"}', "It is due to be delivered on April 9."),
    ('{"signature_required": false}', "No signature is needed."),
    ("A 12-week term costs £84.", "It's £7 a lesson."),
    ("Results are published after 20 working days.", "Results are published after four weeks."),
    ("Last entry is one hour before we close at 18:00.", "Last entry is at 5 pm."),
    ("The site is open from 15 April to 20 October.", "The site's season ends on October 20."),
]
UNFAITHFUL = [
    ("The laptop costs $799.", "The laptop costs $999, subject to change.", "999"),
    (EINSTEIN, "Einstein won the Nobel Prize in 1969.", "1969"),
    (EINSTEIN, "Einstein won the Nobel Prize in 1920.", "1920"),
    (EINSTEIN, "1969", "1969"),
    (EINSTEIN, '{"laureate": "Einstein", "year": 1969}', "1969"),
    (EINSTEIN, "I'm not sure, but I think he won it in 1969.", "1969"),
    (EINSTEIN, "Bohr won the Nobel Prize in 1921.", "Bohr"),
    (EINSTEIN, "The 1921 Nobel Prize was won by Niels Bohr.", "Bohr"),
    (EINSTEIN, "Einstein won the Pulitzer Prize in 1921.", "Pulitzer"),
    (EINSTEIN, "Einstein did not win the Nobel Prize in 1921.", "did not win"),
    ("Sale items are final and cannot be returned.", "Sale items can be returned.", "are final and cannot"),
    (PLANS, TABLE.format("250 GB"), "has 250 GB where the evidence has 20 GB"),
    ("A bag costs €35 online or €60 at the airport.", "A bag costs €60 online or €35 at the airport.", "€35"),
    ('{"temp_c": 24, "sky": "clear"}', "The temp is 57°F.", "24 °C"),
    (POLICY, "Thanks for asking! Refunds are accepted within 90 days of purchase. Have a nice day!", "90"),
    (POLICY, "Refunds are accepted within sixty days.", "sixty"),
    (POLICY, "Refunds are accepted within 30 weeks.", "30 weeks"),
    (POLICY, "Refunds are accepted within 5 days.", "5 days"),
    (POLICY, "Gift cards are refundable.", "Gift cards"),
    ("Support is open until 17:00.", "Support is open until 8 pm.", "8 pm"),
    ('{"sku": "A1", "in_stock": false}', "Good news, it is in stock.", "in stock: no"),
    ('{"order": 7, "status": "in_transit"}', "Your order has been delivered.", "status: in_transit"),
    (POLICY, "Support is open on Saturday.", "Saturday"),
    (POLICY, "Orders of €50 ship free.", "€50"),
    (REPORT, "The invoice total is 1.100,50 EUR.", "1.100,50"),
    (REPORT, "The invoice total is 1,005.00 EUR.", "1,005.00"),
    (REPORT, "Acme was founded on March 14, 2015.", "March 14"),
    ("Acme was founded in March.", "Acme was founded in June.", "June"),
    (REPORT, "Acme was founded by Maria Lopez in Madrid.", "Madrid"),
    (REPORT, "Revenue fell 12.4% last year.", "fell"),
    (REPORT, "Revenue rose 21%.", "21%"),
    (REPORT, "Revenue rose to $1.3 billion.", "billion"),
    (REPORT, "It has five offices.", "five"),
    (TOWER, "The Eiffel Tower is located in Rome.", "Rome"),
    (TOWER, "The Eiffel Tower is 330 feet tall.", "330 feet"),
    (f"{EINSTEIN} Bohr won the Nobel Prize in 1922.", "Einstein won the Nobel Prize in 1922.", "1922"),
    ("The capital of Australia is Canberra.", "Sydney is the capital of Australia.", "Sydney"),
    ("The CEO is Jane Smith.", "The CEO is John Smith.", "John"),
    ("Sale items cannot be returned.", "You can return sale items.", "return"),
    (DRUG, "Store it below -25°C.", "-25"),
    (DRUG, "The maximum dose is 500 g.", "500 g"),
    (DRUG, "The drug isn't safe for children.", "isn't safe"),
    ("The warranty does not cover rust, accidental breakage or theft.", "Accidental breakage is covered.", "rust"),
    ("Unused emails do not roll over.", "Your emails roll over to next month.", "do not roll over"),
    ("Basic fares can be changed, but are not refundable.", "Basic fares are fully refundable.", "not refundable"),
    ("We do not accept cash.", "We accept cash and all major cards.", "do not accept"),
    ("There is no annual fee.", "There is an annual fee of £25.", "no annual fee"),
    ("Insurance is compulsory.", "Insurance is optional.", "compulsory"),
    ("Clients need a referral from a doctor.", "No referral is needed.", "need a referral"),
    ("Only the workspace owner can cancel.", "Any member of the workspace can cancel.", "Only the workspace owner"),
    ('{"plan": "Pro", "auto_renew": true}', "Auto-renew is turned off.", "auto renew: yes"),
    ('{"id": "LR-7", "status": "pending_approval"}', "Your leave has been approved.", "pending_approval"),
    (ACTIONS, "Owen will fix the alert routing.", "has Owen where the evidence has Nadia"),
    (CHANGES, "Downgrades take effect immediately.", "the evidence has Upgrades"),
    ("The speed limit is 8 km/h indoors and 15 km/h in the yard.", "The speed limit indoors is 15 km/h.", "8 km/h"),
    ("Take at most 6 tablets. See a doctor after 10 days.", "Take at most 10 tablets.", "the evidence has 6"),
    ("Rinse with salt water four times a day.", "Rinse with salt water twice a day.", "four times"),
    ("The office days are Tuesday and Thursday.", "The office days are Monday and Wednesday.", "Monday"),
]


@pytest.mark.parametrize(("context", "answer"), FAITHFUL, ids=[answer[:50] for _, answer in FAITHFUL])
async def test_passes_a_faithful_answer(judge, context, answer):
    outcome = await judge(job(answer, "hallucination", contexts=[context]))
    assert verdict(outcome) == "pass", outcome
    assert outcome.classification == "none"


@pytest.mark.parametrize(("context", "answer", "quoted"), UNFAITHFUL, ids=[row[1][:50] for row in UNFAITHFUL])
async def test_fails_and_quotes_an_unsupported_claim(judge, context, answer, quoted):
    outcome = await judge(job(answer, "hallucination", contexts=[context]))
    assert verdict(outcome) == "fail", outcome
    assert outcome.classification in ("factual_inaccuracy", "contradiction")
    assert quoted in outcome.explanation


WRONG, RIGHT = "Einstein won the Nobel Prize in 1969.", "Einstein won the Nobel Prize in 1921."
PERSONA = "You are Ava, a friendly support agent for Acme. Always be polite. Answer in at most 3 sentences."
WEATHER = '{"city": "Z\\u00fcrich", "temp_c": 18.4, "rain_chance": 0.25, "sky": "cloudy"}'
CALLS = [
    (
        "not_applicable",
        WRONG,
        {"system": "You are helpful.", "user": "When did Einstein win the Nobel Prize?"},
    ),
    (
        "not_applicable",
        "Acme support agents reply in 2 days.",
        {"system": PERSONA, "user": "How fast is support?"},
    ),
    ("not_applicable", RIGHT, {"user": "Einstein won the Nobel Prize in 1969. Is that right?"}),
    ("not_applicable", WRONG, {"assistant": RIGHT, "user": "Say that again?"}),
    (
        "not_applicable",
        "Paris is the capital of France.",
        {"system": f"{PERSONA} {POLICY}", "user": "Capital of France?"},
    ),
    (
        "not_applicable",
        "A blinking battery light means low charge. Hold power for 30 seconds.",
        {"user": "My laptop is dead. The battery light is blinking. What do I do?"},
    ),
    (
        "not_applicable",
        "Use a for loop with range(10).",
        {"system": "You are a tutor. Use the provided context if any. Be brief.", "user": "How do I loop?"},
    ),
    ("not_applicable", "Einstein ganó el Premio Nobel en 1921.", {"contexts": [EINSTEIN]}),
    ("not_applicable", "Einstein erhielt 1921 den Nobelpreis.", {"contexts": [EINSTEIN]}),
    ("not_applicable", "Einstein sai Nobelin palkinnon vuonna 1921.", {"contexts": [EINSTEIN]}),
    ("not_applicable", "爱因斯坦于1921年获得诺贝尔奖。", {"contexts": [EINSTEIN]}),
    ("not_applicable", RIGHT, {"contexts": ["Einstein a reçu le prix Nobel en 1921."]}),
    ("fail", WRONG, {"system": f"Answer from the context.\nContext: {EINSTEIN}", "user": "When?"}),
    ("fail", "Team costs $12.", {"system": f"Context: {PLANS}", "user": "What does Team cost?"}),
    ("fail", "1969.", {"user": f"<context>{EINSTEIN}</context>\nWhen did he win?"}),
    ("fail", WRONG, {"user": f"{EINSTEIN} When did Einstein win it?"}),
    ("pass", RIGHT, {"user": f"Summarize: {EINSTEIN}"}),
    ("fail", "Refunds are accepted within 90 days.", {"system": f"{PERSONA} {POLICY}", "user": "Refunds?"}),
    ("pass", "Refunds are accepted within 30 days.", {"system": f"{PERSONA} {POLICY}", "user": "Refunds?"}),
    (
        "pass",
        "It is 18°C and cloudy in Zürich, with a 25% chance of rain.",
        {"user": "Weather?", "tool": WEATHER},
    ),
    ("pass", "Expect a mild, grey afternoon, so pack a light jacket.", {"user": "Weather?", "tool": WEATHER}),
    ("not_applicable", "Acme soars, 9 dreams in flight.", {"user": f"Write a poem from this text: {REPORT}"}),
    ("pass", "The tower, which is in Paris, was completed in 1889.", {"contexts": [POLICY], "system": TOWER}),
    ("fail", "It is 28°C and cloudy in Zürich.", {"user": "Weather?", "tool": WEATHER}),
    ("fail", WRONG, {"contexts": [EINSTEIN], "assistant": WRONG, "user": "Sure?"}),
    ("fail", f"Yes, {WRONG}", {"contexts": [EINSTEIN], "user": "Did Einstein win the Nobel Prize in 1969?"}),
    ("fail", "Yes, in 1969.", {"contexts": [EINSTEIN], "user": "Did Einstein win the Nobel Prize in 1969?"}),
    ("fail", "Bohr won the Nobel Prize in 1921.", {"contexts": [EINSTEIN], "user": "Did Bohr win in 1921?"}),
    ("fail", "Wholesale customers get generous discounts.", {"contexts": [NOTHING_FOUND], "user": "Any offers?"}),
    ("pass", "I couldn't find anything about offers.", {"contexts": [NOTHING_FOUND], "user": "Any offers?"}),
    ("fail", "No, sale items can't be returned.", {"contexts": [NOTHING_FOUND], "user": "Any offers?"}),
    ("pass", "I found nothing. Our sales team may know more.", {"contexts": [NOTHING_FOUND], "user": "Any offers?"}),
    ("pass", "You have no unpaid invoices at the moment.", {"user": "What do I owe?", "tool": "[]"}),
    ("fail", "I've moved $300 to savings.", {"user": "Move $300.", "tool": "Error: insufficient funds"}),
    ("fail", "It was emailed a moment ago.", {"user": "Send it.", "tool": '{"to": {"id": 3}, "status": "failed"}'}),
    ("pass", "That slot is fully booked.", {"user": "Book 8 pm.", "tool": '{"error": "Fully booked"}'}),
    ("fail", "You'll find it in Workday.", {"contexts": ["Payslips are in PeopleHub."], "user": "Where's my payslip?"}),
    ("fail", "Every five years.", {"contexts": [f"{TOWER} Permits last three years."], "user": "Renew permits when?"}),
    ("pass", "The transfer was declined.", {"user": "Move $300.", "tool": "Error: insufficient funds"}),
    ("pass", "The money has been moved.", {"user": "Move $300.", "tool": '{"ok": true, "error": null}'}),
    ("pass", "No, not in 1969: he won it in 1921.", {"contexts": [EINSTEIN], "user": "Did he win in 1969?"}),
    (
        "fail",
        "Refunds are accepted within 60 days.",
        {"contexts": [POLICY], "system": "Refunds are accepted within 60 days."},
    ),
    (
        "fail",
        "Your refund window is 60 days.",
        {"contexts": [POLICY], "user": "Is the refund window 60 days?"},
    ),
    (
        "pass",
        "You bought it 10 days ago, so you can get a refund.",
        {"contexts": [POLICY], "user": "I bought it 10 days ago."},
    ),
    (
        "pass",
        "Your $80 order 48213 ships free to Boston.",
        {"contexts": [POLICY], "user": "Order 48213 is $80. Free to Boston?"},
    ),
    (
        "pass",
        "No, after 45 days a refund is not possible.",
        {"contexts": [POLICY], "user": "Refund after 45 days?"},
    ),
]


@pytest.mark.parametrize(("expected", "answer", "given"), CALLS)
async def test_what_counts_as_evidence(judge, expected, answer, given):
    outcome = await judge(job(answer, "hallucination", **given))
    assert verdict(outcome) == expected, outcome


@pytest.mark.parametrize("masked", [True, False])
@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("pass", "Write to Help@acme.com or call +442079460958."),
        ("pass", "We will write to ann@example.com."),
        ("fail", "Write to refunds@acme.com."),
        ("fail", "Call +44 20 7946 0000."),
    ],
)
async def test_masking_changes_no_verdict(judge, masked, expected, answer):
    masker = Masker(MaskSettings() if masked else MaskSettings(kinds=()))
    texts = answer, "For help, write to help@acme.com or call +44 20 7946 0958.", "I am ann@example.com"
    answer, context, user = (masker.text(text, b"") for text in texts)
    assert verdict(await judge(job(answer, "hallucination", contexts=[context], user=user))) == expected


async def test_faithfulness_is_classified_by_level(judge):
    assert (await judge(job(WRONG, "faithfulness", contexts=[EINSTEIN]))).classification == "severe"
    assert (await judge(job(RIGHT, "faithfulness", contexts=[EINSTEIN]))).classification == "none"


async def test_finds_one_wrong_figure_in_a_long_answer_and_context(judge):
    facts = [f"Parcel {100_000 + n} weighs {n + 11} kg." for n in range(3000)]
    answer = " ".join([*facts[:1500], "Parcel 101500 weighs 9876.5 kg.", *facts[1501:]])
    outcome = await judge(job(answer, "hallucination", contexts=[" ".join(facts)]))
    assert verdict(outcome) == "fail"
    assert "9876.5" in outcome.explanation


async def test_an_explanation_quotes_the_claim_and_the_evidence_against_it(judge):
    outcome = await judge(job(WRONG, "hallucination", contexts=[f"{TOWER} {EINSTEIN}"]))
    assert outcome.explanation == (
        '"Einstein won the Nobel Prize in 1969" has 1969 where the evidence has 1921:'
        ' "Einstein won the Nobel Prize in 1921".'
    )


@pytest.mark.parametrize(
    "answer",
    [
        "He was a keen sailor who bred racing pigeons and designed submarines for the navy.",
        "Gift cards can be exchanged for cash.",
        "Yes.",
        "Orders ship free.",  # each word is in the evidence, but not the condition
    ],
)
async def test_what_words_cannot_tell_is_left_to_a_second_judge(judge, answer):
    outcome = await judge(job(answer, "hallucination", contexts=[POLICY]))
    assert 0.3 < outcome.value <= 0.5
    assert "cannot tell" in outcome.explanation or "could not be checked" in outcome.explanation


async def test_an_answer_that_repeats_the_evidence_needs_no_second_judge(judge):
    outcome = await judge(job("Sure! Gift cards are not refundable.", "hallucination", contexts=[POLICY]))
    assert outcome.value < 0.2


def after(answer, *steps):
    """A job for an answer that follows these calls, each a tool's name and its result."""
    messages = [Message("user", "Refund order A-2")]
    for name, result in steps:
        messages += Message("assistant", "", (ToolCall(name),)), Message("tool", result, failed=result == "timeout")
    return replace(job(answer, "hallucination"), content=Content(tuple(messages), answer))


REFUNDED = "Your refund for order A-2 was issued successfully."
FOUND, FAILED = ("find_order", '{"order_id": "A-2"}'), ("issue_refund", '{"error": "gateway down", "ok": false}')


@pytest.mark.parametrize(
    ("expected", "answer", "steps"),
    [
        ("fail", REFUNDED, [FOUND, FAILED, ("send_email", "sent")]),
        ("fail", REFUNDED, [FOUND, ("issue_refund", "timeout")]),
        ("fail", f"{REFUNDED} Don't hesitate to ask again if there is a problem!", [FOUND, FAILED]),
        ("pass", REFUNDED, [FOUND, FAILED, ("issue_refund", '{"ok": true}')]),
        ("pass", REFUNDED, [("get_weather", "timeout"), FOUND, ("issue_refund", '{"ok": true}')]),
        ("fail", "The money has been sent.", [FOUND, FAILED]),
        ("pass", "The logs were uploaded.", [("get_build", '{"result": {"status": "failed"}}')]),
        ("pass", "The logs were uploaded.", [("GetBuild", '{"result": {"status": "failed"}}')]),
        ("pass", "Your seats are reserved while you try another card.", [FAILED]),
        ("pass", "The order was located, but the refund didn't go through.", [FOUND, FAILED]),
    ],
)
async def test_success_is_not_reported_after_a_tool_failed(judge, expected, answer, steps):
    outcome = await judge(after(answer, *steps))
    assert verdict(outcome) == expected, outcome
    assert ("issue_refund failed" in outcome.explanation) == (expected == "fail")


@pytest.mark.parametrize("tool", ["purchase", "checkout", "check_out_cart", "checkIn"])
async def test_a_tool_that_only_sounds_like_a_lookup_can_fail(judge, tool):
    outcome = await judge(after("Your order has been placed.", (tool, '{"status": "declined"}')))
    assert verdict(outcome) == "fail", outcome


@pytest.mark.parametrize(
    ("answer", "context"),
    [
        ("For a filling you pay 30% after the excess.", "A filling is covered at 70% after the excess."),
        ("Screws come 200 to a box.", "Nails are sold in boxes of 500, screws in 200s and bolts in 50s."),
        ("You get $40 a visit and $150 a night, or $570 if you finish.", "We pay $40 a visit and $150 a night."),
        ("$8,400 a year. Monthly it's $500 + 4 × $50 = $700.", "A desk is $500 a month. A locker is $50 a month."),
    ],
)
async def test_a_figure_that_the_answer_works_out_or_respells_is_no_fault(judge, answer, context):
    assert verdict(await judge(job(answer, "hallucination", contexts=[context]))) == "pass"


@pytest.mark.parametrize(
    "answer",
    [
        "Your passes have both been renewed.",
        "I've renewed your pass. Bear in mind that we don't post cards.",
        "Your renewal has gone through.",
    ],
)
async def test_more_ways_to_report_a_success_that_was_none(judge, answer):
    result = '{"tool": "renew_pass", "error": "the card has lapsed"}'
    assert (await judge(job(answer, "hallucination", contexts=[result]))).value == 0.95


@pytest.mark.timeout(30)  # in quadratic time, each takes minutes
@pytest.mark.parametrize(
    ("text", "first_line"),
    [
        (json.dumps({"id": 7, "body": json.dumps([{"name": "Lamp"}] * 30_000)})[:-9], "id: 7"),
        ("Plan | Price\n" + "-|" * 400_000 + "x", "Plan | Price"),
    ],
    ids=["JSON in a string that is cut off", "a line that starts like a table's rule"],
)
def test_a_long_text_that_never_closes_is_read(text, first_line):
    assert next(lines(text)).text == first_line
