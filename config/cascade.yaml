# yaml-language-server: $schema=./evalproc.schema.json
# Every call is screened for free. A paid judge gets only what the screen is unsure of or cannot judge,
# and the bill stays under $6 a day.

judges:
  screen:
    provider: local
    escalate:
      to: strong
      between: [0.2, 0.9]
      audit: 2%  # of the sure scores too, to see how often the screen is wrong
  strong:
    provider: openai
    model: gpt-5.4-mini
    api_key: ${env:OPENAI_API_KEY}
    budget: {usd: 5, per: day, then: cheap}
  cheap:
    provider: openai
    model: gpt-6-luna
    api_key: ${env:OPENAI_API_KEY}
    budget: {usd: 1, per: day}  # past that, an even sample of the jobs
    fallback: {to: words, after: 10m}  # in an outage
  words:
    provider: local

rules:
  - name: everything
    judge: screen
    evaluators: [hallucination, toxicity]

  - name: bias-sample  # bias is subtle, so a language model reads a sample
    judge: cheap
    sample_rate: 5%
    evaluators: [bias]

  - name: load-tests
    match: {environment: [staging, load-test]}
    exclude: true

tests:
  - name: no call goes straight to the strong judge
    call: {service: shop, environment: production}
    expect: {judges: [screen, cheap], evaluators: [hallucination, toxicity, bias]}
  - name: load tests cost nothing
    call: {service: shop, environment: load-test}
    expect: {skipped: excluded}
