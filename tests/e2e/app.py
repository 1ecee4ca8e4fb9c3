"""An app with the real `openai` client and its official instrumentation, against a provider on loopback.

It asks each question on its command line, and prints the ids of the model call's span.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import openai
from opentelemetry.exporter.otlp.proto.grpc.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": f"An answer to: {asked['messages'][-1]['content']}"}
        choices = [{"index": 0, "finish_reason": "stop", "message": message}]
        body = json.dumps({"id": "reused", "object": "chat.completion", "model": asked["model"], "choices": choices})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())


class PrintIds(SpanProcessor):
    def on_end(self, span):
        if span.parent:
            print(json.dumps({"trace_id": f"{span.context.trace_id:032x}", "span_id": f"{span.context.span_id:016x}"}))


def main():
    provider = HTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=provider.serve_forever, daemon=True).start()
    traces, logs = TracerProvider(), LoggerProvider()
    traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    traces.add_span_processor(PrintIds())
    logs.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
    OpenAIInstrumentor().instrument(tracer_provider=traces, logger_provider=logs)
    client = openai.OpenAI(base_url=f"http://127.0.0.1:{provider.server_port}/v1", api_key="none")
    for model, question in json.loads(sys.argv[1]):
        with traces.get_tracer("app").start_as_current_span("POST /ask"):
            client.chat.completions.create(model=model, messages=[{"role": "user", "content": question}])


if __name__ == "__main__":
    main()
