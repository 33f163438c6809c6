"""Walking the providers' SDK types: for each field that can hold text, a value that has some there."""

import collections.abc
import enum
import types
import typing

import botocore.session
import pydantic
import typing_extensions

_LISTS = (list, collections.abc.Sequence, collections.abc.Iterable)
_WRAPPERS = (typing.Annotated, typing_extensions.Required, typing_extensions.NotRequired)


def filled(kind, text, within=()):
    """Each (path, JSON value) of this type that has the text at one place. A path reads `type.field.type.field`."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in _WRAPPERS:
        yield from filled(arguments[0], text, within)
    elif origin in (typing.Union, types.UnionType):
        for member in arguments:
            yield from filled(member, text, within)
    elif origin in _LISTS:
        yield from ((path, [value]) for path, value in filled(arguments[0], text, within))
    elif origin in (dict, collections.abc.Mapping):
        yield from ((path, {"any": value}) for path, value in filled(arguments[1], text, within))
    elif kind in (str, object, typing.Any):
        yield "", text
    elif kind not in within and (fields := _fields(kind)):
        tags = {name: tag for name, field in fields.items() if name in ("type", "role") and (tag := _tag(field))}
        for name in sorted(fields.keys() - tags.keys()):
            for path, value in filled(fields[name], text, (*within, kind)):
                yield ".".join(filter(None, (tags.get("type"), name, path))), {**tags, name: value}


def _fields(kind):
    if typing_extensions.is_typeddict(kind):
        return typing_extensions.get_type_hints(kind)
    if isinstance(kind, type) and issubclass(kind, pydantic.BaseModel) and kind is not pydantic.BaseModel:
        kind.model_rebuild()
        return {field.alias or name: field.annotation for name, field in kind.model_fields.items()}
    return None


def _tag(kind):
    if typing.get_origin(kind) is typing.Literal:
        return typing.get_args(kind)[0]
    return None if isinstance(kind, enum.EnumMeta) else next(filter(None, map(_tag, typing.get_args(kind))), None)


def bedrock_filled(shape, text):
    """The same for a shape in botocore's service model, or its name."""
    if isinstance(shape, str):
        shape = botocore.session.get_session().get_service_model("bedrock-runtime").shape_for(shape)
    if shape.type_name == "list":
        yield from ((path, [value]) for path, value in bedrock_filled(shape.member, text))
    elif shape.type_name == "string" and not shape.enum:
        yield "", text
    elif shape.type_name == "structure":
        if shape.is_document_type:
            yield "", {"any": text}
        for name, member in shape.members.items():
            for path, value in bedrock_filled(member, text):
                yield f"{name}.{path}".rstrip("."), {name: value}
