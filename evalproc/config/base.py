"""What all sections of the config share."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


def _seconds(value: Any) -> Any:
    if isinstance(value, str) and (match := re.fullmatch(r"([\d.]+) *(ms|s|m|h|d)", value.strip().lower())):
        return float(match[1]) * _SECONDS_IN[match[2]]
    return value


def _fraction(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip()[:-1]) / 100
    return value


def _from_config_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


Seconds = Annotated[float, BeforeValidator(_seconds), Field(ge=0)]
Fraction = Annotated[float, BeforeValidator(_fraction), Field(ge=0, le=1)]
ConfigPath = Annotated[Path, AfterValidator(_from_config_folder)]


class ClientTls(Section):
    ca_file: ConfigPath | None = None
    """Certificates to trust, in place of the system's."""
    cert_file: ConfigPath | None = None
    """Our certificate, for mutual TLS."""
    key_file: ConfigPath | None = None
    """Its private key."""
