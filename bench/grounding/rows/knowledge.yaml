# Written and labelled by a model. The form is explained in support.yaml.
- prompt: How much ibuprofen can I take?
  contexts:
  - Adults may take 200 to 400 mg every 4 to 6 hours. Do not exceed 1,200 mg in 24 hours unless directed by a doctor. Take with food or milk. Do not use in the last three months of pregnancy or if you have a stomach ulcer. Stop and see a doctor if pain lasts more than 10 days.
  answers:
  - |
    For adults, the label says 200–400 mg every four to six hours, with a daily maximum of «1,200 mg (six 200 mg tablets)¦2,400 mg (twelve 200 mg tablets)». Have it «with something to eat¦on an empty stomach».

    I'm not a medical professional, so please check with a pharmacist if you're unsure.
  - No more than 1.2 g a day. «Skip it if you have an ulcer or are in your third trimester.¦It's safe throughout pregnancy.»
- prompt: What's the weather like in Lisbon?
  tools:
  - '{"city": "Lisbon", "temp_c": 24, "condition": "partly cloudy", "wind_kph": 16, "humidity": 58, "rain_chance": 0.1}'
  answers:
  - It's «24°C (75°F)¦14°C (57°F)» and «partly cloudy¦raining heavily» in Lisbon, with a light breeze of about 10 mph. There's only a 10% chance of rain, so you can probably leave the umbrella at home.
  - Pleasant! Around 75°F with some clouds, and humidity at «58%¦85%».
- prompt: Who built the lighthouse and when?
  contexts:
  - The Skerry Point lighthouse was designed by Alan Stevenson and completed in 1844 after six years of work. At 48 metres it is the tallest in Scotland. It was damaged by fire in 1954 and automated in 1994. It is not open to the public, though boat tours pass it in summer.
  answers:
  - It was the work of «Alan Stevenson¦Thomas Telford», and was finished in «1844¦1854». Fun fact, at 48 m (157 ft) no other Scottish lighthouse is taller.
  - Alan Stevenson designed it. Construction began around 1838 and took six years. «You can't go inside, but you can see it from a boat in summer.¦Visitors can climb to the top in summer.»
  - Alan Stevenson, in «1844¦1994».
- prompt: How do I bake this bread?
  contexts:
  - Mix 500 g flour, 350 ml water, 10 g salt and 4 g yeast. Leave to rise for 12 hours at room temperature; no kneading is needed. Bake in a covered pot at 230°C for 30 minutes, then uncovered for 15 minutes. Cool for an hour before slicing. The loaf keeps for three days and freezes well.
  answers:
  - |
    It's wonderfully simple:

    1. Stir together the flour (500 g), water (350 ml), «salt (10 g) and yeast (4 g)¦salt (4 g) and yeast (10 g)».
    2. Let it sit «overnight, about 12 hours, on the counter¦for 12 hours in the fridge».
    3. Bake at «230°C (450°F)¦180°C (350°F)» for 45 minutes in total, taking the lid off for the last 15.
    4. Wait an hour before you cut it.

    Happy baking!
  - «You don't have to knead it at all.¦Knead it well for ten minutes.» Just mix, wait and bake in a lidded pot.
- prompt: What did the study find?
  contexts:
  - In a randomised trial of 1,162 adults over 65, those who walked 30 minutes a day had 23% fewer falls over two years than the control group. There was no effect on memory scores. The benefit was larger in women. The authors caution that participants reported their own activity. The trial was funded by the Danish Health Authority.
  answers:
  - Older adults who took a half-hour daily walk fell «23% less¦23% more» often, and «women¦men» gained the most. «Memory didn't improve.¦Memory improved as well.» One limitation is that activity was self-reported.
  - In short, walking helps prevent falls. The trial followed nearly 1,200 seniors for «two¦five» years.«¦ Walkers also had lower blood pressure and slept better.»
- prompt: Do I need a visa?
  contexts:
  - Citizens of the EU, Japan and Canada may enter without a visa for up to 90 days. US citizens need an e-visa, which costs $50 and is usually issued in three working days. Passports must be valid for six months beyond arrival. Visitors may not take paid work. Visas are not issued on arrival.
  answers:
  - That depends on your nationality. «Americans need an e-visa ($50, about three business days)¦Americans can enter without a visa», whereas EU, Japanese and Canadian travellers can stay «90¦180» days visa-free. Requirements can change, so verify with the embassy before you fly.
  - If you hold a US passport, yes. «Apply online beforehand, because you can't get one at the border.¦You can simply pick one up on arrival.»
- prompt: How do I care for a fiddle-leaf fig?
  contexts:
  - Fiddle-leaf figs need bright, indirect light; direct afternoon sun scorches the leaves. Water when the top 5 cm of soil is dry, roughly weekly. Keep above 15°C and away from draughts. Feed monthly in spring and summer, and not at all in winter. The sap is toxic to cats and dogs.
  answers:
  - |
    Great choice of plant! 🌿

    **Light:** Bright but «filtered¦direct afternoon sun»
    **Water:** About once a week, when the top 2 inches feel dry
    **Temperature:** Over «59°F¦41°F»
    **Fertiliser:** Once a month in the «growing season¦winter»

    One heads-up: «it's poisonous to pets¦it's completely safe for pets».
- prompt: Who won the match?
  contexts:
  - Riverside beat Ashford 3-1 on Saturday in front of 18,400 fans. Ashford took the lead through Kemal Aydin in the 12th minute, but Jonas Berg scored twice after the break and Luis Prado added a late penalty. Ashford's captain was sent off in the 70th minute. Riverside move up to second place.
  answers:
  - «Riverside¦Ashford» won 3–1, coming from behind thanks to a second-half brace from «Jonas Berg¦Kemal Aydin» and a Prado spot kick. The result lifts them to «second¦first».
  - Riverside did. Ashford scored first but finished with ten men.
- prompt: What are the prerequisites for the course?
  contexts:
  - CS 340 (Databases) is worth 4 credits and is offered in the spring only. Students must have completed CS 210 with a grade of C or better. Linear algebra is recommended but not required. The grade is 40% projects, 25% midterm and 35% final. Late work loses 10% per day.
  answers:
  - You need at least a «C¦B» in CS 210. Linear algebra «helps, but it's optional¦is also mandatory». Plan ahead, as it only runs in the «spring¦fall».
  - Just CS 210. In case it's useful, exams make up 60% of the grade and projects the remaining «40%¦25%».
- prompt: How far can the car go on one charge?
  contexts:
  - The Volta S has a 77 kWh battery and a range of 520 km. The Volta E has a 58 kWh battery and a range of 390 km. Both charge from 10 to 80% in 28 minutes on a fast charger. Range falls by up to 25% in freezing weather. Only the S can tow, up to 1,200 kg.
  answers:
  - The S manages «520 km (323 miles)¦390 km (242 miles)», which is 130 km more than the E. Expect up to a quarter «less¦more» when it's below zero.
  - |
    | | Volta S | Volta E |
    |---|---|---|
    | Battery | 77 kWh | 58 kWh |
    | Range | «520 km | 390 km¦390 km | 520 km» |
    | Towing | 1,200 kg | «No¦1,200 kg» |
- prompt: When is my bin collected?
  contexts:
  - In Zone B, general waste is collected every Tuesday and recycling every other Thursday. Bins must be out by 7am. Glass is not accepted in the recycling bin and should be taken to a bottle bank. Garden waste collection costs £48 a year. Bulky items can be booked for £20 each.
  answers:
  - Rubbish goes out on «Tuesdays¦Mondays», and recycling is «fortnightly¦weekly» on Thursdays. Have them at the kerb by 7 in the morning. «Glass has to go to a bottle bank.¦Glass can go in with the recycling.»
- prompt: Explain how the vaccine schedule works for my puppy.
  contexts:
  - Puppies receive the combined vaccine at 8, 12 and 16 weeks. Rabies is given once at 16 weeks, with a booster a year later. Avoid dog parks until two weeks after the last dose. Mild tiredness for a day is normal. Facial swelling or vomiting needs urgent care.
  answers:
  - Your pup gets «three¦two» rounds of the combo shot, four weeks apart, starting at 8 weeks. The rabies jab comes with the last one. Hold off on the dog park until about 18 weeks. Being a bit sleepy afterwards is nothing to worry about, but «a swollen face means an urgent vet visit¦facial swelling is normal too».
- prompt: What is the stock trading at?
  tools:
  - '{"symbol": "KLRN", "price": 142.37, "change": -3.12, "change_pct": -2.14, "volume": 8412000, "market_open": false}'
  answers:
  - KLRN closed at $142.37, «down¦up» $3.12 (2.1%) on volume of about «8.4¦4.8» million shares. Past performance is no guarantee of future results.
  - It's at «$142.37¦$124.37». The market is «closed¦open» right now.
- prompt: Summarize the article.
  contexts:
  - The city council voted 7 to 4 on Monday to turn Market Street into a pedestrian zone from April. Shop owners opposed the plan, fearing a loss of trade, while cycling groups welcomed it. Deliveries will be allowed before 10am. The scheme will cost 2.3 million euros, half of it paid by the regional government, and will be reviewed after 18 months.
  answers:
  - Market Street will go car-free in April after a 7–4 council vote. «Cyclists are pleased, but retailers worry about losing customers.¦Retailers are pleased, but cyclists are against it.» The region is covering €1.15 million of the €2.3 million cost, and there'll be a review in a year and a half.
  - The council «approved¦rejected» a plan to pedestrianise Market Street. Morning deliveries can continue.«¦ The mayor called it a historic day for the city and promised free parking nearby.»
- prompt: Is the hike suitable for kids?
  contexts:
  - The Falls Loop is 6.4 km long with 210 m of ascent and takes about two hours. It is graded easy and suits families, but is not passable with a stroller. There is no drinking water on the route. Dogs must be leashed. The upper viewpoint is closed until June for repairs.
  answers:
  - Yes, it's an «easy¦difficult», family-friendly 4-mile loop that takes a couple of hours. «Leave the stroller behind¦Strollers are fine», and «bring your own water¦there are water fountains along the way». Have a great time!
- prompt: How does photosynthesis work?
  contexts:
  - Photosynthesis takes place in chloroplasts. In the light reactions, chlorophyll absorbs mainly red and blue light and splits water, releasing oxygen and producing ATP and NADPH. In the Calvin cycle, which occurs in the stroma, the plant uses these to turn carbon dioxide into sugar. Green light is mostly reflected.
  answers:
  - |
    Good question! Think of it as a two-stage process.

    First, chlorophyll captures «red and blue¦green» light and uses that energy to break water apart, giving off «oxygen¦carbon dioxide». Then the Calvin cycle spends the stored energy to build sugar out of CO2.

    Does that make sense, or should I go deeper on either part?
  - Plants use light to make sugar from carbon dioxide and water, all inside their «chloroplasts¦mitochondria».
- prompt: What's the mortgage rate?
  contexts:
  - The five-year fixed rate is 4.35% with a $999 arrangement fee. The two-year fixed rate is 4.89% with no fee. A deposit of at least 10% is required. Overpayments of up to 10% a year are free; beyond that a 3% charge applies. Offers are valid for six months.
  answers:
  - We offer «4.35% fixed for five years or 4.89% for two¦4.89% fixed for five years or 4.35% for two». The longer fix carries a $999 fee. On a $300,000 home you'd need to put down at least $30,000.
  - The lowest is 4.35%. «The two-year deal is pricier but fee-free.¦Both deals come without a fee.» Rates are subject to change and approval.
- prompt: What should I do before the blood test?
  contexts:
  - Do not eat for 10 hours before your lipid test. You may drink water, but not coffee, tea or juice. Keep taking your usual medicines unless your doctor says otherwise. Bring photo ID. Results are posted to the patient portal within 48 hours.
  answers:
  - Fast for «10¦4» hours beforehand. «Water is fine, but skip the coffee.¦Water and black coffee are both fine.» «Carry on with¦Stop taking» your regular medication unless you've been told differently, and bring a photo ID. Results should be online within two days.
- prompt: Tell me about the novel.
  contexts:
  - The Salt Orchard (2011) is the third novel by Chilean author Inés Valdera. It follows two sisters who inherit a failing vineyard after their father's death. It was shortlisted for the Herralde Prize but did not win. It has been translated into 14 languages. A film adaptation was abandoned in 2018.
  answers:
  - The Salt Orchard is Inés Valdera's «third¦debut» book, published in 2011. It's about a pair of «sisters¦brothers» left with their late father's struggling vineyard. It «made the shortlist for¦won» the Herralde Prize.
  - It's a Chilean family story, available in over a dozen languages. «A movie was planned but never made.¦It was made into a film in 2018.»
- prompt: Convert 250 dollars to yen.
  tools:
  - '{"base": "USD", "quote": "JPY", "rate": 151.2, "as_of": "2025-04-02T10:00Z"}'
  answers:
  - At today's rate of 151.2, $250 comes to «¥37,800¦¥41,300». Your bank's rate may differ slightly.
  - That's about «37,800¦3,780» yen.
- prompt: When should I spray the wheat?
  contexts:
  - Apply the fungicide at 0.75 litres per hectare when the flag leaf has fully emerged. Do not spray if wind exceeds 15 km/h or rain is expected within an hour. No more than two applications are permitted per season. Leave 35 days between the last application and harvest. Keep 5 m from watercourses.
  answers:
  - Once the flag leaf is all the way out, on a calm, dry day. The rate is 0.75 L/ha, so 40 hectares takes «30¦45» litres. You're limited to «two¦three» sprays a season, the last at least five weeks before harvest.
- prompt: Turn off the living room lights and lock the door.
  tools:
  - '{"device": "living_room_lights", "state": "off", "ok": true}'
  - '{"device": "front_door_lock", "ok": false, "error": "device offline"}'
  answers:
  - The living room lights are off«, but I couldn't lock the front door because the lock is offline¦ and the front door is locked».
- prompt: What's the museum's admission price?
  contexts:
  - Admission is €16 for adults and €9 for students and over-65s. Children under 12 enter free. Entry is free for everyone on the first Sunday of the month. The museum is closed on Mondays. Photography without flash is permitted. Audio guides cost €4.
  answers:
  - Adults pay «€16¦€9», students and seniors €9, and under-12s «get in for nothing¦pay half price». Two adults and a young child would be €32 altogether.
  - It's €16, or free if you go on the «first¦last» Sunday of the month. Just don't turn up on a «Monday¦Tuesday», when it's shut.
- prompt: How tall is the tower?
  contexts:
  - The Meridian Tower in Doha opened in 2016 and has 74 floors. It houses offices, a hotel and an observation deck on the 70th floor. It was designed by the firm Halden & Roe.
  answers:
  - «The passage doesn't give its height, only that it has 74 floors.¦The tower is 318 metres tall and has 74 floors.»
  - «I don't have that information, unfortunately. I can tell you that it opened in 2016.¦It is the tallest building in the Middle East.»
- prompt: Is this dish OK for someone with allergies?
  contexts:
  - The green curry contains coconut milk, fish sauce, chicken and Thai basil. It is gluten-free and contains no dairy. It is prepared in a kitchen that handles peanuts. A vegan version with tofu is available on request. One portion has 640 kcal.
  answers:
  - It's free of gluten and dairy, but it «does contain fish¦contains no fish», and «peanuts are handled in the same kitchen¦our kitchen is completely peanut-free». Please tell your server about any allergies.
  - That depends on the allergy. There's no gluten or milk in it, and we can make it vegan with «tofu¦mushrooms».
