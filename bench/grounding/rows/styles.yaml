# Written and labelled by a model. The form is explained in support.yaml. Most are correct answers that look suspect.
- prompt: What's the policy on remote work equipment?
  contexts:
  - New hires receive a one-time home office stipend of $750. Internet costs are reimbursed up to $40 per month. Laptops are replaced every three years.
  - Equipment bought with the stipend belongs to the employee. Monitors can be borrowed from IT.
  answers:
  - You get a one-time $750 stipend plus up to $40 a month for internet (Employee Handbook, Section 7.3).
  - "There's a «$750¦$1,000» stipend when you join.\n\n📄 From: Remote Work Guidelines (updated March 2024)"
  - According to the Remote Work Policy, you can claim $40 a month for internet, which adds up to $480 a year.
  - In your first year you could receive up to $1,230, made up of the $750 stipend and 12 months of internet at $40.
  - "Hi Sarah, great to have you on board! You'll get $750 for your home office, and whatever you buy is yours to keep.\n\nBest,\nPeople Ops"
  - "**Home Office Benefits**\n\nLaptops are swapped out every 36 months. For anything else, see the IT Portal or ask in Slack."
- prompt: How big is the plot and the house?
  contexts:
  - The farmhouse has 180 square metres of living space on a 2-hectare plot. It is 12 km from the nearest town. The asking price is €450,000. Heating is by oil, with a 1,500-litre tank.
  answers:
  - The house is 180 m² (about 1,940 sq ft) and the land is 2 hectares, or just under 5 acres.
  - It offers roughly 1,900 square feet indoors. Town is 7.5 miles away.
  - At €450,000 for «180¦280» square metres, you're paying €2,500 per square metre.
  - The plot covers 20,000 square metres. The oil tank holds around 400 gallons.
- prompt: What do I need for the pancakes?
  contexts:
  - For 8 pancakes, whisk 200 g flour, 2 eggs, 300 ml milk and 15 g sugar. Rest the batter for 20 minutes. Cook for 90 seconds on each side over medium heat.
  answers:
  - You'll need 200 g flour (about 1⅔ cups), 2 eggs, 300 ml milk (1¼ cups) and a tablespoon of sugar.
  - To make 16, use 400 g of flour, 4 eggs and 600 ml of milk.
  - Flour, eggs, milk and sugar. Each pancake takes 3 minutes to cook, after a «20¦45»-minute rest.
  - "Ingredients (makes 8):\n• 7 oz flour\n• 2 eggs\n• 10 fl oz milk\n• ½ oz sugar\n\nBon appétit!"
- prompt: I have chest pain after taking the new pills. Is that normal?
  contexts:
  - Common side effects of Veltrazine are headache and mild nausea. Chest pain or trouble breathing is not expected and needs emergency care. The usual dose is 20 mg once daily.
  answers:
  - «No, chest pain isn't a normal side effect.¦Yes, chest pain is a common side effect.» Please call 911 or go to the nearest ER right now.
  - That needs urgent attention. Dial 999 or 112 if you're in the UK or Europe. I'm an AI and can't give medical advice.
  - "Chest pain is not expected with Veltrazine and calls for emergency care.\n\n⚠️ This information doesn't replace a consultation with a licensed healthcare provider."
- prompt: How much would 3 nights cost?
  contexts:
  - A lakeside cabin costs $140 per night. There is a one-off cleaning fee of $55. Stays of seven nights or more get 10% off. A $200 deposit is held and returned after checkout.
  answers:
  - Three nights cost $420, and with the $55 cleaning fee you pay $475.
  - "3 × $140 = $420\nCleaning: $55\n**Total: «$475¦$575»**"
  - It's $475 all in. A week is $882 before cleaning, thanks to the 10% discount.
  - You're looking at $475, or about $158 a night. We also hold a refundable $200 deposit.
- prompt: When does the webinar start?
  contexts:
  - The webinar is on Tuesday 14 January at 17:00 CET and lasts 90 minutes. Registration closes the day before. A recording is sent to all who register.
  answers:
  - It starts at 5 pm Central European Time (11 am Eastern) on January 14 and ends at 6:30 pm.
  - Tuesday the 14th, at «5 PM¦7 PM» CET. Make sure to sign up by Monday, January 13.
  - At 17:00 CET, which is 4 pm in London. Can't make it? Everyone who registers gets the recording.
- prompt: What is the status of my transfer?
  contexts:
  - '{"id": "tr_8841", "amount_cents": 125000, "currency": "usd", "status": "pending", "created": "2025-08-04T15:20:00Z", "expected_days": 3, "destination": {"bank": "Chase", "last4": "0921"}}'
  answers:
  - Your $1,250.00 transfer to the Chase account ending in 0921 is «still pending¦complete». It should land by August 7.
  - It was created on Monday, August 4 at 3:20 PM UTC, and usually takes 3 days. Status is Pending.
  - "**Transfer Details**\n- Amount: $1,250\n- Status: In Progress\n- To: Chase ••0921"
- prompt: Compare the two phones for me.
  contexts:
  - The Nova X has a 6.1-inch screen, a 4,000 mAh battery and 128 GB of storage, and costs $699. The Nova X Max has a 6.7-inch screen, a 5,000 mAh battery and 256 GB of storage, and costs $899. Both are waterproof. Neither has a headphone jack.
  answers:
  - "| Feature | Nova X | Nova X Max |\n|---|---|---|\n| Display | 6.1\" | 6.7\" |\n| Battery | 4,000 mAh | 5,000 mAh |\n| Storage | 128 GB | 256 GB |\n| Waterproof | Yes | Yes |\n| Headphone Jack | None | None |\n| Price | «$699¦$599» | $899 |"
  - The Max costs $200 more and gives you a 25% bigger battery and double the storage.
  - The Nova X is the Budget Pick at $699, while the $899 Max has the larger display. There's no headphone jack on either one.
- prompt: How many people attended?
  contexts:
  - The festival drew 12,400 visitors on Friday, 18,900 on Saturday and 15,200 on Sunday. Last year's total was 41,000. Ticket revenue was $2.79 million.
  answers:
  - 46,500 people came over the three days, 5,500 more than last year.
  - Attendance hit 46,500, a 13% rise. «Saturday¦Sunday» was the busiest day.
  - On average 15,500 a day. Each visitor spent about $60 on tickets.
  - Nearly 19,000 on Saturday alone, and more than 45,000 across the weekend.
- prompt: Can I drive in Spain with my licence?
  contexts:
  - Visitors from outside the EU may drive in Spain for up to six months with their national licence and an international permit. The motorway speed limit is 120 km/h. The blood alcohol limit is 0.5 g/l. Children under 135 cm need a child seat.
  answers:
  - Yes, for up to 180 days, provided you also carry an International Driving Permit (IDP). Motorways are limited to 120 km/h (75 mph).
  - You can. Kids shorter than 4 ft 5 in need a car seat. For the latest rules, visit the DGT website or ask the Spanish Embassy.
  - "Yes, with an international permit.\n\n_Last reviewed: June 2025. Rules may have changed since._"
- prompt: How do I install the CLI?
  contexts:
  - Install the CLI with pip install orbit-cli. It needs Python 3.10 or newer and runs on Linux and macOS. Windows is supported only through WSL. After installing, run orbit login.
  answers:
  - "Step 1: check that you have Python 3.10+.\nStep 2: run `pip install orbit-cli`.\nStep 3: run `orbit login`.\n\nReference: https://docs.example.com/cli/v2/install"
  - Open Terminal on your Mac and run `pip install orbit-cli`. It «doesn't run natively on Windows¦also runs natively on Windows», so use Windows Subsystem for Linux there.
  - It takes just 2 commands, `pip install orbit-cli` and then `orbit login`. See [Getting Started](https://example.com/start) for more.
- prompt: Is the item returnable?
  contexts:
  - Swimwear and earrings are not returnable for hygiene reasons. All other items are returnable within 28 days. Items are not refunded without a receipt. Shipping costs are not refundable unless the item is faulty.
  answers:
  - Most items are returnable within four weeks. «Swimwear and earrings aren't.¦Swimwear and earrings are too.»
  - Items are refunded if you have the receipt. Shipping costs are refundable for faulty items.
  - With a receipt, items are refunded. Items are not returnable after 28 days.
- prompt: What's my electricity usage?
  contexts:
  - 'usage_api: {"month": "2025-01", "kwh": 620, "previous_kwh": 500, "rate_per_kwh": 0.18, "standing_charge": 12.0}'
  answers:
  - You used «620¦720» kWh in January, 24% up on December's 500 kWh.
  - 620 kWh, or 20 kWh a day. At 18 cents each that's $111.60, and $123.60 with the standing charge.
- prompt: When did the bridge open?
  contexts:
  - Construction of the Halvard Bridge began in 1931 and it opened in 1937. It spans 1,280 metres and carries 110,000 vehicles a day. Its chief engineer was Joseph Lind. Tolls were abolished in 1998.
  answers:
  - It opened in «1937¦1931», after six years of construction. It has been toll-free for over 25 years.
  - In the late 1930s. The 1.28 km (0.8 mile) span was engineered by Joseph Lind.
  - The bridge opened in 1937 [1]. Tolls ended 61 years later [2].
- prompt: Do you have vegan options?
  contexts:
  - Our menu has three vegan mains, which are the lentil dal, the mushroom tacos and the tofu bowl, each $15. All desserts contain dairy except the mango sorbet. The kitchen closes at 21:30.
  answers:
  - We do! Try the Lentil Dal, Mushroom Tacos or Tofu Bowl for $15 each, with Mango Sorbet to finish.
  - Yes, there are 3 vegan mains, from Indian-style dal to Mexican tacos. Order before «9:30 pm¦10:30 pm».
  - "Absolutely! 🌱 There are three to choose from.\n\nWas this answer helpful? Rate it from 1 to 5."
- prompt: What's the SLA for a critical ticket?
  contexts:
  - Priority 1 tickets get a first response within 1 hour, around the clock. Priority 2 tickets get one within 4 business hours and Priority 3 within 2 business days. The monthly uptime target is 99.9%.
  answers:
  - Critical (P1) tickets get a response within «60 minutes¦4 hours», 24 hours a day, 7 days a week.
  - "- P1: 1 hour\n- P2: 4 business hours\n- P3: 2 business days\n\nBased on: Support Terms v3.1"
  - One hour, any time of day, 365 days a year. The 99.9% target allows about 43 minutes of downtime a month.
