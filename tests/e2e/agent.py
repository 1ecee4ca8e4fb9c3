"""A real pydantic-ai agent behind an HTTP root span, against a provider on loopback.

Each line of its input is a request: a tenant, a session and the user's text. It answers with the root span's ids.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.trace import SpanKind
from pydantic_ai import Agent, InstrumentationSettings
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider


class Provider(BaseHTTPRequestHandler):
    """Looks up the order that the user names last, and then repeats what it found."""

    def do_POST(self):
        last = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]
        if last["role"] == "tool":
            message = {"content": f"I have looked: {last['content']}"}
        else:
            order = last["content"].split()[-1]
            function = {"name": "find_order", "arguments": json.dumps({"order": order})}
            message = {"tool_calls": [{"id": f"call-{order}", "type": "function", "function": function}]}
        reason = "stop" if "content" in message else "tool_calls"
        choices = [{"index": 0, "finish_reason": reason, "message": {"role": "assistant", **message}}]
        body = {"id": "reused", "object": "chat.completion", "created": 1, "model": "gpt-test", "choices": choices}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def find_order(order: str) -> str:
    """Says where an order is."""
    return f"Order {order} is in Leeds."


def main():
    provider = HTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=provider.serve_forever, daemon=True).start()
    traces = TracerProvider()
    traces.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))  # each span in a request of its own
    Agent.instrument_all(InstrumentationSettings(tracer_provider=traces))
    client = OpenAIProvider(base_url=f"http://127.0.0.1:{provider.server_port}/v1", api_key="none")
    agent = Agent(OpenAIChatModel("gpt-test", provider=client), instructions="Track orders.", tools=[find_order])
    histories = {}
    for tenant, session, text in map(json.loads, sys.stdin):
        attributes = {"app.tenant": tenant, "session.id": session}
        with traces.get_tracer("app").start_as_current_span("POST /chat", None, SpanKind.SERVER, attributes) as root:
            histories[session] = agent.run_sync(text, message_history=histories.get(session)).all_messages()
        print(json.dumps([f"{root.context.trace_id:032x}", f"{root.context.span_id:016x}"]), flush=True)


if __name__ == "__main__":
    main()
