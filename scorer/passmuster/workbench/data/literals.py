"""Lists and objects in a cell: as JSON, or as pandas saves them, which is the way that Python prints them."""

import ast
import json
import re
from typing import Any, cast

from passmuster.errors import TooLargeError
from passmuster.exchange.jsontext import parse_json, well_formed

_DIGITS_AS_ZERO, _LONG_NUMBER = bytes.maketrans(b"123456789", b"0" * 9), b"0" * 19
# NumPy prints no commas, and Python would read two strings side by side as one.
_ITEM_END = re.compile(r"""('(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?|\})(\s+(?=['"{]))?""")
_NUMPY = re.compile(r"array\(|np\.|nan\b")


def parse_exact(data: bytes) -> Any:
    """As `parse_json`, which rounds an integer past 64 bits, but keeping every digit."""
    value = parse_json(data)
    if _LONG_NUMBER not in data.translate(_DIGITS_AS_ZERO):
        return value
    return json.loads(well_formed(json.dumps(json.loads(data), ensure_ascii=False)))


def parse_literal(text: str) -> Any:
    """Raises ValueError for text that is neither. Nothing in it is run."""
    try:
        return parse_exact(text.encode())
    except TooLargeError as error:
        raise ValueError(str(error)) from None
    except ValueError:
        separated = _ITEM_END.sub(lambda item: item[1] + ("," if item[2] else ""), text.strip())
    try:
        tree = ast.parse(separated, mode="eval")
        if _NUMPY.search(separated):
            tree = _WithoutNumPy().visit(tree)
        # By way of JSON, which refuses the values that only Python has, such as sets.
        return parse_exact(json.dumps(ast.literal_eval(tree), allow_nan=False).encode())
    except (SyntaxError, TypeError, MemoryError, RecursionError, TooLargeError):
        raise ValueError("neither JSON nor a Python literal") from None


class _WithoutNumPy(ast.NodeTransformer):
    """Turns `array([1], dtype=object)` into `[1]`, `np.float64(1.0)` into `1.0` and `nan` into None."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("array") | ast.Attribute(ast.Name("np")), [value]):
                return cast(ast.AST, self.visit(value))
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(None) if node.id == "nan" else node
