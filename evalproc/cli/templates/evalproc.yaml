# yaml-language-server: $schema=./evalproc.schema.json
# Every key is optional. Edits to rules, contexts and evaluators apply while the service runs.

receiver:
  grpc: 127.0.0.1:14317  # OTLP from your Collector or app. Beyond loopback, set `auth` too.
  http: 127.0.0.1:14318  # OTLP/HTTP, /healthz, /readyz and /metrics
  # auth:
  #   token: ${env:EVALPROC_TOKEN}

# With no `judges`, open models judge on this machine, with no key. For runs, conversations and evaluators of
# your own, name a language model:
# judges:
#   default:
#     provider: openai
#     api_key: ${env:OPENAI_API_KEY}
#     budget: {usd: 5, per: day}

# Ground truth that answers are held to, beside what the model was given. Name it in a rule.
# contexts:
#   policy: {file: policy.md}

rules:
  - name: every-call
    # match: {service: my-app}
    # sample_rate: 25%
    # contexts: [policy]
    evaluators: [hallucination, toxicity, bias]  # `evalproc evaluators` lists them all
  - name: every-run  # all that an agent did for one request
    target: run
    match: {steps: {gte: 1}}
    evaluators: [looping, tool_errors]  # with a language model, add task_completion and false_success
  - name: opted-out
    match: {attributes.app.no_review: true}  # on the call, or on any span above it
    exclude: true

export:
  content: failed  # the records of failures hold the masked prompt and answer
  # Scores go to the console until they have somewhere else to go.
  # endpoint: http://127.0.0.1:4317  # your Collector, with a logs pipeline that stores them

# Sample calls and what they should trigger. `evalproc validate` runs them.
tests:
  - name: a call is judged
    call: {service: my-app}
    expect: {rules: [every-call]}
  - name: an opted-out call is not
    call: {service: my-app, attributes.app.no_review: true}
    expect: {skipped: excluded}
