"""Writes evalproc/queue/messages_pb2.py and its type stub: `python protos/generate.py [FOLDER]`."""

import sys
from pathlib import Path

from grpc_tools import protoc

PROTOS = Path(__file__).resolve().parent


def generate(out: Path) -> None:
    options = [f"--proto_path={PROTOS}", f"--python_out={out}", f"--pyi_out={out}"]
    if status := protoc.main(["protoc", *options, "evalproc/queue/messages.proto"]):
        sys.exit(status)
    stub = out / "evalproc/queue/messages_pb2.pyi"
    # protoc writes a bare `Mapping`, which strict mypy refuses.
    stub.write_text(f'# mypy: disable-error-code="type-arg"\n{stub.read_text()}')


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else PROTOS.parent)
