"""What the judge knows of English words. The lists are written from general knowledge, not taken from data."""

FUNCTION_WORDS = """
a about above across after again against all almost along already also although always am among an and another
any anybody anyone anything anyway are around as at away back be because been before behind being below beside
besides between beyond both but by can cannot could did do does doing done down during each either else enough
etc even ever every everyone everything except few for from further had has have having he hence her here hers
herself him himself his how however i if in inside instead into is it its itself just least less let many may
maybe me might mine more most much must my myself neither never no non none nor not nothing now of off often oh
on once one ones only onto or other others otherwise our ours out over own per perhaps quite rather same several
shall she should since so some someone something sometimes still such than that the their theirs them themselves
then there therefore these they this those though through throughout thus to too toward towards under unless
until up upon us very via was we well were what whatever when whenever where whereas whether which while who
whoever whom whose why will with within without would yeah yes yet you your yours yourself
"""

# Words that frame a statement and claim nothing: talk about the sources, links, and the commonest verbs.
FRAMING_WORDS = """
according additionally actually answer approximately article based briefly conclusion context currently describe
detail discuss document example explain finally first firstly following follows furthermore generally given
include including indicate information lastly mention meanwhile moreover nearly next note overall passage
provide question regarding respectively response roughly said say says second secondly source specifically state
step suggest summarize summary text third total typically usually various word
able available come came get go got gone went keep made make mean need put see seem take taken took thing use
used using
want way correct right exactly indeed simply long ago please unfortunately
"""

COURTESY_WORDS = """
absolutely afternoon apologies apologize apologise appreciate ask assist assistance bye certainly course
evening feel glad goodbye greetings happy hear hello help hesitate hey hi hope inconvenience kindly know morning
ok okay patience pleasure regards sorry sure thank thanks understand welcome
"""

# Patterns, one to a line, for the clauses of a conversation that state nothing about the world.
COURTESY_PHRASES = r"""
^(?:hi|hello|hey|howdy|dear|welcome|greetings|cheers|goodbye|good (?:morning|afternoon|evening|day|night))\b
^(?:if|should|when) you (?:\w+ )?(?:need|have|want|like|require|run into|wish)\b|^if you'd\b
^(?:congrat|good luck|happy \w+ing|want me|(?:great|good) choice|sure thing|that's (?:\w+ )?\w+ing$)
i searched
^(?:please (?:let|ask|try again)|enjoy|take care|stay|ask|tell me|safe travels|see you|sincerely|all the best)\b
(?:i|we)(?: look forward| want to| see| hope)\b|i(?:'ll| will|'d| would| can)\b|let's|let (?:me|us)\b
(?:recommend|suggest) (?:contacting|checking|asking|speaking|talking|consulting)
(?:i|we) (?:\w+ )?(?:understand|appreciate|value)|i(?:'ve| have)? (?:just )?(?:checked|looked)
you (?:may|might) (?:want|wish|like)|you could (?:try|ask)|you(?:'re| are) (?:\w+ )?welcome
feel free|hesitate|rest assured|don't worry|no (?:problem|worries)|(?:happy|glad|here|ready) to\b
thank you|thanks(?: [^t]|[^ ]|$)|sorry|apologi|hope (?:this|that|you|it)|(?:kind|best|warm) (?:regards|wishes)
anything else|(?:any|other|more|further) questions|have an? \w+ (?:day|evening|weekend|trip)
(?:great|good|excellent) (?:question|news|luck)|(?:nice|pleasure|good|great|lovely) to (?:meet|hear|see)
(?:contact|check with|consult|get in touch with) (?:us|our|an?|your|the|customer|support)\b|reach(?:ing)? out
as an ai|i(?:'m| am) (?:doing|fine|well|(?:an?|your) [\w ]{0,30}(?:assistant|bot|agent))|(?:sounds|must be) \w+ing
"""

IGNORANCE_PHRASES = r"""
(?:not|\w+n't|cannot|unable to) (?:\w+ ){0,2}(?:know|sure|certain|find|answer|say|determined?|confirm|clear|aware)\b
(?:not|\w+n't|no|none of the \w+|without) (?:\w+ ){0,2}(?:mention\w*|specifie[sd]|specify|stated?)\b
(?:not|\w+n't|no|without|insufficient) (?:\w+ ){0,2}(?:idea|clue|information|details|answer)
(?:found|find|returned|turned up|there (?:are|were)) (?:no (?:\w+ )?(?:results|match\w*)|nothing)|found no\b
\w+n't (?:turn up|return any)
i (?:\w+ )?(?:don't|do not|didn't|did not) see
(?:not|\w+n't|nothing|beyond|outside) (?:\w+ ){0,4}(?:passages?|context|documents?|material|knowledge)
(?:passages?|context|documents?|text|article|sources?) (?:\w+ )?(?:do|does|did)(?: not|n't)
i(?: can't| cannot| don't have| do not have|(?: am|'m) (?:unable|not able))
"""

# Patterns for whole sentences that only advise care, point elsewhere or talk about the answer itself.
ASIDE_PHRASES = r"""
^(?:here(?:'s| is| are)|below (?:is|are)) [^:,]*$|^(?:short answer|in short|good news|done|all set|got it)\W*$
(?:call|dial) (?:911|999|112|988|emergency)|(?:^|^please |, )(?:see|visit|refer to|consult) |rate (?:it|this)\b
(?:not|n't) (?:a )?replace|(?:may|might) (?:have changed|contain errors|be out of date)|i(?:'m| am) an ai\b
(?:not|n't|no) (?:\w+ ){0,4}(?:advice|substitute|guarantee of)\b|(?:informational|educational) purposes
i(?:'m| am) not an? |general (?:information|guidance)|(?:may|can|might|could) (?:vary|differ|change)\b|subject to change
for (?:more|further|full|the latest) (?:\w+ )?(?:information|details|help)|for anything else
(?:it|that) depends\b[^:;]*$
(?:double-check|(?:confirm|verify|check|speak|talk) (?:\w+ ){0,2}(?:with|to) (?:an?|your|the|hr)\b)|best (?:\w+ )?to ask
"""

# Words on one line stand for each other.
SYNONYMS = """
win won receive award earn honour honor recipient winner grant
buy bought purchase order
receipt proof
refund reimburse reimbursement repay money refundable
return send sent bring
ship shipping shipment deliver delivery dispatch postage arrive arrival
cost price fee charge pay paid payment
free complimentary
item product goods merchandise
customer client user shopper buyer
begin began begun start launch commence
found establish create build built construct erect
end finish complete conclude
big large huge
small little tiny
quick fast rapid swift
allow permit accept eligible
require necessary mandatory compulsory
company firm business
shop store
doctor physician
die died death dead
born birth
write wrote written author
locate situate lie lies stand stood
tall high height
people person resident inhabitant population
rise rose risen increase grow grew grown climb
fall fell fallen decrease drop decline reduce shrink shrank
cancel cancellation terminate
warranty guarantee
year annual annually yearly
monday mon
tuesday tue tues
wednesday wed
thursday thu thurs
friday fri
child children kid
sell sold sale
give gave
tell told
hold held
lead led
lose lost loss
"""

NEGATIVE_WORDS = """
not no never cannot non none neither nor unable prohibited forbidden banned excluded ineligible unavailable closed
isn't aren't wasn't weren't don't doesn't didn't can't couldn't won't wouldn't shouldn't mustn't needn't
hasn't haven't hadn't
"""

# With one of these a sentence may deny something in other words.
CONTRARY_WORDS = """
against apart avoid avoids awaiting away barred block blocks declined denied different disabled except excludes
excluding exclusion exclusions exempt extra fail failed fails failure ignore ignored illegal impossible instead lack
lacks limits lose nobody nothing off optional out outside outstanding paused pending prevent prevents rarely rather
refused rejected responsibility responsible restricted separate separately shut skip stop stops than unless unlike
unlikely unsupported until void voids wait waiting waived without yet yourself
"""

# With one of these a statement holds in some cases only.
CONDITION_WORDS = """
after as before beyond else except if might once only other others otherwise over provided under unless until when
whether while within without
"""

# They say that something is so or may be done, and not what.
PERMITTING_WORDS = """
allow available cover fine guarantee include offer ok okay possible provide suitable support welcome apply affect
"""

AUXILIARIES = "is are was were can may must will would should does do did has have"
PRONOUNS = "i you we it they he she there i've you'll you're we'll we're it's they're there's that's"

DEMANDING_WORDS = """
compulsory mandatory must necessary need needed needs needn't require required requires
"""

OPPOSITES = """
rise:fall win:lose  higher:lower larger:smaller faster:slower approve:reject
approve:deny enable:disable  accept:reject north:south east:west maximum:minimum
required:optional succeed:fail profit:loss raise:lower fixed:variable
early:late earlier:later longer:shorter highest:lowest better:worse improve:worsen active:inactive valid:invalid
positive:negative public:private indoor:outdoor automatic:manual permanent:temporary safe:unsafe pass:fail hot:cold
"""
