"""`evalproc init`"""

import shlex
import sys
from importlib.resources import files
from json import dumps
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from evalproc.cli.options import Flag, JsonOption
from evalproc.cli.output import print_json
from evalproc.config.loading import DEFAULT_FILE
from evalproc.config.schema import schema_with
from evalproc.evaluators.catalogue import built_in
from evalproc.rules import operators
from evalproc.rules.fields import FIELDS, MAPPINGS
from evalproc.support.errors import InputError
from evalproc.support.terminal import printable

_TEMPLATES = files("evalproc.cli") / "templates"
_SCHEMA_FILE = "evalproc.schema.json"  # as the config's first line names it
_NEXT_STEPS = """\
Wrote {config}, and {schema} for completion in editors. Next:

  1. Check the config:  evalproc validate{option}
  2. Start the service: evalproc serve{option}
  3. Send it spans. Add the YAML snippet to your Collector's config or, with no Collector, start your app with
     OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:14317 (for OTLP/HTTP, port 14318).
     The spans must hold prompts and answers, which some libraries record only on request.
     To try it with sample calls: evalproc demo{option}"""


def json_schema() -> dict[str, Any]:
    descriptions = {name: entry.evaluator.description for name, entry in built_in().items()}
    return schema_with(FIELDS, MAPPINGS, operators.NAMES, descriptions)


def init(
    *,
    config: Annotated[Path, Parameter(name=["--config", "-c"])] = DEFAULT_FILE,
    force: Flag = False,
    json: JsonOption = False,
) -> None:
    """Write a starting config and print the Collector snippet.

    Parameters
    ----------
    config
        The file to write.
    force
        Replace it if it exists.
    """
    if config.is_dir():
        raise InputError(f"{config} is a folder; name a file, such as {config / DEFAULT_FILE}")
    if config.exists() and not force:
        raise InputError(f"{config} exists; name another file with -c, or replace it with --force")
    schema = config.with_name(_SCHEMA_FILE)
    try:
        config.parent.mkdir(parents=True, exist_ok=True)
        if force or not schema.exists():
            schema.write_text(dumps(json_schema(), indent=2) + "\n")
        config.write_bytes((_TEMPLATES / "evalproc.yaml").read_bytes())
    except OSError as error:
        raise InputError(f"cannot write {error.filename or config}: {error.strerror}") from None

    snippet = (_TEMPLATES / "collector.yaml").read_text("utf-8")
    if json:
        print_json({"config": str(config), "schema": str(schema), "collector": snippet})
        return
    # Only the snippet goes to standard output, so that it can be redirected to a file.
    print(snippet, flush=True)
    option = "" if config == DEFAULT_FILE else f" -c {shlex.quote(str(config))}"
    print(printable(_NEXT_STEPS.format(config=config, schema=schema, option=option)), file=sys.stderr)
