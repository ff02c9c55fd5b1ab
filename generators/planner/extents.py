"""The expressions in a manifest's shapes, such as "2 * columns + 1", as C++."""

from __future__ import annotations

import ast

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}


def cpp_extent(text: str, names: dict[str, str]) -> str:
    """`names` has the C++ for each size and integer scalar. The result is a double."""

    def convert(node: ast.expr) -> str:
        if isinstance(node, ast.Name):
            if node.id not in names:
                raise ValueError(
                    f"{node.id} is neither an integer scalar nor a whole dimension of an input"
                )
            return names[node.id]
        if isinstance(node, ast.Constant) and type(node.value) is int:
            return repr(float(node.value))
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            return f"({convert(node.left)} {_OPERATORS[type(node.op)]} {convert(node.right)})"
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv):
            return f"std::floor({convert(node.left)} / {convert(node.right)})"
        raise ValueError(f"'{text}' may have only names, whole numbers, +, -, * and //")

    try:
        return convert(ast.parse(text, mode="eval").body)
    except SyntaxError as error:
        raise ValueError(f"'{text}' is not an expression") from error
