"""The config's JSON Schema, from which editors offer completion."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from evalproc.config.settings import Settings

_MATCH = {"$ref": "#/$defs/Match"}
_COMPARISON = {"$ref": "#/$defs/Comparison"}


def _or_spelled(schema: JsonSchemaValue) -> JsonSchemaValue:
    """Numbers and flags may also be written as `25%`, `30s`, `no`, in quotes or as `${env:NAME}`."""
    return schema | {"type": [schema["type"], "string"]}


class _AsTyped(GenerateJsonSchema):
    """Describes what the loader takes, which is wider than the types that it makes of it."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        return _or_spelled(super().float_schema(schema))

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return _or_spelled(super().int_schema(schema))

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        return _or_spelled(super().bool_schema(schema))

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        listed = super().tuple_schema(schema)
        return _or_spelled(listed) if schema["items_schema"][0]["type"] == "str" else listed


def schema_with(
    fields: Collection[str], mappings: Collection[str], operators: Collection[str], evaluators: Mapping[str, str]
) -> dict[str, Any]:
    """Given the names that a `match` takes, and each built-in evaluator's description."""
    schema = Settings.model_json_schema(schema_generator=_AsTyped)
    sections = schema["$defs"]
    group = {"anyOf": [_MATCH, {"type": "array", "items": _MATCH}]}
    sections["Comparison"] = {"properties": {name: {} for name in operators}, "additionalProperties": False}
    sections["Match"] = {
        "type": "object",
        "properties": dict.fromkeys(fields, _COMPARISON)
        | dict.fromkeys(("all", "any", "not"), group)
        | {name: {"type": "object", "additionalProperties": _COMPARISON} for name in mappings},
        "patternProperties": {rf"^({'|'.join(mappings)})\.": _COMPARISON},
        "additionalProperties": False,
    }
    for section in ("RuleSettings", "ContextSettings"):
        settings = sections[section]["properties"]
        settings["match"] = _MATCH | {"description": settings["match"]["description"]}
    schema["properties"]["evaluators"]["properties"] = {
        name: {"$ref": "#/$defs/EvaluatorSettings", "description": description}
        for name, description in evaluators.items()
    }
    return {
        "$schema": _AsTyped.schema_dialect,
        **schema,
        "title": "evalproc",
        "patternProperties": {"^x-": {}},
    }
