# yaml-language-server: $schema=../../../config/evalproc.schema.json
# Edits to rules, contexts and evaluators apply at once. After other edits: docker compose restart receiver worker

receiver:
  auth: none  # its ports are not published, so only the other containers reach it

queue:
  kafka:
    bootstrap_servers: kafka:9092

# With no `judges`, the image's own models judge. For a language model, with its key in your shell's environment:
# judges:
#   default: {provider: openai}

rules:
  - name: every-call
  - name: every-run
    target: run
    match: {steps: {gte: 1}}
    evaluators: [looping, tool_errors]

export:
  endpoint: http://collector:4317
  content: failed  # the masked prompt and answer, in the records of failures

tests:
  - name: the demo's calls are judged
    call: {service: demo-shop}
    expect: {rules: [every-call]}
