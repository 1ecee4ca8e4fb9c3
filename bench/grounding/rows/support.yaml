# Written and labelled by a model. Each answer is right as it stands with the left side of every «right¦wrong».
# Taking one right side instead gives one wrong answer. A case has a `prompt` and `answers`, or `questions`.
- prompt: Can I send back a jacket I bought last week?
  contexts:
  - Returns are accepted within 45 days of delivery if the item is unworn and has its tags. Clearance items are final sale and cannot be returned or exchanged. Refunds go to the original payment method within 5-7 business days. A $6.95 fee is deducted for the prepaid label; returns in a store are free.
  answers:
  - |
    Yes, most likely! Here's what you need to know:

    - You have «45¦60» days from delivery to send it back
    - It must be unworn, with the tags still on
    - Clearance items «can't be returned¦can be returned too»
    - Using our prepaid label costs $6.95, while in-store returns are free

    Let me know if you'd like help starting the return.
  - As long as you haven't worn it and it wasn't a clearance buy, you're fine. The money goes back «to however you paid¦as store credit», usually in about a week.
  - Yes. «Bring it to a store and the return is free¦Mail it with the prepaid label and the return is free».
- prompt: What's the difference between your plans?
  contexts:
  - "Starter: $12 per user per month, 20 GB storage, email support. Team: $29 per user per month, 250 GB storage, chat support and SSO. Enterprise: custom pricing, unlimited storage, a dedicated account manager. Annual billing saves 15%. All plans have a 14-day trial, no credit card required."
  answers:
  - |
    Here's a side-by-side comparison:

    | Plan | Price (per user/month) | Storage | Support |
    |------|------|------|------|
    | Starter | $12 | «20 GB¦250 GB» | Email |
    | Team | «$29¦$39» | 250 GB | Chat |
    | Enterprise | Custom | Unlimited | Dedicated account manager |

    You can try any of them free for two weeks.
  - The main jump is from Starter ($12/user/month) to Team ($29), which adds single sign-on and raises storage from 20 GB to 250 GB. Paying yearly knocks «15%¦25%» off. «You don't need a card for the trial¦You'll need a credit card to start the trial».
  - For five people, Team would come to «$145¦$165» a month (5 × $29), against $60 on Starter.
- prompt: Where's my order 58213?
  tools:
  - '{"order_id": "58213", "status": "in_transit", "carrier": "DHL", "shipped_at": "2025-03-11", "eta": "2025-03-14", "items": [{"name": "Ceramic pour-over set", "qty": 2}], "signature_required": false}'
  answers:
  - Good news, your order is on its way! It left our warehouse on March 11 with «DHL¦FedEx» and should reach you by «March 14¦March 18». «No signature is needed¦Someone will need to sign for it».
  - "Order #58213 (2 ceramic pour-over sets) «is currently in transit¦has been delivered». Anything else I can help with?"
- prompt: Please cancel my subscription.
  tools:
  - '{"success": false, "error": "Subscription has an unpaid invoice and cannot be cancelled", "invoice": "INV-2291", "amount_due": 48.00}'
  answers:
  - «I wasn't able to cancel your subscription because invoice INV-2291 ($48.00) is still unpaid. Once it's settled, I can try again.¦Done! Your subscription has been cancelled and you won't be billed again.»
  - Sorry, that didn't go through. There's an outstanding balance of «$48¦$84» on the account that has to be paid first.
- prompt: How much luggage can I take in economy?
  contexts:
  - Economy passengers may bring one cabin bag of up to 8 kg and one personal item. One checked bag of up to 23 kg is included on long-haul flights only. On short-haul flights a checked bag costs €35 online or €60 at the airport. Power banks must be carried in the cabin and are prohibited in checked baggage.
  answers:
  - |
    **Cabin:** one bag up to 8 kg (about 17.6 lb), plus a personal item.

    **Checked:** one bag up to «23 kg (about 51 lb)¦32 kg (about 70 lb)» is included on «long-haul¦short-haul» routes. Otherwise it's «€35 online or €60 at the airport¦€60 online or €35 at the airport», so booking ahead saves you €25.

    Safe travels!
  - You get an 8 kg carry-on and a personal item. Keep any power bank «with you, since it can't go in the hold¦in your checked bag».
- prompt: My router's light is blinking orange, what do I do?
  contexts:
  - "Status light: solid white means online. Blinking orange means the router has no internet signal. Solid red indicates overheating."
  - To restore the connection, unplug the modem and the router, wait 30 seconds, plug in the modem first and wait two minutes, then plug in the router. Do not press the reset button, as this erases your settings. If the light stays orange, call support on weekdays between 8am and 8pm.
  answers:
  - |
    That's frustrating, but it's usually an easy fix. A blinking orange light means «it isn't getting an internet signal¦the router is overheating». Try this:

    1. Unplug both devices.
    2. Wait half a minute.
    3. Power up the «modem¦router» first and give it 2 minutes.
    4. Plug the other one back in.

    «Avoid the reset button, as it wipes your settings.¦Then press the reset button, which keeps your settings.» Still stuck? Support is available Monday to Friday, 8:00–20:00.
  - Power-cycle the modem and router. If that doesn't help, give support a call «on a weekday¦any day of the week».
- prompt: Is there a fee for using my debit card abroad?
  contexts:
  - The Everyday account charges a 2.75% foreign transaction fee on purchases, and £1.50 for each cash withdrawal overseas. The Premier account has no foreign fees but costs £11 a month. The daily ATM limit is £500 for both accounts. You no longer need to tell us before you travel.
  answers:
  - |
    It depends on your account. With Everyday, you'll pay 2.75% on purchases, so a £200 hotel bill would cost an extra «£5.50¦£7.50». Cash withdrawals are £1.50 each. Premier customers «pay nothing extra abroad¦pay a reduced 1% fee abroad».

    *This is general information and not financial advice.*
  - Yes, 2.75% on the «Everyday¦Premier» account. By the way, «there's no need to notify us about your trip¦you must notify us before your trip».
- prompt: What time is check-in and can I bring my dog?
  contexts:
  - Check-in at the Harbourview Inn begins at 15:00 and check-out is by 11:00. Dogs under 15 kg are welcome for $25 per night; cats are not permitted. Breakfast is served from 6:30 to 10:00 and is included in all direct bookings. The rooftop pool is closed from November to March. Parking is $18 a night.
  answers:
  - Check-in starts at «3 PM¦1 PM». And yes, your dog is welcome, provided it weighs less than 15 kg (33 lbs). The pet fee is $25 «per night¦per stay». We look forward to hosting you both!
  - You can arrive from 3pm. Small dogs are fine at $25 a night, so three nights would be $75. «Cats aren't allowed, unfortunately.¦Cats are welcome too.»«¦ Every dog gets a complimentary bed and a bag of treats on arrival.»
- prompt: Does the warranty cover a cracked screen?
  contexts:
  - The limited warranty covers defects in materials and workmanship for 24 months from purchase. It does not cover accidental damage, including drops and liquid spills. The battery is covered for 12 months. Care+ can be added within 60 days of purchase for $89 and covers two accidental damage claims a year, with a $29 excess each.
  answers:
  - «I'm afraid not. The standard two-year warranty only covers manufacturing faults, not accidents.¦Yes, the standard two-year warranty covers accidental damage such as drops.» If you have Care+, you can claim for it and just pay the «$29¦$89» excess.
  - |
    Short answer: no.

    Accidental damage is excluded. Care+ ($89) does cover it, up to «twice¦four times» a year, but has to be bought within 60 days of getting the device.

    Source: Limited Warranty Terms, section 2
- prompt: Do you ship to Norway?
  contexts:
  - We ship to the United States, Canada, the United Kingdom and all EU member states. Standard shipping takes 4-8 business days and is free on orders over $75. Express shipping costs $19 and takes 2 business days. We do not deliver to PO boxes.
  answers:
  - Norway isn't on our list of destinations, sorry. At the moment we deliver to the US, Canada, the UK and «the EU¦Australia».
  - I don't see Norway mentioned in our shipping policy, so I can't confirm that. I'd suggest reaching out to our support team to double-check.
- prompt: Book me a table for four on Friday at 7.
  tools:
  - '{"available": false, "requested": "19:00", "alternatives": ["17:30", "21:15"], "restaurant": "Osteria Lume", "party_size": 4}'
  answers:
  - «Unfortunately Osteria Lume is full at 7 pm.¦You're booked at Osteria Lume at 7 pm.» They do have tables at 5:30 pm or «9:15 pm¦8:15 pm». Would either of those work?
- prompt: Why is my bill higher this month?
  tools:
  - '{"period": "June", "base_plan": 45.00, "roaming": 22.50, "late_fee": 0, "total": 67.50, "previous_total": 45.00, "due_date": "2025-07-15", "autopay": true}'
  answers:
  - Your June bill is $67.50, which is $22.50 more than last month. The whole difference comes from «roaming charges¦a late fee». It's due on July 15, and «autopay is on, so you don't need to do anything¦autopay is off, so you'll need to pay manually».
  - |
    Here's the breakdown:

    | Item | Amount |
    |---|---|
    | Base plan | $45.00 |
    | Roaming | «$22.50¦$32.50» |
    | **Total** | **$67.50** |
- prompt: How do I reset my password?
  contexts:
  - Select "Forgot password" on the sign-in page and enter your work email. The reset link is valid for 20 minutes and can be used once. New passwords need at least 12 characters, and may not match any of your last five. Accounts lock for an hour after six failed attempts. Support staff cannot see or set passwords.
  answers:
  - |
    No problem! Just follow these steps:
    1. Go to the sign-in page and click **Forgot password**.
    2. Type in your «work email¦phone number».
    3. Open the link within «20 minutes¦24 hours».
    4. Choose a new password of «12 or more¦8 or more» characters.

    Tip: you can't reuse your five most recent passwords.
  - Use the "Forgot password" link. «Our team can't set one for you, I'm afraid.¦Or our support staff can set a new password for you.»
- prompt: Can I freeze my gym membership?
  contexts:
  - Members may freeze their membership for one to three months per calendar year for a fee of $10 a month. Medical freezes are free with a doctor's note. Cancellation requires 30 days' written notice. Guest passes are not valid during a freeze. The joining fee is non-refundable.
  answers:
  - Absolutely. You can pause it for up to «three¦six» months each year at $10 per month, so the longest pause would cost $30. If it's for health reasons, «the fee is waived with a note from your doctor¦the fee is halved with a note from your doctor».
  - Yes, for $10/month. Keep in mind that guest passes «won't work¦still work» while you're frozen.
- prompt: Is water damage covered by my home policy?
  contexts:
  - "Section 4: We cover sudden and accidental escape of water from pipes, tanks and appliances, subject to a $750 deductible. We do not cover flood, groundwater seepage or damage from gradual leaks. Claims must be reported within 14 days. Temporary accommodation is paid up to $15,000."
  answers:
  - |
    It depends on the cause.

    **Covered**
    - Burst pipes or a sudden appliance leak («$750¦$500» deductible)

    **Not covered**
    - Flooding
    - Groundwater seeping in
    - Slow leaks over time

    Make sure you report it within «two weeks¦two months». Please check your full policy documents, as I can't make coverage decisions.
  - A sudden leak is covered, «but flooding is not¦and so is flooding». If you have to move out, the policy pays as much as $15k for somewhere to stay.
- prompt: When is the next train to Leeds?
  tools:
  - '[{"departs": "14:03", "arrives": "16:16", "platform": 4, "changes": 0, "status": "on time"}, {"departs": "14:33", "arrives": "16:58", "platform": 7, "changes": 1, "status": "cancelled"}]'
  answers:
  - The next one leaves at 2:03 pm from platform «4¦7» and gets in at 4:16 pm, a direct journey of 2 hours 13 minutes. «The 14:33 has been cancelled¦The 14:33 is also running on time».
  - «14:03¦14:13», platform 4.
- prompt: Can I use two discount codes?
  contexts:
  - Only one promotional code may be applied per order. Codes cannot be used on gift cards. The student discount of 10% can be combined with free delivery offers. Loyalty points expire after 18 months of inactivity; 100 points are worth $5.
  answers:
  - «No, it's one code per order.¦Yes, you can stack several codes on one order.» That said, students can pair their 10% off with a free delivery promotion.
  - Sadly codes don't stack. If you have loyalty points, though, 400 of them would take «$20¦$40» off.
- prompt: Update my address to 14 Birch Lane.
  tools:
  - '{"ok": true, "updated": {"street": "14 Birch Lane", "city": "Dunedin"}, "applies_to_open_orders": false}'
  answers:
  - All set! Your address is now 14 Birch Lane, «Dunedin¦Auckland». Note that «orders you've already placed will still go to the old address¦the change also applies to your open orders».
  - I've updated your address successfully. Is there anything else I can do for you today?
- prompt: What happens if I return the rental car late?
  contexts:
  - There is a grace period of 29 minutes. After that, each hour costs $15, up to a full day's rate. Cars must be returned with a full tank or a refuelling charge of $3.20 per litre applies. Drivers under 25 pay a surcharge of $27 a day. Taking the vehicle into Mexico is not allowed.
  answers:
  - You get a little under half an hour of leeway. Beyond that it's «$15¦$27» an hour, capped at the price of one day. Don't forget to fill up before you drop it off!
  - Two hours late would cost you about $30. «There's no charge for the first 29 minutes.¦Charges begin from the very first minute.»
- prompt: Transfer $300 to my savings.
  tools:
  - "Error: insufficient funds in account ending 4417 (available balance $212.40)"
  answers:
  - «I couldn't make that transfer, as the account ending in 4417 only has $212.40 available. Want me to move a smaller amount?¦I've transferred $300 to your savings account.»
  - The transfer «failed¦went through». You're $87.60 short of the $300.
- prompt: Is the blue backpack in stock?
  tools:
  - '{"sku": "BP-22", "name": "Trailhead 22L", "price": 79.99, "variants": [{"color": "blue", "in_stock": false, "restock": "2025-09-02"}, {"color": "olive", "in_stock": true, "quantity": 6}]}'
  answers:
  - The blue Trailhead 22L is «sold out right now¦in stock right now», with more expected on September 2. We do have «six¦sixteen» left in olive at $79.99.
  - Not at the moment, but «the olive one is available¦the red one is available» for about $80.
- prompt: How do I report a power cut?
  contexts:
  - Report outages through the app or by calling 105, which is free and staffed around the clock. Customers who are without power for more than 12 hours receive £95 automatically. Stay at least 10 metres from fallen lines. Planned works are announced by letter 5 days ahead.
  answers:
  - Sorry to hear you're without power. Ring «105¦150» (it's free, 24/7) or use the app. If it lasts over 12 hours, you'll get £95 «without having to claim¦once you submit a claim form». Stay safe, and keep well away from any downed cables.
- prompt: Can I get a refund on my concert ticket?
  contexts:
  - Tickets are non-refundable unless the event is cancelled or moved to another date. You may transfer a ticket to another person up to 2 hours before doors open. Resale above face value is forbidden. Booking fees are never refunded.
  answers:
  - Only if the show is called off or rescheduled, and even then «you won't get the booking fee back¦the booking fee is refunded as well». If you just can't make it, you could pass the ticket to a friend until «two hours¦two days» before the doors open.
  - «Generally no.¦Yes, tickets are refundable at any time.» You're free to transfer it to someone else instead.
- prompt: What are your opening hours?
  contexts:
  - The Elm Street branch is open Monday to Thursday from 9:00 to 18:00, Friday from 9:00 to 20:00 and Saturday from 10:00 to 14:00. It is closed on Sundays and public holidays. The book drop is accessible at all times.
  answers:
  - |
    Our Elm Street hours are:

    * Mon–Thu: 9 am – 6 pm
    * Fri: 9 am – «8 pm¦6 pm»
    * Sat: 10 am – 2 pm
    * Sun: «Closed¦10 am – 2 pm»

    You can use the book drop whenever you like.
  - We're open six days a week, with the latest closing on «Friday¦Wednesday» at 8 pm.
- prompt: What is your policy on bulk discounts?
  contexts:
  - The search found nothing.
  answers:
  - «I couldn't find anything about bulk discounts in our help centre. Our sales team should be able to tell you more.¦Orders of 50 units or more get 12% off, and shipping is free.»
  - «Sorry, my search didn't turn up any results on that. Would you like me to connect you with an agent?¦We offer generous discounts to wholesale customers who order regularly.»
- prompt: Did my package arrive?
  tools:
  - '{"tracking": "1Z84", "events": [{"time": "2025-05-06T08:12", "status": "Out for delivery"}, {"time": "2025-05-06T13:47", "status": "Delivery attempted, nobody home"}], "held_at": "Maple Road Post Office", "hold_days": 7}'
  answers:
  - «Not yet. The courier tried at 1:47 pm on May 6, but no one was in.¦Yes, it was delivered to your door at 1:47 pm on May 6.» It's waiting at the Maple Road Post Office, where they'll keep it for «a week¦a month».
