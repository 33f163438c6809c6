"""CEL, type-checked at load, and run only on inputs for which its cost is within a bound."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

import orjson

from passmuster.checks.cel import cost as cel_cost
from passmuster.checks.cel.cost import Size
from passmuster.checks.cel.syntax import Comprehension, Path, Variable, read_tree, walk
from passmuster.errors import CheckError
from passmuster.exchange.jsontext import well_formed
from passmuster.limits import KIB

Variables = tuple[tuple[str, str], ...]
"""Each name with its CEL type."""

MOST_CHARACTERS = 4096
MOST_LOOPS = 12
MOST_NESTED_LOOPS = 3
_MOST_STEPS = 100_000_000
_MOST_FIXED_STEPS = 5_000_000
_NEGLIGIBLE_STEPS = 100_000

# How many values each mark in compact JSON stands for. A map's entry is dear, and a comma before a space or an
# escape is within a string.
_VALUE_MARKS = {b",": 1, b"[": 1, b"{": 1, b'":': 2, b'\\":': -2, b", ": -1, b",\\": -1}

_ABSENT = object()
# The library's messages quote values, so they are only ever matched against.
_NOT_THERE = ("Key not found", "no_such_field", "Index error", "Applying SELECT to non-message")


class NotThereError(CheckError):
    def __init__(self) -> None:
        super().__init__("the expression reads a field or an item that is not there; test for it with has() or size()")


@lru_cache(maxsize=1024)
def compile_expression(source: str, variables: Variables) -> "Expression":
    """Raises ValueError."""
    return Expression(source, variables)


class Expression:
    def __init__(self, source: str, variables: Variables) -> None:
        if len(source) > MOST_CHARACTERS:
            raise ValueError(f"the expression is longer than the limit of {MOST_CHARACTERS:,} characters")
        # The type checker can take exponential time too, so the cost is bounded on the unchecked tree.
        self.tree = read_tree(_compile(source, variables, check=False).serialize())
        nodes = list(walk(self.tree))
        loops = [node for node in nodes if isinstance(node, Comprehension)]
        if len(loops) > MOST_LOOPS or max(map(_nesting, loops), default=0) > MOST_NESTED_LOOPS:
            raise ValueError(
                f"the expression is too costly; it may have {MOST_LOOPS} loops, nested {MOST_NESTED_LOOPS} deep"
            )
        self.loops = bool(loops)
        self.paths = sorted({node.path for node in nodes if isinstance(node, Variable)})
        self.reads = {path[0] for path in self.paths}
        self._separators = cel_cost.separators(self.tree)
        self._steps = lru_cache(maxsize=256)(self._steps_for)

        fixed, usual = self._steps_at(0), self._steps_at(KIB)
        if fixed > _MOST_FIXED_STEPS or usual > _MOST_STEPS:
            raise ValueError("the expression is too costly even for 1 KB of input; use fewer loops or smaller patterns")
        self.cost = fixed if fixed > _NEGLIGIBLE_STEPS else max(usual // KIB, self._steps_at(16 * KIB) // (16 * KIB))
        """Steps for each byte of input."""
        self._program = _compile(source, variables, check=True)
        self.result_type: str = self._program.return_type().name()

    def evaluate(self, variables: Mapping[str, Any]) -> Any:
        """Raises CheckError. Only what the expression reads is measured and handed to the library."""
        data: dict[str, Any] = {}
        sizes, placed = [], None
        for path in self.paths:
            reached, value = follow(variables, path)
            value, size = (value, Size()) if value is _ABSENT else self._measured(value)
            sizes.append(size)
            # Sorted, a path comes straight before those within it.
            if placed is None or reached[: len(placed)] != placed:
                _place(data, placed := reached, value)
        if self._steps(tuple(sizes)) > _MOST_STEPS:
            raise CheckError("the expression is too costly for input of this size")
        try:
            result = self._program.eval(data=data)
            value = result.plain_value()
        except RuntimeError as error:
            if "Iteration budget" in str(error):
                raise CheckError(
                    f"the expression takes more than {cel_cost.MOST_ITERATIONS:,} turns of its loops"
                ) from None
            raise CheckError("the expression cannot be evaluated on these values") from None
        if result.type().name() != "ERROR":
            return value
        if any(phrase in value[:80] for phrase in _NOT_THERE):
            raise NotThereError
        raise CheckError("the expression cannot be evaluated on these values; check their types")

    def _measured(self, value: Any) -> tuple[Any, Size]:
        """The value as the library can take it, and its size, rounded up so that bounds can be remembered."""
        if isinstance(value, str):
            value = _safe(value)
            length = len(value) if value.isascii() else len(value.encode())
            return value, Size(0, 1, _rounded(length), _rounded(sum(map(value.count, self._separators))))
        try:
            written = orjson.dumps(value)
        except TypeError:
            written = None
        if written is None or b"\\u0000" in written:
            written = orjson.dumps(_safe(value), default=str)
        value = orjson.loads(written)  # Tuples and dates become what JSON makes of them.
        values = 1 + sum(weight * written.count(mark) for mark, weight in _VALUE_MARKS.items())
        cuts = sum(written.count(orjson.dumps(cut)[1:-1]) for cut in self._separators)
        items = len(value) if isinstance(value, list | dict) else 0
        return value, Size(*map(_rounded, (items, values, len(written), cuts)))

    def _steps_for(self, sizes: tuple[Size, ...]) -> int:
        return cel_cost.steps(self.tree, dict(zip(self.paths, sizes, strict=True)))

    def _steps_at(self, length: int) -> int:
        """For ordinary JSON of this length in every input."""
        return self._steps_for((Size(length // 128, 1 + length // 32, length, length // 8),) * len(self.paths))


def follow(value: Any, path: Path) -> tuple[Path, Any]:
    """As much of the path as leads through maps, and what is at its end."""
    for depth, key in enumerate(path):
        if not isinstance(value, Mapping):
            return path[:depth], value
        if (value := value.get(key, _ABSENT)) is _ABSENT:
            return path[: depth + 1], value
    return path, value


def _place(data: dict[str, Any], path: Path, value: Any) -> None:
    for key in path[:-1]:
        data = data.setdefault(key, {})
    if value is not _ABSENT:
        data[path[-1]] = value


def _safe(value: Any) -> Any:
    """The library ends a string at its first NUL, which would hide the rest from the expression."""
    match value:
        case str():
            return well_formed(value).replace("\0", "\ufffd")
        case Mapping():
            return {_safe(str(key)): _safe(item) for key, item in value.items()}
        case list() | tuple():
            return [_safe(item) for item in value]
        case int() if not -(2**63) <= value < 2**64:
            return float(value)
    return value


def _rounded(count: int) -> int:
    spare = max(count.bit_length() - 3, 0)
    return -(-count >> spare) << spare


def _nesting(loop: Comprehension) -> int:
    return 1 + max((_nesting(inner) for inner in walk(loop.step) if isinstance(inner, Comprehension)), default=0)


def _compile(source: str, variables: Variables, *, check: bool) -> Any:
    try:
        return _environment(variables).compile(source, disable_check=not check)
    except RuntimeError as error:
        reason = str(error).splitlines()[0].rpartition("<input>:")[2].removesuffix(" (in container '')")
        names = f"; the variables are {', '.join(name for name, _ in variables)}" if "undeclared" in reason else ""
        raise ValueError(f"not valid CEL: {reason:.200}{names}") from None


@cache
def _environment(variables: Variables) -> Any:
    from cel_expr_python import cel
    from cel_expr_python.ext.ext_strings import ExtStrings

    adding = cel.Overload("list_sum", cel.Type.DYN, [cel.Type.List(cel.Type.DYN)], is_member=True, impl=_sum)
    return cel.NewEnv(
        variables={name: _type(cel, kind) for name, kind in variables},
        extensions=[ExtStrings()],
        functions=[cel.FunctionDecl("sum", [adding])],
    )


def _sum(numbers: list[Any]) -> int | float:
    """In decimal, so that amounts of 0.1 and 0.2 are within a limit of 0.3. The library makes an exception an error."""
    kinds = set(map(type, numbers))
    if not kinds <= {int, float}:
        raise TypeError("not a list of numbers")
    return float(sum(Decimal(repr(number)) for number in numbers)) if float in kinds else int(sum(numbers))


def _type(cel: Any, kind: str) -> Any:
    record = cel.Type.Map(cel.Type.STRING, cel.Type.DYN)
    return {"string": cel.Type.STRING, "dyn": cel.Type.DYN, "map": record, "list of maps": cel.Type.List(record)}[kind]


class RequestInput:
    """One of a policy's `inputs`: gives None when the request has no such value."""

    def __init__(self, source: str) -> None:
        self._expression = compile_expression(source, (("request", "map"),))
        self.cost = self._expression.cost

    def __call__(self, request: Mapping[str, Any]) -> Any:
        expression, variables = self._expression, {"request": request}
        try:
            return expression.evaluate(variables)
        except NotThereError:
            # One odd message must not pass for a request that has no documents at all.
            if expression.loops and all(follow(variables, path)[1] not in (_ABSENT, None) for path in expression.paths):
                raise
            return None


def compile_input(expression: str) -> RequestInput:
    """Raises ValueError."""
    return RequestInput(expression)
