# OpenTelemetry Collector (contrib or k8s, 0.146 or later): what it needs to feed evalproc.
# 1. Add these entries to the same sections of your config.
# 2. Add `forward/evalproc` to the `exporters` of your own traces pipeline and of your own logs pipeline.
#    evalproc then sees only what your processors let through. With no logs pipeline, leave out `logs/evalproc`.
# If evalproc sends its scores to this Collector, a logs pipeline of yours must store them: these two do not.
connectors:
  forward/evalproc:

extensions:
  file_storage/evalproc:
    directory: ${env:EVALPROC_BUFFER:-/var/lib/otelcol/evalproc}  # holds unmasked text until it is sent
    create_directory: true
    directory_permissions: "0700"

processors:
  filter/evalproc:  # the conditions say what to drop
    error_mode: ignore
    trace_conditions:
      # Only outgoing requests that are no model calls. Other spans may be an agent's steps, or stand above a call.
      # For each entry of evalproc's `mappings:`, add a line with its `answer` attribute.
      - >-
        (span.kind == SPAN_KIND_CLIENT or span.kind == SPAN_KIND_PRODUCER) and not IsRootSpan()
        and span.attributes["ai.operationId"] == nil
        and span.attributes["events"] == nil
        and span.attributes["gen_ai.completion"] == nil
        and span.attributes["gen_ai.completion.0.content"] == nil
        and span.attributes["gen_ai.operation.name"] == nil
        and span.attributes["gen_ai.output.messages"] == nil
        and span.attributes["gen_ai.prompt.0.content"] == nil
        and span.attributes["gen_ai.request.model"] == nil
        and span.attributes["gen_ai.response.model"] == nil
        and span.attributes["gen_ai.retrieval.documents"] == nil
        and span.attributes["gen_ai.tool.name"] == nil
        and span.attributes["genkit:metadata:subtype"] == nil
        and span.attributes["haystack.agent.max_steps"] == nil
        and span.attributes["haystack.agent.step.llm.input"] == nil
        and span.attributes["haystack.component.type"] == nil
        and span.attributes["haystack.tool.name"] == nil
        and span.attributes["langfuse.observation.type"] == nil
        and span.attributes["langsmith.span.kind"] == nil
        and span.attributes["litellm.call_id"] == nil
        and span.attributes["llm.request.type"] == nil
        and span.attributes["mastra.span.type"] == nil
        and span.attributes["mlflow.spanType"] == nil
        and span.attributes["model_request_parameters"] == nil
        and span.attributes["openinference.span.kind"] == nil
        and span.attributes["request_data"] == nil
        and span.attributes["spring.ai.tool.definition.name"] == nil
        and span.attributes["traceloop.span.kind"] == nil
        and not IsMatch(scope.name, "^openlit")
    log_conditions:
      # Some libraries send the text as GenAI events. evalproc's own scores must not come back to it.
      - >-
        not IsMatch(log.event_name, "^gen_ai[.]") and not IsMatch(log.attributes["event.name"], "^gen_ai[.]")
        and not IsMatch(scope.name, "^org[.]springframework[.]ai[.]chat[.]observation")
      - log.event_name == "gen_ai.evaluation.result" or log.attributes["event.name"] == "gen_ai.evaluation.result"
  # Keep this, though the Collector warns of double batching. Without it, a full buffer is reported
  # to your apps, which resend, and your trace store gets duplicates.
  batch/evalproc:
    timeout: 0s

exporters:
  otlp_grpc/evalproc:
    endpoint: ${env:EVALPROC_ENDPOINT:-127.0.0.1:14317}
    headers:
      authorization: Bearer ${env:EVALPROC_TOKEN:-none}  # evalproc's receiver.auth.token, if it has one
    tls:
      insecure: true  # remove when evalproc has receiver.tls
    compression: gzip  # over gRPC, evalproc can take no zstd or Snappy
    timeout: 30s
    retry_on_failure:
      max_elapsed_time: 0s  # never give up
    sending_queue:
      storage: file_storage/evalproc
      sizer: bytes
      queue_size: 1073741824  # 1 GiB for each signal
      batch:
        min_size: 1048576
        max_size: 16777216  # a larger span is dropped

service:
  extensions: [file_storage/evalproc]  # beside those that you have
  pipelines:
    traces/evalproc:
      receivers: [forward/evalproc]
      processors: [filter/evalproc, batch/evalproc]
      exporters: [otlp_grpc/evalproc]
    logs/evalproc:
      receivers: [forward/evalproc]
      processors: [filter/evalproc, batch/evalproc]
      exporters: [otlp_grpc/evalproc]
