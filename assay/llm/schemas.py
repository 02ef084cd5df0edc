"""A reply's JSON schema, as its class declares it and as providers want it."""

import json
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]
LIMITS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems", "maxLength", "pattern")


def schema_of(shape: type[BaseModel]) -> Schema:
    """The JSON schema without the titles that Pydantic repeats for every field."""
    return deepcopy(_declared(shape))


@cache
def _declared(shape: type[BaseModel]) -> Schema:
    schema = shape.model_json_schema()
    for node in nodes_of(schema):
        node.pop("title", None)
    return schema


def sent_schema(shape: type[BaseModel], *, strict: bool = False) -> Schema:
    """Every field is required: providers limit the optional ones, and models skip them.

    `strict` also keeps to the subset of JSON Schema that a provider can enforce.
    """
    schema = schema_of(shape)
    for node in nodes_of(schema):
        if default := node.pop("default", None):  # the model has to write it now, so it has to know it
            node["description"] = f"{node.get('description', '')} Default: {json.dumps(default)}.".lstrip()
        if "properties" in node:
            node["required"] = list(node["properties"])
        if strict:
            _restrict(node)
    return schema


def without_descriptions(schema: Schema) -> Schema:
    """What a server needs to constrain a reply, when the prompt's outline already explains the fields."""
    bare = deepcopy(schema)
    for node in nodes_of(bare):
        node.pop("description", None)
    return bare


def outline(schema: Schema) -> str:
    """The schema in TypeScript's notation, which is shorter, for a model that is not shown the schema itself."""
    named = {"Reply": schema, **schema.get("$defs", {})}
    return "\n".join(f"type {name} = {_typed(node)}{_comment(node)}" for name, node in named.items())


def nodes_of(schema: Schema) -> Iterator[Schema]:
    """The schema and all those inside it. A node may be changed before the next is asked for."""
    yield schema
    children = [*schema.get("$defs", {}).values(), *schema.get("properties", {}).values()]
    children += [schema.get("items"), schema.get("additionalProperties")]
    children += [child for key in ("anyOf", "oneOf", "prefixItems") for child in schema.get(key, [])]
    for child in children:
        if isinstance(child, dict):
            yield from nodes_of(child)


def with_enums_as_listed(reply: Any, schema: Schema) -> Any:
    """The reply with each enum's value spelled as the schema has it. Claude may change its letter case."""

    def alternatives(node: Schema) -> list[Schema]:
        if "$ref" in node:
            return alternatives(schema["$defs"][node["$ref"].rpartition("/")[2]])
        branches = node.get("anyOf") or node.get("oneOf")
        return [found for branch in branches for found in alternatives(branch)] if branches else [node]

    def respelled(value: Any, nodes: list[Schema]) -> Any:
        nodes = [found for node in nodes for found in alternatives(node)]
        if isinstance(value, dict) and nodes:
            fields = [node.get("properties", {}) for node in nodes]
            return {key: respelled(part, [f[key] for f in fields if key in f]) for key, part in value.items()}
        if isinstance(value, list) and nodes:
            return [respelled(part, [node["items"] for node in nodes if "items" in node]) for part in value]
        listed = [choice for node in nodes for choice in node.get("enum", [node["const"]] if "const" in node else [])]
        if isinstance(value, str) and value not in listed:
            return next((choice for choice in listed if str(choice).casefold() == value.casefold()), value)
        return value

    return respelled(reply, [schema])


def _restrict(node: Schema) -> None:
    if "properties" in node:
        node["additionalProperties"] = False
    if "oneOf" in node:
        node["anyOf"] = node.pop("oneOf")
        node.pop("discriminator", None)
    if "const" in node:  # Gemini ignores it
        node["enum"] = [node.pop("const")]
    if "$ref" in node and len(node) > 1:  # OpenAI allows nothing beside a reference, not even a description
        node["anyOf"] = [{"$ref": node.pop("$ref")}]


def _typed(node: Schema) -> str:
    return " ".join([_type_of(node), *(f"({limit} {node[limit]})" for limit in LIMITS if limit in node)])


def _type_of(node: Schema) -> str:
    if "$ref" in node:
        return str(node["$ref"].rpartition("/")[2])
    if branches := node.get("anyOf") or node.get("oneOf"):
        return " | ".join(map(_typed, branches))
    if "enum" in node or "const" in node:
        return " | ".join(json.dumps(value, ensure_ascii=False) for value in node.get("enum") or [node["const"]])
    if "properties" in node:
        fields = (f"  {name}: {_typed(field)}{_comment(field)}\n" for name, field in node["properties"].items())
        return "{\n" + "".join(fields) + "}"
    if "prefixItems" in node:
        return f"[{', '.join(map(_typed, node['prefixItems']))}]"
    if "items" in node:
        return f"Array<{_typed(node['items'])}>"
    if isinstance(values := node.get("additionalProperties"), dict):
        return f"Record<string, {_typed(values)}>"
    return str(node.get("type", "any"))


def _comment(node: Schema) -> str:
    words = node.get("description", "").split()
    return f"  // {' '.join(words)}" if words else ""
