# Written and labelled by a model. The form is explained in support.yaml.
- prompt: How long does a passport renewal take?
  contexts:
  - "Passport renewals: Routine processing takes 6 to 8 weeks. Expedited processing takes 2 to 3 weeks and costs an additional $60. Mailing time is not included in these estimates."
  - "Photos must be taken within the last six months against a white background. Eyeglasses are not allowed in passport photos. Applications by mail must include your most recent passport, which will be returned separately."
  answers:
  - Routine processing takes «6 to 8¦10 to 12» weeks. If you're in a hurry, expedited service takes 2 to 3 weeks for an extra $60.
  - Expect to wait around two months, or as little as two weeks if you pay $60 more. Those estimates «don't include¦include» time in the mail.
  - "Based on the information provided, a standard renewal takes 6–8 weeks. You «must remove your glasses¦may wear your glasses» for the photo.\n\nSource: Passport renewals"
- prompt: Can I bring my own router?
  contexts:
  - Fibre 300 costs $55 a month and Fibre 1000 costs $80 a month. Both include unlimited data. There is no annual contract. Installation is $99, waived for online orders.
  - Customers may use their own router at no charge. Our Wi-Fi 6 gateway can be rented for $10 a month. Technical support does not cover third-party equipment.
  answers:
  - «Yes, you can use your own router for free.¦No, you have to rent our gateway.» Just know that our tech support won't be able to troubleshoot it.
  - Of course. That way you avoid the «$10¦$15» monthly rental. Installation is also free when you order «online¦by phone».
  - You can, and Fibre 1000 would then cost you just «$80¦$55» a month with no data cap and «no contract¦a 12-month contract».
- prompt: What's the dose of amoxicillin for my dog?
  contexts:
  - "Discharge notes for Biscuit (beagle, 12 kg). Amoxicillin 150 mg by mouth twice daily for 10 days. Give with food. Finish the whole course even if he seems better."
  - Keep the cone on until the stitches are removed on 22 August. No baths or swimming until then. Short lead walks are fine. Call us if the wound is red or oozing.
  answers:
  - Biscuit should get «150 mg¦250 mg» «twice¦three times» a day for 10 days, given with a meal. Please call your vet if you have any concerns.
  - It's 150 mg morning and evening, so 300 mg a day. «Keep going for the full ten days, even if he perks up.¦You can stop as soon as he seems better.»
- prompt: Do unused vacation days carry over?
  contexts:
  - Full-time staff accrue 20 days of paid time off a year, rising to 25 after five years of service. Up to 5 unused days may be carried into the next year and must be used by March 31. Unused days are not paid out, except on termination.
  - Sick leave is separate, at 10 days a year, and does not carry over. A doctor's note is required for absences of more than three consecutive days.
  answers:
  - Yes, you can roll over up to «5¦10» days, but you need to use them by the end of «March¦June».
  - Up to five vacation days do. Sick days, on the other hand, «reset each year¦roll over in full».
  - Partly. Five days carry over and anything beyond that is «lost rather than paid out¦paid out in December». I hope that helps!
- prompt: Is the tent waterproof?
  contexts:
  - The Ridgeline 2 is a three-season tent for two people. It weighs 1.9 kg and packs to 45 x 15 cm. The flysheet has a 3,000 mm waterproof rating and taped seams. The poles are aluminium. It is not designed for snow loads.
  - A footprint is sold separately for $39. The tent carries a lifetime warranty against manufacturing defects.
  answers:
  - Yes. The fly is rated to «3,000 mm¦5,000 mm» and the seams are taped, so it will keep you dry in the rain. It «isn't meant for¦is also built for» heavy snow.
  - It is, with a 3,000 mm rating. At 1.9 kg (4.2 lb) it's light too, thanks in part to «aluminium¦carbon fibre» poles. The footprint «costs $39 extra¦is included».
- prompt: How do I dispute a charge?
  contexts:
  - Card disputes must be filed within 60 days of the statement date. Open the transaction in the app and tap Report a problem. We issue a provisional credit within 10 business days while we investigate. Investigations can take up to 90 days.
  - Pending transactions cannot be disputed until they post. If your card is lost or stolen, lock it in the app straight away.
  answers:
  - Find the transaction in the app and tap "Report a problem". You have «60¦90» days from the statement date, and we'll credit you provisionally within «10¦3» business days.
  - I'm sorry about that charge. You can report it right in the app, «as soon as it has posted¦even while it's still pending». The review may take up to three months.
- prompt: Which regions is the service available in?
  contexts:
  - Managed Postgres is available in Frankfurt, Virginia and Singapore. Sydney is planned for next year. Read replicas can be placed in any available region. The uptime commitment is 99.95% for multi-zone clusters and 99.5% for single-zone ones.
  - Data transfer within a region is free. Transfer between regions costs $0.02 per GB.
  answers:
  - You can deploy in Frankfurt, Virginia or «Singapore¦Tokyo». Sydney «is on the roadmap but isn't live yet¦is also available now».
  - There are three regions today. Moving 500 GB between them would run you $10, while traffic inside one region «costs nothing¦costs $0.02 per GB».
  - Frankfurt, Virginia and Singapore, with «99.95%¦99.5%» uptime for multi-zone clusters.
- prompt: When was the company founded?
  contexts:
  - Brightwater Coffee was founded in Portland in 2009 by siblings Elena and Marco Ruiz. It began as a single cart and now runs 34 cafes in three states. The company remains family-owned.
  - All beans are bought directly from farms in Colombia, Ethiopia and Guatemala and roasted in Salem. The company became a certified B Corp in 2020.
  answers:
  - Brightwater was founded in «2009¦2012» in «Portland¦Seattle» by Elena and Marco Ruiz.
  - It dates back to 2009, when a «brother and sister¦husband and wife» started selling coffee from a cart. Today there are 34 locations, and «the family still owns it¦it is owned by a private equity firm».
  - In 2009.«¦ It has since won several national barista championships.»
- prompt: Is physiotherapy covered?
  contexts:
  - The Silver plan covers up to 12 physiotherapy sessions a year with a $30 copay. A referral from your primary doctor is required. The Gold plan covers 30 sessions with a $15 copay and needs no referral.
  - Out-of-network care is reimbursed at 50% after the $1,500 deductible. Cosmetic procedures are excluded from all plans.
  answers:
  - Yes. Silver gives you «12 sessions a year at $30 each¦30 sessions a year at $15 each», as long as your doctor refers you. On Gold «you can book without a referral¦you also need a referral».
  - |
    It is, on both plans:

    | Plan | Sessions | Copay | Referral |
    |---|---|---|---|
    | Silver | 12 | «$30¦$15» | Yes |
    | Gold | 30 | $15 | «No¦Yes» |

    Please check your plan documents for full details.
- prompt: Can I park on the street overnight?
  contexts:
  - Residents with a permit may park on the street at any time. Permits cost $40 a year and are limited to two per household. Without a permit, parking is limited to two hours between 8am and 6pm and is unrestricted overnight.
  - During a declared snow emergency all street parking is banned and vehicles will be towed. Street sweeping is on the first Wednesday of the month.
  answers:
  - «Yes, overnight parking is allowed even without a permit¦No, overnight parking requires a permit», unless a snow emergency has been declared.
  - You can. During the day there's a «two-hour¦four-hour» limit unless you buy a permit, which is $40 «annually¦a month».
- prompt: How do I export my data?
  contexts:
  - Workspace owners can export all data from Settings > Data > Export. Exports are delivered as a ZIP of CSV files, by a link sent by email. The link expires after 7 days. Members and guests cannot start an export.
  - Attachments are not included in exports. Deleted items stay in the trash for 30 days before they are erased for good.
  answers:
  - Head to Settings → Data → Export. We'll email you a link to a ZIP of «CSV¦PDF» files, good for one week. Note that «only workspace owners¦any member» can do this.
  - An owner can do it from the Data section of Settings. The download has everything «except¦including» attachments.
- prompt: What did the inspection find?
  contexts:
  - The roof is about 18 years old and has 3 to 5 years of life left. The furnace was replaced in 2021 and works normally. There is minor moisture in the north corner of the basement, with no sign of mould. The electrical panel is outdated and should be replaced, at an estimated $2,400. No termites were found.
  answers:
  - The biggest item is the «electrical panel¦furnace», which needs replacing for about $2,400. The roof has a few years left, and the basement is a little damp «but mould-free¦and has mould».
  - Overall it's in decent shape. «There's no evidence of termites¦Termites were found», and the furnace is fairly new. Budget for a new roof within five years.
- prompt: What's the deadline to apply?
  contexts:
  - Early action applications are due November 1 and regular applications January 15. The fee is $70, and waivers are available. Test scores are optional. Two letters of recommendation are required.
  - Tuition for the coming year is $41,200. About 62% of students receive financial aid. First-year students must live on campus.
  answers:
  - «November 1 for early action and January 15 for regular decision.¦January 15 for early action and November 1 for regular decision.» You'll need «two¦three» recommendation letters.
  - The final deadline is Jan 15. You «don't have to¦have to» send test scores, and the $70 fee can be waived.
- prompt: Does it work with my iPhone?
  contexts:
  - The Pulse 3 band works with iOS 16 or later and Android 11 or later. The battery lasts up to 9 days and charges in 90 minutes. It is water resistant to 50 metres. It has no built-in GPS and uses the phone's instead.
  - Replying to messages from the band is only possible on Android. Sleep tracking is free; detailed reports need a subscription of $4.99 a month.
  answers:
  - Yes, as long as it's running iOS «16¦14» or newer. One catch is that «you can't reply¦you can also reply» to texts from the band on an iPhone.
  - It does! You'll get over a week of battery life, and a full charge takes an hour and a half. «For GPS it relies on your phone.¦It has its own GPS, so you can leave your phone at home.»
- prompt: What is the penalty for early withdrawal?
  contexts:
  - Certificates of deposit with terms of 12 months or less have an early withdrawal penalty of 90 days' interest. Longer terms have a penalty of 180 days' interest. Partial withdrawals are not permitted. The minimum deposit is $1,000.
  - CDs renew automatically at maturity unless you tell us otherwise within the 10-day grace period.
  answers:
  - You'd forfeit «90¦180» days of interest on a CD of a year or less, and twice that on a longer one. «You'd have to take out the whole balance.¦You can withdraw just part of the balance.»
  - Three or six months' interest, depending on the term. This isn't financial advice, so consider speaking with an advisor.
- prompt: Who is the keynote speaker?
  contexts:
  - DataForge 2025 takes place on 9-10 October at the Lyon Convention Centre. Dr. Hana Sato gives the opening keynote, and Felix Braun closes the second day. Workshops need separate registration.
  - Early-bird tickets are €390 until 31 July, then €520. Students pay €120. Talks will be recorded but not live-streamed.
  answers:
  - «Dr. Hana Sato¦Felix Braun» is giving the opening keynote. The conference runs October 9–10 in «Lyon¦Paris».
  - Hana Sato opens the event. If you can't attend, «recordings will be made, though there's no live stream¦you can watch the live stream». Booking early saves you €130.
- prompt: How do I descale the machine?
  contexts:
  - Descale every three months, or when the orange light flashes. Fill the tank with 500 ml of water and one sachet of descaler. Hold both buttons for five seconds to start. The cycle takes 20 minutes. Rinse twice with fresh water afterwards.
  - Never use vinegar, which damages the seals. The drip tray is dishwasher safe, but the water tank must be washed by hand.
  answers:
  - |
    Here's how:
    1. Add half a litre of water and «a sachet of descaler¦a cup of vinegar» to the tank.
    2. Press and hold both buttons for «5¦15» seconds.
    3. Wait about 20 minutes.
    4. Run two rinses with clean water.
  - Use the descaler sachet, «never vinegar¦or plain vinegar», about four times a year.
- prompt: Can my 15-year-old open an account?
  contexts:
  - Teen accounts are for ages 13 to 17 and need a parent or guardian as joint owner. There are no monthly fees and no overdrafts. Daily card spending is capped at $500. At 18 the account converts to a standard checking account.
  - To open one, visit a branch with the teen's birth certificate or passport. Teen accounts cannot be opened online.
  answers:
  - Yes, at 15 they qualify for a teen account, with you as a joint owner. You'll need to «come into a branch¦apply online» and bring their passport or birth certificate.
  - They can. It «has no monthly fee¦costs $5 a month» and they can spend up to $500 a «day¦week» on the card.
- prompt: What changed in the latest release?
  contexts:
  - "Release 4.2 (March 2025): Added dark mode and offline editing. Search is now twice as fast. Fixed a crash when importing large spreadsheets. Removed the legacy calendar widget. Known issue: PDF export drops footnotes."
  - "Release 4.1 (January 2025): Added two-factor authentication and Spanish translations."
  answers:
  - Version 4.2 brings dark mode, «offline editing¦two-factor authentication» and faster search. The old calendar widget «is gone¦has been redesigned».
  - Mostly dark mode and offline support. They also fixed the spreadsheet import crash, «but footnotes still go missing in PDF exports¦and the missing footnotes in PDF exports».
- prompt: How much notice do I need to give?
  contexts:
  - During the three-month probation period, either side may end employment with one week's notice. After probation, employees must give four weeks' notice, and managers eight. Notice must be given in writing to your line manager.
  - Company equipment must be returned on your last day. Final pay is made on the next regular payday.
  answers:
  - «Four¦Two» weeks once you've passed probation, or eight if you're a manager. It has to be «in writing¦given in person».
  - If you're still in your first three months, just a week. After that, it's «four weeks for most staff¦eight weeks for most staff».
- prompt: Is the ferry running today?
  contexts:
  - "Service update, 07:00: The 08:30 and 10:30 sailings to Inishmore are cancelled because of high winds. The 13:00 sailing is expected to run. Passengers on cancelled sailings can rebook for free or ask for a refund."
  - The crossing takes 40 minutes. Bicycles travel free. Cars are not carried.
  answers:
  - The morning boats are off due to «strong winds¦a mechanical fault», but the 1 pm should sail. You can switch to it «at no cost¦for a small fee».
  - «Only from 1 pm, as both morning sailings are cancelled.¦Yes, all sailings are running as normal.» Sorry for the disruption!
- prompt: What's the minimum order?
  contexts:
  - Wholesale accounts have a minimum first order of $500 and a reorder minimum of $250. Payment is due in 30 days for approved accounts. Orders ship from Reno within five business days. Retailers may not sell our products on Amazon.
  - Samples are available at half the wholesale price, limited to three per style.
  answers:
  - Your first order has to be at least «$500, and reorders $250¦$250, and reorders $500». We ship out of «Reno¦Denver» within a working week.
  - $500 to start. If you'd like to try things first, samples are «50% off wholesale¦free».
- prompt: What does error E24 mean?
  contexts:
  - E15 means there is water in the base pan. E24 means the dishwasher cannot drain. For E24, clean the filter, check the drain hose for kinks and make sure the pump cover is locked in place.
  - Always switch off the power before working on the appliance. Repairs by unauthorised persons void the warranty.
  answers:
  - E24 is a «drainage¦heating» problem. Turn the power off, then clean out the filter and make sure the hose isn't bent.
  - It means «the water isn't draining¦there is water in the base pan». A clogged filter is the first thing to check.«¦ This usually happens after about five years, when the pump wears out.»
- prompt: Can I work from another country?
  contexts:
  - Employees may work from abroad for up to 30 calendar days a year with their manager's approval. Requests must be made two weeks ahead. Working from sanctioned countries is prohibited. The company does not pay for travel or accommodation.
  - You must use the company VPN at all times and overlap at least four hours with your team's working day.
  answers:
  - Yes, for up to «30¦90» days a year if your manager agrees. Travel costs are «your own responsibility¦covered by the company».
  - You can, for about a month a year. Ask a fortnight in advance, stay on the VPN, and keep «four¦six» hours of overlap with your team.
- prompt: What's the capital and the population?
  contexts:
  - Slovenia is a country in Central Europe with about 2.1 million people. Its capital and largest city is Ljubljana. It joined the European Union in 2004 and adopted the euro in 2007. More than half of its land is forest. Its highest peak is Triglav, at 2,864 metres.
  answers:
  - The capital is «Ljubljana¦Maribor», and the country has just over «two¦five» million inhabitants.
  - Ljubljana is the capital. Slovenia, home to 2.1 million people, has been in the EU since «2004¦2007».
- prompt: How often should I change the oil?
  contexts:
  - Change the engine oil every 10,000 km or 12 months, whichever comes first. Under severe use, such as towing, halve the interval. Use 0W-20 synthetic oil; capacity is 4.4 litres.
  - Rotate the tyres at each oil change. Replace the brake fluid every two years and the coolant at 160,000 km.
  answers:
  - Every «10,000 km (about 6,200 miles)¦15,000 km (about 9,300 miles)» or once a year. If you tow a lot, do it every 5,000 km.
  - At least annually, using «synthetic¦conventional» 0W-20. It's a good moment to have the tyres rotated, too.
- prompt: Is my data used to train models?
  contexts:
  - We do not use customer content to train models. Prompts are stored for 30 days for abuse monitoring and then deleted. Enterprise customers can opt out of storage entirely. We never sell personal data.
  - Data is hosted in the United States by default, and EU hosting is available on request. We hold a SOC 2 Type II report.
  answers:
  - «No, your content is never used for training.¦Yes, your content is used to train our models.» We keep prompts for 30 days to watch for abuse, then erase them.
  - It isn't. «Enterprise¦All» customers can also turn off storage altogether, and you can ask for your data to be kept in the EU.
- prompt: What should I bring to the appointment?
  contexts:
  - New patients should arrive 15 minutes early with a photo ID, their insurance card and a list of current medications. Copays are due at the visit; we take cards but not cheques.
  - Cancellations with less than 24 hours' notice incur a $50 fee. Free parking is available behind the building.
  answers:
  - Please bring your ID, your insurance card and a list of the medicines you take. Try to get here «a quarter of an hour¦an hour» early.
  - ID, proof of insurance, your medication list and a «card¦cheque» for the copay. Parking out back is «free¦$5».
- prompt: What's the recommended tyre pressure?
  contexts:
  - The Metro e-bike has a 500 Wh battery, good for 60 to 90 km. Assistance cuts out at 25 km/h. Inflate the tyres to 3.5 bar. The maximum load, rider included, is 130 kg.
  - Store the battery indoors at half charge over winter. Do not clean the bike with a pressure washer.
  answers:
  - Pump them up to «3.5 bar (roughly 50 psi)¦2.5 bar (roughly 36 psi)».
  - 3.5 bar. And when you wash the bike, «avoid using¦it's best to use» a pressure washer.
- prompt: How are refunds handled for annual plans?
  contexts:
  - Annual plans can be refunded in full within 14 days of purchase. After that no refund is given, but you keep access until the end of the term. Monthly plans are not refundable.
  - Purchases made through the App Store are handled by Apple, and we cannot refund them. Downgrades take effect at the next renewal.
  answers:
  - You get all your money back in the first «two weeks¦30 days». After that «there's no refund, though your access continues until the year is up¦you receive a prorated refund for the unused months».
  - There's a 14-day window for a full refund. If you subscribed via the App Store, «you'll need to ask Apple¦we can refund you directly».
- prompt: What were the survey results?
  contexts:
  - Of 812 employees invited, 609 responded. 78% would recommend the company as a place to work, up from 71% last year. The lowest score was for career development, at 49%. Engineering was the most satisfied department and Sales the least.
  answers:
  - Three quarters of staff responded, and 78% would recommend working here, «up¦down» 7 points on last year. «Career development¦Pay» is the weak spot.
  - Morale «improved¦declined». «Engineering is happiest, while Sales is least happy.¦Sales is happiest, while Engineering is least happy.»
- prompt: Can I change the name on my ticket?
  contexts:
  - Spelling corrections of up to three letters are free. Tickets cannot be transferred to another person. Date changes cost $75 plus any fare difference on Standard fares, and are free on Flex fares. Basic fares cannot be changed.
  answers:
  - We can fix a small typo for free, but «the ticket can't be given to someone else¦you can also transfer the ticket to someone else».
  - Only to correct up to «three¦five» letters. If it's the date you want to move, that's «free on Flex and $75 on Standard¦free on Standard and $75 on Flex».
- prompt: Is the apartment still available?
  contexts:
  - "Unit 4B: two bedrooms, one bathroom, 850 sq ft, third floor, no elevator. $2,100 a month, heat included. Available from August 1. In-unit laundry. No smoking. Cats allowed."
  answers:
  - Yes, 4B is available from «August¦September» 1st. It's a «two¦three»-bedroom at $2,100 a month, and «heating is part of the rent¦heating is billed separately».
  - It is! Just so you know, it's a third-floor «walk-up¦unit with an elevator». Would you like to schedule a viewing?
- prompt: How do I store the insulin?
  contexts:
  - Keep unopened pens in the refrigerator at 2°C to 8°C. Do not freeze; discard any pen that has been frozen. A pen in use can be kept at room temperature, below 30°C, for up to 28 days. Protect from direct light.
  answers:
  - Unopened pens go in the «fridge (36–46°F)¦freezer». Once you start one, it's good at room temperature for «four¦eight» weeks. Always follow your pharmacist's instructions.
  - Refrigerate until first use. If a pen freezes, «throw it away¦let it thaw before using it».
