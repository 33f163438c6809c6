"""The syntax tree of a CEL expression, as far as its cost and its needs depend on it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from passmuster.checks.cel.tree_pb2 import Expr

Path = tuple[str, ...]


@dataclass(frozen=True)
class Literal:
    text: str
    """Empty for a number, a boolean or null."""


@dataclass(frozen=True)
class Variable:
    """A variable of the environment, or a field within it."""

    path: Path


@dataclass(frozen=True)
class Local:
    """The variable of a loop, or its accumulator."""

    name: str


@dataclass(frozen=True)
class FunctionCall:
    """Also an operator, a field selection (`.`), and a list or map that is written out (`[]`)."""

    function: str
    arguments: tuple["Node", ...]
    field: str = ""
    """The one that a selection names."""
    tests: bool = False
    """The selection is within `has()`."""


@dataclass(frozen=True)
class Comprehension:
    """What `all`, `exists`, `exists_one`, `filter` and `map` expand to."""

    variable: str
    accumulator: str
    items: "Node"
    step: "Node"
    builds_list: bool


Node = Literal | Variable | Local | FunctionCall | Comprehension


def read_tree(serialised: bytes) -> Node:
    """Raises ValueError."""
    from google.protobuf.message import DecodeError

    from passmuster.checks.cel.tree_pb2 import Serialised

    try:
        return _node(Serialised.FromString(serialised).value.expr, frozenset())
    except DecodeError:  # Protobuf reads no more than 100 levels of messages.
        raise ValueError("the expression is nested too deeply") from None


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Comprehension):
        return node.items, node.step
    return node.arguments if isinstance(node, FunctionCall) else ()


def _node(expr: "Expr", local: frozenset[str]) -> Node:
    def nodes(exprs: Iterable["Expr"]) -> tuple[Node, ...]:
        """A call with no target, and an entry with no key, leave that child empty."""
        return tuple(_node(child, local) for child in exprs if child.WhichOneof("kind"))

    match expr.WhichOneof("kind"):
        case "constant":
            return Literal(expr.constant.string_value or expr.constant.bytes_value.decode(errors="replace"))
        case "identifier":
            name = expr.identifier.name
            return Local(name) if name in local else Variable((name.lstrip("."),))
        case "selection":
            operand = _node(expr.selection.operand, local)
            if isinstance(operand, Variable):
                return Variable((*operand.path, expr.selection.field))
            return FunctionCall(".", (operand,), expr.selection.field, expr.selection.test_only)
        case "call":
            return FunctionCall(expr.call.function, nodes([expr.call.target, *expr.call.arguments]))
        case "list_literal":
            return FunctionCall("[]", nodes(expr.list_literal.elements))
        case "map_literal":
            return FunctionCall("[]", nodes(part for one in expr.map_literal.entries for part in (one.key, one.value)))
    loop = expr.comprehension
    items, start = nodes([loop.items, loop.start])
    step = _node(loop.step, local | {loop.variable, loop.accumulator})
    return Comprehension(loop.variable, loop.accumulator, items, step, builds_list=isinstance(start, FunctionCall))
