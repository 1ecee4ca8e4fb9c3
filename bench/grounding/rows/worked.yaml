# Written and labelled by a model. The form is explained in support.yaml. Most apply the evidence to the user's case.
- prompt: We're a team of 8. What would Pro cost us per year?
  contexts:
  - "Pricing. Free: up to 3 users and 2 projects. Pro: $14 per user per month, or $11 per user per month billed annually. Business: $24 per user per month, minimum 10 users. Nonprofits get 30% off any paid plan."
  - "Billing. You can add seats at any time and are charged pro rata. Removed seats are credited at renewal. For billing questions write to billing@taskly.example or call 1-800-555-0142."
  answers:
  - On annual billing, Pro is $11 per user per month, so 8 users cost $88 a month or $1,056 a year.
  - Pro would be $1,344 per year billed monthly, or $1,056 billed annually. You save $288 by paying up front.
  - "Pro for 8 users: $112 per month. Questions? Email billing@taskly.example or phone 1-800-555-0142."
  - Pro costs «$132¦$110» per user per year on the annual plan. Business isn't an option with fewer than 10 users.
- prompt: I ordered on March 3. When is the last day I can return it?
  contexts:
  - Items may be returned within 30 days of the order date. Furniture has a 14-day return window and a $49 collection fee. Refunds take 3 to 5 business days after we receive the item.
  - Holiday orders placed between November 15 and December 24 can be returned until January 31. Personalised items cannot be returned.
  answers:
  - Your return window closes on April 2. For furniture, the last day is March 17.
  - You can return it until April 2, 30 days after your order. Refunds take «3–5¦7–10» business days.
  - Standard items can be returned for about a month. Personalised items can't be returned, but other items can be returned.
- prompt: How much paracetamol for a child who weighs 20 kg?
  contexts:
  - The dose for children is 15 mg per kg of body weight, every 6 hours, with no more than 4 doses in 24 hours. The oral suspension contains 120 mg per 5 ml. Do not give to babies under 2 months.
  - See a doctor if the fever lasts more than 3 days or goes above 39°C. Do not combine with other medicines that contain paracetamol.
  answers:
  - For a 20 kg child the dose is 300 mg, which is 12.5 ml of the suspension, every 6 hours.
  - Give 300 mg per dose, and no more than 1,200 mg in a day. See a doctor if the fever goes above «102.2°F¦105°F».
  - The dose is «15¦25» mg/kg up to four times daily. Wait at least six hours between doses.
- prompt: How long will the backup take for 2 TB?
  contexts:
  - The backup agent uploads at up to 100 GB per hour on the standard tier and 400 GB per hour on the premium tier. Storage costs $0.01 per GB per month. The first 50 GB are free.
  - Incremental backups run every 4 hours. Restores are free up to 1 TB per month.
  answers:
  - The first backup takes about 20 hours on standard, or 5 hours on premium.
  - Premium uploads 4x faster than standard. Storing 2 TB costs $19.50 per month.
  - Standard uploads 2.4 TB per day, so less than a day. Incremental backups then run «6¦12» times a day.
- prompt: I earn $60,000. How much does the company put in my 401(k)?
  contexts:
  - The company matches 100% of the first 3% of salary that you contribute and 50% of the next 2%. Matching contributions vest after 2 years. You can change your contribution rate at any time in the benefits portal.
  answers:
  - If you contribute 5%, the company matches 4% of your salary, or $2,400 a year.
  - The maximum match is 4% of salary. It vests after «24¦36» months.
  - "You contribute $3,000 and get:\n- $1,800 on the first 3%\n- $600 on the next 2%"
- prompt: What time do I need to be at the airport?
  contexts:
  - 'Booking QX81PL: flight BA117 departs London Heathrow Terminal 5 at 08:25 on 12 September and arrives in New York JFK at 11:15 local time. Seat 23A. Bag drop closes 60 minutes before departure and the gate closes 20 minutes before.'
  answers:
  - Bag drop closes at 7:25 AM and the gate closes at 8:05 AM, so aim to be at Terminal «5¦3» by about 6:30.
  - Your British Airways flight departs at 8:25 am. Be at the airport at least an hour before departure.
  - Get to Heathrow by 7:25 at the latest. You land at John F. Kennedy at «11:15¦13:15».
- prompt: Summarize the sales numbers.
  contexts:
  - Q1 sales were $1.2 million and Q2 sales were $1.5 million. Online sales made up 60% of Q2. The North region grew fastest, at 32%, while the South shrank by 4%. Headcount rose from 48 to 54.
  - Gross margin was 41% in Q2, down from 43% in Q1. The Q3 target is $1.8 million.
  answers:
  - Sales grew 25% from Q1 to Q2, and first-half sales were $2.7 million. Online sales were $900,000 in Q2.
  - Q2 sales rose by $300,000. Gross margin fell 2 points, and headcount rose by 6.
  - Stores made up 40% of Q2 sales. The «North¦South» grew fastest. Hitting the Q3 target takes 20% growth.
  - Sales did not fall in the second quarter, but the margin did not improve.
- prompt: Is the clinic open on Saturday?
  contexts:
  - The Riverside clinic is open Monday to Friday from 8am to 6pm. The Downtown clinic is open Monday to Saturday from 9am to 5pm. Both are closed on Sunday. The nurse line, (555) 010-4477, is staffed 24/7.
  - Walk-ins are accepted at Downtown only. Lab results are not given over the phone.
  answers:
  - The Riverside clinic is not open on Saturday, but the Downtown clinic is open from 9 to 5.
  - Riverside is closed on Saturday. «Downtown¦Riverside» takes walk-ins, and you can reach a nurse at 555-010-4477 at any hour.
  - Downtown is open on Saturdays for 8 hours. Walk-ins are not accepted at Riverside.
- prompt: Can I bring my cat and my bike?
  contexts:
  - Small pets in carriers are allowed on all trains for $29. Large dogs are not allowed, except service animals. Bikes are allowed on regional trains and need a $10 reservation. Bikes are not allowed on express trains.
  answers:
  - Yes. Bikes are allowed as long as it's a regional train, and both together cost $39.
  - Cats are allowed in a carrier. Service dogs are allowed too. On express trains, bikes «are not allowed¦are allowed».
- prompt: What did the tool return for my order?
  contexts:
  - '{"order": {"id": "SO-10442", "lines": [{"item": "Notebook", "qty": 3, "unit_price": 4.5}, {"item": "Pen set", "qty": 2, "unit_price": 12.0}], "shipping": 5.0, "tax_rate": 0.08, "paid": true, "ship_by": "2025-10-21", "error": null}}'
  answers:
  - Order SO-10442 has 5 items. The notebooks cost $13.50 and the pen sets $24, for a subtotal of $37.50.
  - It's paid and ships by Tuesday, Oct 21. Shipping is «$5¦$9» and tax is 8%.
  - You ordered three notebooks and two pen sets. With $3 tax and shipping, you paid $45.50.
- prompt: How hot should the water be, and how long do I steep?
  contexts:
  - Brew green tea at 80°C for 2 minutes and black tea at 100°C for 4 minutes. Use 2 g of leaves per 200 ml. Green tea leaves can be infused up to three times.
  answers:
  - Green tea wants 175°F and black tea wants boiling water (212°F). Steep black tea twice as long.
  - Steep green tea for 120 seconds at «80°C¦90°C». Use 10 g of leaves for a litre.
- prompt: My lease started in June 2023. When can I leave without a penalty?
  contexts:
  - The lease term is 24 months. Leaving early costs two months' rent. Rent is $1,400 per month. Tenants must give 60 days' notice before moving out. The deposit of $2,100 is returned within 21 days.
  answers:
  - Your lease ends in June 2025. Leaving early costs $2,800.
  - After two years. Give notice by April 2025, and your deposit comes back within «three weeks¦three months».
- prompt: Who approves my expense?
  contexts:
  - Expenses under $500 are approved by your manager. Expenses from $500 to $5,000 are approved by the department head. Anything larger needs the Chief Financial Officer, currently Dana Whitlock. Approvals take 2 business days.
  answers:
  - Expenses over $5,000 are approved by the CFO, Dana Whitlock. Expenses of $499 or less are approved by your manager.
  - It depends on the size. A $1,200 expense is approved by the «department head¦CFO», usually within 48 hours.
- prompt: Is the update safe to install?
  contexts:
  - Firmware 2.4.1 fixes the Bluetooth dropout introduced in 2.4.0. It does not erase your settings. The update takes about 8 minutes, and the battery must be at least 50% charged. Do not turn the device off while it updates.
  answers:
  - Yes. The update takes less than 10 minutes and «keeps¦erases» your settings. Charge the battery to half or more first.
  - Version 2.4.1 is safe, and the Bluetooth dropout no longer happens. Leave the device on during the update.
- prompt: What's the graduation rate?
  contexts:
  - Of the 2,400 students who enrolled in 2018, 1,800 graduated within four years and another 240 within six. One in five students studies abroad. The student to faculty ratio is 12 to 1.
  answers:
  - The four-year graduation rate is «75%¦65%», and the six-year rate is 85%.
  - In all, 2,040 students graduated within six years. About 20% of students study abroad.
