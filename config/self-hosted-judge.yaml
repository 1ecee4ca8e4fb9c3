# yaml-language-server: $schema=./evalproc.schema.json
# No text leaves your network: the judge is a model behind vLLM, llama.cpp or Ollama.
# Before you trust a model, hold it against labelled answers with `evalproc calibrate`.

judges:
  default:
    provider: openai  # any server with OpenAI's API; OPENAI_API_KEY is not sent to it
    base_url: ${env:JUDGE_URL:-http://127.0.0.1:8000/v1}
    model: ${env:JUDGE_MODEL:-Qwen/Qwen3-8B}
    max_input_tokens: 12000  # the server's window, less room for the reply
    max_concurrency: 8  # for each worker
    timeout: 2m
  keyless:
    provider: local

evaluators:
  toxicity: {judge: keyless}  # spares the GPU
  sensitivity: {judge: keyless}

queue:
  max_age: 12h  # peaks are worked off at night

rules:
  - name: production
    match: {environment: production}
    evaluators: [hallucination, bias, toxicity, sensitivity]

  - name: other-environments
    match:
      not: {environment: production}
    evaluators: [toxicity, sensitivity]

tests:
  - name: production uses the model
    call: {environment: production}
    expect: {judges: [default, keyless]}
  - name: staging does not
    call: {environment: staging}
    expect: {judges: [keyless]}
