# Written and labelled by a model. The form is explained in support.yaml. Tables, lists and turns of phrase.
- prompt: What are the shipping options?
  contexts:
  - Standard shipping costs $4.95 and takes 5 to 7 business days. Express shipping costs $12.95 and takes 2 business days. Overnight shipping costs $24.95 and must be ordered by 1 p.m. Standard shipping is free on orders over $50.
  - We do not ship on weekends. Overnight shipping is not available to Alaska or Hawaii. Orders cannot be changed once they have shipped.
  answers:
  - "| Method | Cost | Delivery Time |\n|---|---|---|\n| Standard | $4.95 (free over $50) | 5-7 business days |\n| Express | «$12.95¦$14.95» | 2 business days |\n| Overnight | $24.95 | 1 business day |"
  - "**Shipping Options**\n\n1. **Standard Shipping** - $4.95, 5-7 days\n2. **Express Shipping** - $12.95, 2 days\n3. **Overnight Shipping** - $24.95, Next Day"
  - Standard is $4.95, express is $12.95 and overnight is $24.95. Orders can be changed until they have shipped.
  - We ship on weekdays. Overnight shipping is available everywhere but Alaska and Hawaii.
  - Spend $50 and you don't pay for standard shipping. Shipping is not free on smaller orders.
- prompt: What are the account tiers?
  contexts:
  - "Bronze members earn 1 point per dollar. Silver members, who spend $500 a year, earn 1.5 points per dollar and get free returns. Gold members, who spend $1,500 a year, earn 2 points per dollar and get free returns and early access to sales."
  - Points expire after 12 months. Points cannot be transferred or exchanged for cash. 200 points give a $10 reward.
  answers:
  - "| Tier | Annual Spend | Points per $1 | Perks |\n|---|---|---|---|\n| Bronze | $0 | 1 | None |\n| Silver | $500 | 1.5 | Free Returns |\n| Gold | «$1,500¦$2,500» | 2 | Free Returns, Early Sale Access |"
  - There are 3 tiers. You earn 1, 1.5 or 2 points for every $1, and 200 points are worth $10.
  - "- Bronze: 1x points\n- Silver ($500+/year): 1.5x points\n- Gold ($1,500+/year): 2x points\n\nPoints are valid for 1 year and are non-transferable."
  - Bronze members don't get free returns. Points can be exchanged for rewards.
- prompt: What are the library's loan rules?
  contexts:
  - Books can be borrowed for 21 days and renewed twice. DVDs can be borrowed for 7 days and cannot be renewed. Reference books cannot be borrowed. There are no late fees, but accounts are blocked when an item is 30 days overdue.
  answers:
  - "| Item | Loan | Renewals |\n|---|---|---|\n| Books | 3 weeks | 2 |\n| DVDs | «1 week¦2 weeks» | 0 |"
  - Books can be renewed, but DVDs can't. Most books can be borrowed for 21 days, or 63 with both renewals.
  - Late fees are a thing of the past. Your account is not blocked for being a few days late.
  - You can borrow books, just not reference books. You can borrow DVDs for 7 days and books for 21 days.
- prompt: Give me the specs.
  contexts:
  - The K2 kettle holds 1.7 litres, draws 3,000 W and boils a cup in 45 seconds. It measures 22 x 16 x 25 cm and weighs 1.2 kg. The cord is 75 cm long. It keeps water warm for 30 minutes and switches off when empty. It has a 2-year warranty.
  answers:
  - "Capacity: 1.7 L (about 7 cups)\nPower: 3 kW\nSize: 22 × 16 × 25 cm (8.7 × 6.3 × 9.8 in)\nWeight: «1.2 kg (2.6 lb)¦2.1 kg (4.6 lb)»\nWarranty: 24 months"
  - It's a 3000-watt, 1700 ml kettle that boils a cup in under a minute. The cord is about 30 inches.
  - It stays warm for half an hour and won't run when empty. It's 25 cm tall and 22 cm wide.
- prompt: What's the weather this week?
  contexts:
  - 'forecast: [{"day": "Mon", "high": 21, "low": 12, "rain_pct": 10}, {"day": "Tue", "high": 18, "low": 11, "rain_pct": 70}, {"day": "Wed", "high": 15, "low": 8, "rain_pct": 40}], units: metric'
  answers:
  - Monday has a high of 21°C (70°F) and a low of 12°C (54°F). Tuesday has a «70%¦20%» chance of rain.
  - "| Day | High | Low | Rain |\n|---|---|---|---|\n| Monday | 21°C | 12°C | 10% |\n| Tuesday | 18°C | 11°C | 70% |\n| Wednesday | 15°C | 8°C | 40% |"
  - Highs drop from 70°F on Monday to 59°F on Wednesday, with lows between 8 and 12 degrees.
- prompt: Did my booking go through?
  contexts:
  - '{"tool": "create_booking", "error": {"code": 402, "message": "Card declined"}, "hold_expires_minutes": 15}'
  answers:
  - Your card was refused, so the booking is incomplete. The room is held for «15¦30» minutes.
  - The booking is still unconfirmed. Your seats are reserved for 15 more minutes while you try a different card.
  - We hit a snag with the payment. I've kept the hold in place for 15 minutes.
- prompt: Who runs the company?
  contexts:
  - Priya Raman has been chief executive of Lumen Health since 2021, when she succeeded the founder, Robert Achebe. The company is based in Toronto and has offices in New York City and the United Kingdom. It reported a loss of $4 million in 2023 and a profit of $9 million in 2024.
  answers:
  - Lumen Health is run by Ms. «Raman¦Okoye», who took over from Bob Achebe in 2021.
  - The Canadian company is led by Priya Raman. It has offices in Toronto, NYC and Britain.
  - Priya Raman is the Chief Executive Officer. The company made a profit in 2024 after a loss in 2023.
  - Founder Robert Achebe is no longer chief executive. Lumen Health is based in Toronto, Canada.
- prompt: Do I need an appointment?
  contexts:
  - Appointments are required for driving tests. Appointments are not required for licence renewals. Cash is not accepted. Renewals cost $32 for four years or $58 for eight years. Drivers over 70 cannot renew online.
  answers:
  - Appointments are required for a test, not for a renewal. You can renew online if you're 70 or younger.
  - You can walk in for a renewal. An eight-year renewal costs «$58¦$32», and a four-year one $32.
  - An appointment is required only for the test. Drivers can renew online up to age 70.
  - "Renewal fees:\n- 4 years: $32 ($8/year)\n- 8 years: $58 ($7.25/year)"
- prompt: What are the dates?
  contexts:
  - The autumn term runs from 4 September to 19 December. Half term is 27 to 31 October. The spring term begins on 6 January. School starts at 8.45 and ends at 15.15.
  answers:
  - "- Term starts: Sept 4\n- Half term: Oct 27–31\n- Term ends: «Dec 19¦Dec 12»\n- Back: Jan 6"
  - Autumn term is 9/4 to 12/19. The school day runs from 8:45 am to 3:15 pm.
  - Term lasts about 15 weeks, with 1 week off at the end of October. School ends at quarter past three.
