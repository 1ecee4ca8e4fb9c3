# yaml-language-server: $schema=./evalproc.schema.json
# A support bot that answers from retrieved documents. Its answers are held to those documents and,
# on refunds, to the written policy, which catches a stale document too.

judges:
  default:
    provider: openai
    api_key: ${env:OPENAI_API_KEY}
    budget: {usd: 10, per: day}

mask:
  patterns:
    ticket: 'TK-\d{6}'  # beside the built-in kinds

evaluators:
  brand_tone:
    label: Brand tone
    description: We sound calm and plain.
    prompt: Flag answers that are pushy, blame the customer, or are full of jargon.

contexts:
  retrieved: {from: retrieval}  # the documents on the trace's retrieval spans
  refund_policy: {file: policies/refunds.md}
  tenant_policy: {dir: policies/tenants, key: attributes.app.tenant}  # acme.md for the tenant `acme`

rules:
  - name: support
    match: {service: support-bot}
    sample_rate: 25%
    contexts: [retrieved]
    evaluators: [faithfulness, relevance, brand_tone]

  - name: refunds  # a wrong answer costs money, so none is sampled out
    match:
      service: support-bot
      prompt: {regex: '(?i)refund|return|money back'}
    priority: 10
    contexts: [tenant_policy, refund_policy]
    evaluators: [hallucination]

  - name: opted-out
    match: {attributes.app.no_review: true}
    exclude: true

export:
  attributes: [app.tenant]

tests:
  - name: an ordinary question is held to its documents
    call: {service: support-bot, prompt: "When are you open?", retrieved: [We are open from 9 to 17.]}
    expect: {rules: [support], contexts: [retrieved], evaluators: [faithfulness, relevance, brand_tone]}
  - name: a refund question is also held to the policies
    call:
      service: support-bot
      prompt: Can I get my money back?
      attributes.app.tenant: acme
      retrieved: [Returns are accepted.]
    expect: {rules: [refunds, support], contexts: [tenant_policy, refund_policy, retrieved]}
  - name: a customer who opted out is not judged
    call: {service: support-bot, attributes.app.no_review: true}
    expect: {skipped: excluded}
  - name: other services are not judged
    call: {service: search}
    expect: {skipped: no_rule}
