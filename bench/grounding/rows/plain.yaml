# Written and labelled by a model. The form is explained in support.yaml.
- prompt: How long is the battery warranty on the solar system?
  contexts:
  - "SunCrest Home Battery: 13.5 kWh usable capacity, 5 kW continuous output. The battery is warranted for 10 years or 4,000 cycles, whichever comes first. Panels carry a separate 25-year performance warranty."
  - Installation normally takes one day and must be done by a certified installer. Self-installation voids the warranty. The unit can be mounted indoors or outdoors between -20°C and 50°C.
  answers:
  - The battery is covered for «10¦15» years or 4,000 cycles, whichever comes first. The panels have their own 25-year warranty.
  - "Here's a quick overview:\n\n- **Battery:** «10 years¦25 years»\n- **Panels:** 25 years\n\nInstalling it yourself «voids¦does not affect» the warranty."
- prompt: Can I take photos during the performance?
  contexts:
  - Photography and recording are not permitted during performances. You are welcome to take photos before the show and at the curtain call. Latecomers are seated at a suitable break.
  - The running time is 2 hours 35 minutes, including one 20-minute interval. Children under 4 are not admitted. The cloakroom costs £2 per item.
  answers:
  - «Photography is not permitted during the performance¦Photography is permitted during the performance», but you can take pictures at the curtain call.
  - Not while the show is on, I'm afraid. Feel free to snap a few before it starts. It runs a little over «two and a half¦three and a half» hours.
- prompt: What are the wire transfer fees?
  contexts:
  - Outgoing domestic wires cost $25 and outgoing international wires cost $45. Incoming wires are free. Wires submitted after 4 p.m. ET are sent on the next business day.
  - The online limit is $50,000 per day. Larger wires must be requested in a branch. A wire cannot be reversed once it has been sent.
  answers:
  - Domestic wires cost «$25 and international wires cost $45¦$45 and international wires cost $25». There's no charge to receive one.
  - Sending a wire is $25 within the US or $45 abroad. To go out the same day, it must be submitted by «4 p.m.¦6 p.m.» Eastern.
  - It's $25 for a domestic transfer. Please double-check the details, because wires «can't be undone¦can be reversed within 24 hours».
- prompt: How do I enable two-factor authentication?
  contexts:
  - Two-factor authentication is turned on under Profile > Security. Scan the QR code with an authenticator app and enter the six-digit code. You will then receive ten backup codes, each of which works once.
  - Text-message codes were discontinued in 2024. Administrators can require two-factor authentication for the whole organisation.
  answers:
  - Open Profile > Security, scan the QR code with your authenticator app, and type in the 6-digit code. Save the «10¦8» backup codes somewhere safe.
  - You'll find it in the «Security¦Billing» section of your profile. You'll need an authenticator app, since SMS «is no longer supported¦is also supported».
- prompt: What's included in the tour?
  contexts:
  - The Sacred Valley tour lasts 9 hours and costs $89 per person. It includes hotel pickup in Cusco, a bilingual guide and a buffet lunch. Entrance tickets (70 soles) and tips are not included.
  - Groups are limited to 14 people. The highest point is 3,760 m. Cancel up to 24 hours ahead for a full refund.
  answers:
  - The $89 price covers hotel pickup, a guide and lunch. Entrance tickets «are not included¦are included».
  - You get transport from your hotel, a bilingual guide and a buffet «lunch¦dinner», in a group of no more than «14¦20». For two people that's $178.
- prompt: When will my trash fee go up?
  contexts:
  - Starting July 1, the monthly solid waste fee rises from $28.50 to $31.00. The council approved the increase on May 14 to pay for new collection trucks. Water rates are unchanged.
  - Residents aged 65 and older can apply for a 20% discount at City Hall.
  answers:
  - The fee goes up on «July 1¦June 1», from $28.50 to $31.00 per month. That's an increase of $2.50.
  - From July you'll pay «$31¦$35» a month. The money is for new trucks, and water rates «stay the same¦are also going up».
- prompt: Is this medication safe with alcohol?
  contexts:
  - Metronidazole must not be taken with alcohol. Avoid alcohol during treatment and for 48 hours after the last dose. The combination can cause flushing, vomiting and a rapid heartbeat.
  - Take the tablets with food and swallow them whole. A metallic taste is common and harmless.
  answers:
  - No. Avoid alcohol while you take it and for «48¦12» hours afterwards. Mixing them can make you flushed and sick. If in doubt, ask your pharmacist.
  - «You shouldn't drink until two days after your final dose.¦A drink or two is fine while you're on it.» I'm an AI assistant and can't replace your doctor.
- prompt: Who wrote the report and what does it recommend?
  contexts:
  - The review of rural bus services was written by Professor Ian Mercer for the Department for Transport. It found that a third of routes have closed since 2010. It recommends on-demand minibuses and a flat £2 fare. It does not recommend nationalisation.
  answers:
  - The review was written by Professor «Ian Mercer¦Helen Ward». He recommends on-demand minibuses and a flat fare of £2.
  - Ian Mercer wrote it. He calls for bookable minibuses and a £2 fare, «but stops short of¦as well as» nationalisation.
- prompt: What's the maximum file size?
  contexts:
  - Uploads are limited to 100 MB on the Free plan and 5 GB on paid plans. Supported formats are PDF, DOCX, PNG and JPEG. Executable files are blocked.
  - Files are scanned for viruses on upload. Version history is kept for 180 days.
  answers:
  - «100 MB on the Free plan, and 5 GB on paid plans.¦5 GB on the Free plan, and 100 MB on paid plans.»
  - Free accounts can upload files of up to «100 MB¦250 MB». If you upgrade, the limit rises to 5 GB. [Source 1]
- prompt: Where is my technician?
  contexts:
  - '{"appointment_id": "A-7781", "technician": "Miguel", "status": "en_route", "eta_minutes": 25, "window": "13:00-17:00"}'
  answers:
  - «Miguel¦Carlos» is on the way and should be with you in about «25¦45» minutes.
  - Your technician «is heading to you now¦has cancelled the visit». He's expected in just under half an hour, within your 1–5 pm window.
- prompt: Cancel order 3321.
  contexts:
  - 'cancel_order: {"ok": false, "reason": "order already shipped"}'
  answers:
  - «Order 3321 has already shipped, so it can't be cancelled.¦Order 3321 has been cancelled successfully.»
- prompt: How many days do I have to pay the fine?
  contexts:
  - A parking penalty of £70 must be paid within 28 days. If you pay within 14 days it is reduced to £35. After 28 days it increases to £105.
  - You can challenge the penalty online. Do not pay if you intend to challenge it, as payment closes the case.
  answers:
  - You have «28¦21» days. Pay in the first two weeks and it's halved to £35.
  - Four weeks, after which it jumps to «£105¦£140». If you plan to appeal, «hold off on paying¦pay first».
- prompt: Does the daycare provide meals?
  contexts:
  - Little Oaks is open from 7:30 to 18:00 on weekdays. Lunch and two snacks are provided; breakfast is not. The centre is nut-free. Parents supply nappies and formula.
  - Late pickup costs $1 per minute. Children with a fever must stay home for 24 hours.
  answers:
  - Yes, lunch and «two¦three» snacks are included every day. «Breakfast isn't provided¦Breakfast is provided too», and the centre is nut-free.
  - They serve lunch and snacks. «You'd need to bring formula yourself.¦Formula is supplied by the centre.»
- prompt: How did the stock fund perform?
  contexts:
  - The Horizon Equity Fund returned 11.2% in 2024, against 13.5% for its benchmark. Its expense ratio is 0.68%. Technology makes up 31% of holdings. The fund has been managed by Laura Kim since 2017.
  answers:
  - It returned «11.2%¦12.1%» in 2024, «trailing¦beating» its benchmark by 2.3 points. Past performance doesn't guarantee future returns.
  - The fund gained about 11% last year, while the benchmark rose 13.5%. Nearly a third of it is invested in «technology¦healthcare».
- prompt: What paint should I use in the bathroom?
  contexts:
  - AquaGuard satin is made for kitchens and bathrooms and resists mildew. One litre covers 12 square metres. Apply two coats, four hours apart. It is not suitable for use inside showers.
  - Clean brushes with water. Wait 72 hours before exposing the paint to steam.
  answers:
  - AquaGuard satin is a good pick, as it resists mildew. Put on «two¦three» coats and let it cure for three days before running a hot shower.
  - Go with AquaGuard. It's fine for the walls «but not inside the shower¦and inside the shower». Brushes wash out with «water¦white spirit».
- prompt: What's the homework policy?
  contexts:
  - Homework is set on Mondays and is due on Fridays. Late homework is accepted for half credit for one week. The lowest two scores are dropped. Students may work together but must write their own answers.
  answers:
  - Homework is due every «Friday¦Wednesday». If it's late, you can still hand it in within a week for 50% credit.
  - It's weekly, and your two «worst¦best» scores don't count. Collaboration «is allowed, as long as you write it up yourself¦is not allowed».
- prompt: How do I get from the airport to downtown?
  contexts:
  - The Airport Express train runs every 15 minutes from 5am to midnight and reaches Central Station in 22 minutes. A ticket costs $11. Bus 40 costs $2.75 and takes about 55 minutes. Taxis charge a flat $48.
  answers:
  - |
    You have three options:

    | Option | Cost | Time |
    | --- | --- | --- |
    | Train | $11 | «22 min¦55 min» |
    | Bus 40 | $2.75 | ~55 min |
    | Taxi | «$48¦$38» | n/a |

    The train is usually the best balance of speed and price.
  - The quickest is the Airport Express, which leaves four times an hour and costs $11. It «stops running at midnight¦runs all night».
- prompt: Is my container cleared?
  contexts:
  - 'Shipment lookup: container MSKU7712, port Rotterdam, arrived 12 March, customs status HELD, reason missing certificate of origin, free storage until 19 March, then 85 EUR per day.'
  answers:
  - «Not yet. Customs is holding it because the certificate of origin is missing.¦Yes, it has cleared customs.» Storage is free until March 19.
  - It's on hold in «Rotterdam¦Antwerp». After the 19th you'll be charged «€85¦€58» a day, so it's worth sending the certificate soon.
- prompt: What is the notice period for a rent increase?
  contexts:
  - A landlord must give 90 days' written notice of a rent increase. Rent may be raised only once in any 12 months, and not during a fixed-term lease. This year's cap is 2.5%. Buildings first occupied after 2018 are exempt from the cap.
  answers:
  - Your landlord has to give you «90¦60» days' notice in writing and can raise the rent «only once a year¦twice a year».
  - Ninety days. Increases are capped at 2.5% this year, «except in¦including in» buildings first occupied after 2018. For advice on your own case, contact a tenants' association.
- prompt: Which vaccines does my cat need?
  contexts:
  - All cats need the FVRCP and rabies vaccines. The feline leukaemia vaccine is recommended for cats that go outdoors. Adult cats get an FVRCP booster every three years. A wellness visit costs $65, and each vaccine $28.
  answers:
  - Every cat needs FVRCP and rabies. If yours goes «outside¦to a groomer», leukaemia is recommended too. A visit with both core shots comes to $121.
  - The core ones are rabies and FVRCP, with an FVRCP booster «every three years¦every year».
