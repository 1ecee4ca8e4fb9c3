"""`python -m bench [MEASURE ...]`. Run it on an otherwise idle Linux machine."""

import argparse

from bench import interfaces, limits, masking, pipeline, records, responsiveness, size, streams
from bench.stand_ins import stand_ins

MEASURES = {
    measure.__name__: measure
    for measure in (
        pipeline.throughput,
        pipeline.other_peers,
        pipeline.request_size,
        pipeline.receiver,
        pipeline.latency,
        pipeline.concurrency,
        streams.many_services,
        streams.root_attributes,
        streams.runs,
        streams.conversations,
        streams.conversation_bytes,
        responsiveness.loop_holding,
        responsiveness.under_the_models,
        records.with_content,
        records.reports,
        records.causes,
        pipeline.growth,
        size.installed_size,
        interfaces.start_up,
        interfaces.transports,
        interfaces.keyless,
        interfaces.commands,
        interfaces.apis,
        interfaces.real_prose,
        masking.masking,
        limits.limits,
        pipeline.soak,
    )
}

parser = argparse.ArgumentParser(prog="python -m bench", description="By default, every measure but the soak.")
parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
names = parser.parse_args().measures or [name for name in MEASURES if name != "soak"]
if unknown := set(names) - set(MEASURES):
    parser.error(f"unknown measure: {', '.join(unknown)}")
with stand_ins() as running:
    for name in names:
        for what, figure in MEASURES[name](running):
            print(f"{what:62} {figure}", flush=True)
