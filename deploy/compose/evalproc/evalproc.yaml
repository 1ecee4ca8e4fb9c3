# yaml-language-server: $schema=../../../config/evalproc.schema.json
# Edits to rules, contexts and evaluators apply at once. After other edits: docker compose restart receiver worker

receiver:
  auth: none  # its ports are not published, so only the other containers reach it

queue:
  kafka:
    bootstrap_servers: kafka:9092

judges:
  default:
    provider: local  # or `openai` or `anthropic`, with the key in your shell's environment

rules:
  - name: every-call

export:
  endpoint: http://collector:4317
  content: failed  # the masked prompt and answer, in the records of failures

tests:
  - name: the demo's calls are judged
    call: {service: demo-shop}
    expect: {rules: [every-call]}
