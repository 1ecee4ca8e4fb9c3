"""What all sections of the config share."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

_NUMBER = r"(\d+(?:\.\d+)?)"
_DURATION = f"{_NUMBER}(ms|s|m|h|d)"
_SECONDS_IN = {"ms": 0.001, "": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {} if data is None else data
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}


def _seconds(value: Any) -> Any:
    if isinstance(value, int | float) and value < 0:
        raise ValueError("a duration cannot be negative")
    if not isinstance(value, str):
        return value
    spelled = value.lower().replace(" ", "")
    if not re.fullmatch(f"(?:{_DURATION})+|{_NUMBER}", spelled):
        raise ValueError("write a duration as 500ms, 30s, 5m, 1h30m or 7d")
    return sum(float(count) * _SECONDS_IN[unit] for count, unit in re.findall(f"{_DURATION}?", spelled))


def _fraction(value: Any) -> Any:
    if isinstance(value, str) and (percent := re.fullmatch(f"{_NUMBER} *%", value.strip())):
        return float(percent[1]) / 100
    return value


def _listed(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _from_config_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


# It has no `ge`, which would replace that of a setting.
Seconds = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_seconds)]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(_fraction)]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
ConfigPath = Annotated[Path, AfterValidator(_from_config_folder)]


class ClientTls(Section):
    ca_file: ConfigPath | None = None
    """The certificate of an authority of your own."""
    cert_file: ConfigPath | None = None
    """Our certificate, for mutual TLS."""
    key_file: ConfigPath | None = None
    """Its private key."""
