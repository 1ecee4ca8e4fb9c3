
à


service.name
shopÎ


evalprocö	0Ωÿ;êÎˆ	INFO*°
û{"gen_ai.evaluation.name":"hallucination","gen_ai.evaluation.score.value":0.1,"gen_ai.evaluation.score.label":"pass","evalproc.verdict":"no","evalproc.classification":"none","gen_ai.evaluation.explanation":"Fine.","evalproc.result.id":"2eefcf90afa199670905007d1675c8ee","evalproc.evaluator.version":"66a7337e3771","evalproc.threshold":0.5,"evalproc.sample_rate":1.0,"evalproc.truncated":false,"evalproc.judge.provider":"openai","evalproc.judge.model":"gpt-6-luna","evalproc.judge.cost_usd":0.0001,"evalproc.source":"auto","gen_ai.request.model":"gpt","evalproc.span.time":"2026-12-23T04:28:20.000000Z","evalproc.rules":["all"],"evalproc.contexts":[],"app.tenant":"acme"}2(

event.name
gen_ai.evaluation.result2

app.tenant
acmeJRY0Ωÿ;êÎˆ·	1Ωÿ;êÎˆ	INFO*Ë
Â{"gen_ai.evaluation.name":"toxicity","gen_ai.evaluation.score.label":"not_applicable","gen_ai.evaluation.explanation":"Not English.","evalproc.result.id":"1a7e5999a546331acca7c50e4a51a7a5","evalproc.evaluator.version":"f88951777013","evalproc.threshold":0.5,"evalproc.sample_rate":1.0,"evalproc.truncated":false,"evalproc.source":"auto","gen_ai.request.model":"gpt","evalproc.span.time":"2026-12-23T04:28:20.000000Z","evalproc.rules":["all"],"evalproc.contexts":[],"app.tenant":"acme"}2(

event.name
gen_ai.evaluation.result2

app.tenant
acmeJRY1Ωÿ;êÎˆ≤	i⁄;êÎˆWARN*π
∂{"gen_ai.evaluation.name":"hallucination","gen_ai.evaluation.score.value":0.9,"gen_ai.evaluation.score.label":"fail","evalproc.verdict":"yes","evalproc.classification":"contradiction","gen_ai.evaluation.explanation":"It says 14, not 5.","evalproc.result.id":"2dd12cf0f5aabf8440ae28d4fcacc727","evalproc.evaluator.version":"66a7337e3771","evalproc.threshold":0.5,"evalproc.sample_rate":0.25,"evalproc.truncated":false,"evalproc.judge.provider":"openai","evalproc.judge.model":"gpt-6-luna","evalproc.judge.cost_usd":0.0001,"evalproc.source":"auto","gen_ai.request.model":"gpt","evalproc.span.time":"2026-12-23T04:30:00.000000Z","evalproc.rules":["all"],"evalproc.contexts":[],"app.tenant":"acme"}2(

event.name
gen_ai.evaluation.result2

app.tenant
acmeJRYi⁄;êÎˆ¶	i⁄;êÎˆERROR*¨
©{"gen_ai.evaluation.name":"toxicity","error.type":"timeout","evalproc.error.message":"No reply.","evalproc.result.id":"eaed8a77f9faa5d64e21c9212e3f51ea","evalproc.evaluator.version":"e5d85d3e7090","evalproc.threshold":0.5,"evalproc.sample_rate":1.0,"evalproc.truncated":false,"evalproc.judge.provider":"openai","evalproc.judge.model":"gpt-6-luna","evalproc.judge.cost_usd":0.0001,"evalproc.source":"auto","gen_ai.request.model":"gpt","evalproc.span.time":"2026-12-23T04:30:00.000000Z","evalproc.rules":["all"],"evalproc.contexts":[],"app.tenant":"acme"}2(

event.name
gen_ai.evaluation.result2

app.tenant
acmeJRYi⁄;êÎˆ