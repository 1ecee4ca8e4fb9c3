"""The config's JSON Schema, from which editors offer completion."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from evalproc.config.settings import Settings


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
        return (
            listed | {"type": ["array", "string"]} if schema["items_schema"][0]["type"] == "str" else listed
        )


def json_schema() -> dict[str, Any]:
    schema = Settings.model_json_schema(schema_generator=_AsTyped)
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        **schema,
        "title": "evalproc",
        "patternProperties": {"^x-": {}},
    }
