from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Serialised(_message.Message):
    __slots__ = ("value",)
    VALUE_FIELD_NUMBER: _ClassVar[int]
    value: ParsedExpr
    def __init__(self, value: _Optional[_Union[ParsedExpr, _Mapping]] = ...) -> None: ...

class ParsedExpr(_message.Message):
    __slots__ = ("expr",)
    EXPR_FIELD_NUMBER: _ClassVar[int]
    expr: Expr
    def __init__(self, expr: _Optional[_Union[Expr, _Mapping]] = ...) -> None: ...

class Expr(_message.Message):
    __slots__ = ("constant", "identifier", "selection", "call", "list_literal", "map_literal", "comprehension")
    CONSTANT_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    SELECTION_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    LIST_LITERAL_FIELD_NUMBER: _ClassVar[int]
    MAP_LITERAL_FIELD_NUMBER: _ClassVar[int]
    COMPREHENSION_FIELD_NUMBER: _ClassVar[int]
    constant: Constant
    identifier: Identifier
    selection: Selection
    call: Call
    list_literal: ListLiteral
    map_literal: MapLiteral
    comprehension: Comprehension
    def __init__(self, constant: _Optional[_Union[Constant, _Mapping]] = ..., identifier: _Optional[_Union[Identifier, _Mapping]] = ..., selection: _Optional[_Union[Selection, _Mapping]] = ..., call: _Optional[_Union[Call, _Mapping]] = ..., list_literal: _Optional[_Union[ListLiteral, _Mapping]] = ..., map_literal: _Optional[_Union[MapLiteral, _Mapping]] = ..., comprehension: _Optional[_Union[Comprehension, _Mapping]] = ...) -> None: ...

class Constant(_message.Message):
    __slots__ = ("string_value", "bytes_value")
    STRING_VALUE_FIELD_NUMBER: _ClassVar[int]
    BYTES_VALUE_FIELD_NUMBER: _ClassVar[int]
    string_value: str
    bytes_value: bytes
    def __init__(self, string_value: _Optional[str] = ..., bytes_value: _Optional[bytes] = ...) -> None: ...

class Identifier(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class Selection(_message.Message):
    __slots__ = ("operand", "field", "test_only")
    OPERAND_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    TEST_ONLY_FIELD_NUMBER: _ClassVar[int]
    operand: Expr
    field: str
    test_only: bool
    def __init__(self, operand: _Optional[_Union[Expr, _Mapping]] = ..., field: _Optional[str] = ..., test_only: _Optional[bool] = ...) -> None: ...

class Call(_message.Message):
    __slots__ = ("target", "function", "arguments")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    target: Expr
    function: str
    arguments: _containers.RepeatedCompositeFieldContainer[Expr]
    def __init__(self, target: _Optional[_Union[Expr, _Mapping]] = ..., function: _Optional[str] = ..., arguments: _Optional[_Iterable[_Union[Expr, _Mapping]]] = ...) -> None: ...

class ListLiteral(_message.Message):
    __slots__ = ("elements",)
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    elements: _containers.RepeatedCompositeFieldContainer[Expr]
    def __init__(self, elements: _Optional[_Iterable[_Union[Expr, _Mapping]]] = ...) -> None: ...

class MapLiteral(_message.Message):
    __slots__ = ("entries",)
    class Entry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: Expr
        value: Expr
        def __init__(self, key: _Optional[_Union[Expr, _Mapping]] = ..., value: _Optional[_Union[Expr, _Mapping]] = ...) -> None: ...
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[MapLiteral.Entry]
    def __init__(self, entries: _Optional[_Iterable[_Union[MapLiteral.Entry, _Mapping]]] = ...) -> None: ...

class Comprehension(_message.Message):
    __slots__ = ("variable", "items", "accumulator", "start", "step")
    VARIABLE_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    ACCUMULATOR_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    variable: str
    items: Expr
    accumulator: str
    start: Expr
    step: Expr
    def __init__(self, variable: _Optional[str] = ..., items: _Optional[_Union[Expr, _Mapping]] = ..., accumulator: _Optional[str] = ..., start: _Optional[_Union[Expr, _Mapping]] = ..., step: _Optional[_Union[Expr, _Mapping]] = ...) -> None: ...
