"""The spans of an agent in the current conventions, of any number of steps."""

import json

from tests.read.building import TRACE, said, span

MS = 1_000_000
ROOT = b"root...."


def at(start_ms, end_ms):
    return {"start_time_unix_nano": 10**18 + int(start_ms * MS), "end_time_unix_nano": 10**18 + int(end_ms * MS)}


def asks(*tools, lead_in=""):
    """The model's turn. Each tool is its name, arguments and id."""
    parts = [{"type": "tool_call", "name": name, "arguments": arguments, "id": id} for name, arguments, id in tools]
    return {"role": "assistant", "parts": [{"type": "text", "content": lead_in}, *parts] if lead_in else parts}


def told(result, id=None):
    return {"role": "tool", "parts": [{"type": "tool_call_response", "id": id, "response": result}]}


def _placed(attributes, name, start, end, parent, fields):
    return span(attributes, span_id=name.encode().ljust(8, b"."), parent_span_id=parent, **at(start, end) | fields)


def model_call(name, start, end, history, reply, parent=ROOT, more=None, **fields):
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "gpt-4o",
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 10,
        "gen_ai.input.messages": json.dumps(history),
        "gen_ai.output.messages": json.dumps([said("assistant", reply) if isinstance(reply, str) else reply]),
    }
    return _placed(attributes | (more or {}), name, start, end, parent, fields)


def tool_span(name, start, end, tool, arguments=None, result=None, id="", parent=ROOT, **fields):
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool, "gen_ai.tool.call.id": id}
    if arguments is not None:
        attributes["gen_ai.tool.call.arguments"] = json.dumps(arguments)
    if result is not None:
        attributes["gen_ai.tool.call.result"] = result
    return _placed(attributes, name, start, end, parent, fields)


def other_span(name, start, end, attributes=None, parent=ROOT, **fields):
    return _placed(attributes or {}, name, start, end, parent, fields)


def root_span(end=10**6, attributes=None, **fields):
    return other_span("root", 0, end, attributes, parent=b"", **{"kind": 2} | fields)


def long_run(steps, trace_id=TRACE, result_size=300, tool_spans=True):
    history = [said("system", "You look after orders. " * 20), said("user", "Where are my parcels?")]
    spans = []
    for n in range(steps):
        tool = ("track_parcel", {"parcel": n}, f"call_{n}")
        result = f"Parcel {n} left the depot at noon. ".ljust(result_size, " ")[:result_size].replace("   ", " so")
        spans.append(model_call(f"c{n}", 10 * n + 1, 10 * n + 5, history, asks(tool), trace_id=trace_id))
        if tool_spans:
            spans.append(tool_span(f"t{n}", 10 * n + 6, 10 * n + 9, *tool[:2], result, tool[2], trace_id=trace_id))
        history = [*history, asks(tool), told(result, tool[2])]
    last = model_call("last", 10 * steps + 1, 10 * steps + 5, history, "All are on their way.", trace_id=trace_id)
    return [*spans, last, root_span(trace_id=trace_id)]
