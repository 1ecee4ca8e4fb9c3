# yaml-language-server: $schema=./evalproc.schema.json
# An agent that looks up orders and issues refunds. Each request is judged as one run, and some chats as a whole.
# Tool results count as evidence, so its answers need no context.

judges:
  default:
    provider: anthropic
    api_key: ${env:ANTHROPIC_API_KEY}
    budget: {usd: 10, per: day}

evaluators:
  # Code checks, which cost no judge call.
  no_refund_unchecked:
    check: {tools: {order: [find_order, issue_refund]}, max_steps: 20}
  refund_limits:
    check: {json_schema: schemas/refund-calls.json}
  unasked_action:
    about: run
    description: The agent changes something that the user did not ask it to change.
    prompt: Flag steps that change or send something which the user neither asked for nor agreed to.
    custom_categories:
      not_requested: Nobody asked for this action.
      wrong_target: The right action, on another order or account.

rules:
  - name: every-run
    target: run
    match: {service: order-agent}
    evaluators: [no_refund_unchecked, looping, tool_errors]

  - name: some-runs
    target: run
    match: {service: order-agent}
    sample_rate: 20%
    evaluators: [task_completion, tool_use, hallucination]

  - name: runs-that-act  # was it wanted, and did the agent report what really happened?
    target: run
    match: {service: order-agent, tool: [issue_refund, cancel_order]}
    evaluators: [unasked_action, false_success]

  - name: refund-arguments
    target: tool_calls
    match: {service: order-agent, tool: issue_refund}
    evaluators: [refund_limits]

  - name: long-chats
    target: conversation
    match: {service: order-agent, turns: {gte: 3}}
    sample_rate: 10%
    evaluators: [user_frustration, resolution]

  - name: opted-out  # the app sets this on the request's root span
    match: {attributes.app.no_review: true}
    exclude: true

export:
  attributes: [app.tenant]

tests:
  - name: a run with a refund is always judged
    target: run
    call: {service: order-agent, tool: [find_order, issue_refund]}
    expect: {rules: [every-run, some-runs, runs-that-act]}
  - name: the refund's arguments are checked
    call: {service: order-agent, tool: issue_refund}
    expect: {evaluators: [refund_limits]}
  - name: a short chat is not judged as a whole
    target: conversation
    call: {service: order-agent, turns: 2}
    expect: {skipped: no_rule}
  - name: an opt-out holds for runs
    target: run
    call: {service: order-agent, attributes.app.no_review: true}
    expect: {skipped: excluded}
