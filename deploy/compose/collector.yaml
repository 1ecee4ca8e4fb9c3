# A Collector as you may have one already: traces to Tempo, logs to Loki.
# compose.yaml merges the snippet of ../collector/evalproc.yaml over it.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: 0.0.0.0:4317
      http:
        endpoint: 0.0.0.0:4318

exporters:
  otlp_grpc/tempo:
    endpoint: tempo:4317
    tls:
      insecure: true
  otlp_http/loki:
    endpoint: http://loki:3100/otlp
    # evalproc is done with a score once the Collector has it, so from here on the Collector must keep it.
    retry_on_failure:
      max_elapsed_time: 0s
    sending_queue:
      storage: file_storage/evalproc

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlp_grpc/tempo, forward/evalproc]
    logs:
      receivers: [otlp]
      exporters: [otlp_http/loki, forward/evalproc]
