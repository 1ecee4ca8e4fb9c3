# Written and labelled by a model. The form is explained in support.yaml. The wrong answers add what has no source.
- prompt: Tell me about the desk.
  contexts:
  - The Arlo desk is 140 cm wide and has an oak veneer top on a steel frame. Its height adjusts electrically from 70 to 118 cm. It carries up to 80 kg. Assembly takes about 30 minutes.
  answers:
  - The Arlo is a 140 cm sit-stand desk with an oak veneer top.«¦ It has a built-in wireless charger and a hidden drawer for cables.»
  - «It's a sturdy, motorised desk that goes together in half an hour.¦Each one is handmade in a family workshop from reclaimed barn timber.»
  - It adjusts from 70 to 118 cm, so it should suit most people whether they sit or stand.«¦ The motor comes with a lifetime guarantee and free on-site repairs.»
- prompt: What do members get?
  contexts:
  - Members get free entry to all exhibitions, 10% off in the shop and invitations to previews. Membership costs $85 a year and covers one adult.
  answers:
  - Free entry to every exhibition, preview invitations and a shop discount.«¦ Members also enjoy free valet parking and a private rooftop lounge.»
  - For $85 a year you can see all the shows for free. If you visit often, that could be good value.«¦ Partner museums across the country honour the card as well.»
- prompt: What happens after I submit my application?
  contexts:
  - Applications are reviewed within two weeks. Shortlisted candidates have a phone interview followed by a take-home exercise. We tell every applicant the outcome by email.
  answers:
  - We'll review it within two weeks and email you either way. Fingers crossed!«¦ Finalists are flown to headquarters for a day of panel interviews.»
  - «If you're shortlisted, a phone interview comes next, then an exercise to do at home.¦A recruiter runs a background check and contacts your previous employers for references.»
- prompt: Is the supplement any good?
  contexts:
  - Each capsule contains 1,000 IU of vitamin D3. Take one a day with a meal. Vitamin D contributes to normal bones and teeth. Suitable for vegetarians.
  answers:
  - It provides 1,000 IU of vitamin D3, which supports bones and teeth.«¦ Clinical trials have shown that it prevents colds and lifts depression.»
  - One capsule a day with food is the suggested dose. Whether you need it is something to discuss with your doctor.«¦ The formula is endorsed by leading cardiologists and tested by an independent laboratory.»
- prompt: What's the neighbourhood like?
  contexts:
  - The flat is on a quiet street five minutes' walk from Alder Road station. There is a supermarket and a park nearby. Street parking needs a permit.
  answers:
  - It's quiet, with a station, a park and a supermarket close by.«¦ The local schools are rated outstanding and crime is the lowest in the city.»
  - «Peaceful and convenient, by the sound of it. The train is a short stroll away.¦The area is famous for its nightlife, galleries and weekend farmers' market.»
- prompt: Why did the build get slower?
  contexts:
  - Median build time rose from 6 to 11 minutes after the dependency cache was disabled on 2 April. Test time did not change. The cache was disabled because of a corrupted entry.
  answers:
  - The dependency cache was switched off on April 2. Turning it back on seems the obvious thing to try.«¦ The runners were also moved to smaller machines to cut cloud spending.»
  - «Builds lost their dependency cache after an entry got corrupted.¦A memory leak in the compiler forces the workers to restart repeatedly.»
- prompt: Who was Ada Merrin?
  contexts:
  - Ada Merrin (1871-1949) was a Welsh botanist who catalogued the mosses of Snowdonia. She taught at a girls' school in Bangor and published two field guides.
  answers:
  - She was a Welsh botanist and teacher, known for her work on mosses.«¦ She was also a prominent suffragette who was twice imprisoned for protesting.»
  - «A botanist from Wales who wrote two field guides.¦She was a keen sailor who bred racing pigeons and designed submarines for the navy.»
- prompt: What if my parcel is damaged?
  contexts:
  - Report damaged parcels within 48 hours with a photo of the box and the item. We will send a replacement at no cost. You do not need to return the damaged item.
  answers:
  - Oh no, that's never fun to open. Send us photos within two days and we'll replace it for free.«¦ We'll also add a gift voucher and upgrade you to overnight shipping.»
  - You'll get a free replacement, and there's no need to ship anything back.«¦ A courier inspects the packaging at your home before the claim is approved.»
- prompt: How secure is the app?
  contexts:
  - Messages are encrypted in transit and at rest. Users can turn on two-step verification. Sessions expire after 30 days.
  answers:
  - Your messages are encrypted, and you can add two-step verification. Turning that on is always a smart move.«¦ The code is open source and audited every quarter by outside penetration testers.»
- prompt: What's the course like?
  contexts:
  - The pottery course runs for six Tuesday evenings and is for beginners. Clay and firing are included. Classes have at most eight students.
  answers:
  - It's a six-week beginners' class in a small group, with materials included. It sounds like a lovely way to unwind.«¦ Graduates receive an accredited diploma and exhibit their work in a downtown gallery.»
