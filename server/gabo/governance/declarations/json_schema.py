"""The JSON Schema of `lineage.yaml`, for editors."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import BeforeValidatorFunctionSchema

from gabo.governance.declarations.file import LineageFile


class _AsWritten(GenerateJsonSchema):
    def function_before_schema(self, schema: BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        # Only `OneOrMore` puts a validator before a list.
        if described.get("type") == "array":
            return {"anyOf": [{"type": "string"}, described]}
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        """A default is as parsed, not as written, so the descriptions give it instead."""
        return self.generate_inner(schema["schema"])


def schema_text() -> str:
    schema = LineageFile.model_json_schema(schema_generator=_AsWritten)
    return json.dumps({"$schema": _AsWritten.schema_dialect, **schema}, indent=2) + "\n"
