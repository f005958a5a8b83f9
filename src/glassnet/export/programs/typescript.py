"""Translates portable Python into MakeCode's TypeScript, or without its types, into JavaScript.

It knows only the forms that the portable files use. A name is declared where it is first set, so
that must be in the outermost block that uses it. A comment must have its line to itself.
"""

import ast
import json
import re
from collections.abc import Iterator

import numpy as np

# Each operator, and how tightly it binds.
_OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Or: ("||", 1),
    ast.And: ("&&", 2),
    ast.Eq: ("==", 3),
    ast.NotEq: ("!=", 3),
    ast.Lt: ("<", 4),
    ast.LtE: ("<=", 4),
    ast.Gt: (">", 4),
    ast.GtE: (">=", 4),
    ast.Add: ("+", 5),
    ast.Sub: ("-", 5),
    ast.Mult: ("*", 6),
    ast.Div: ("/", 6),
    ast.Mod: ("%", 6),  # which differs from Python's below 0
}
_TIGHTEST = 7
_TYPES = {"float": "number", "int": "number", "str": "string", "bool": "boolean"}
_TYPES |= {"bytes": "Buffer", "object": "any", "None": "void"}
# By the name and the number of arguments. A method's first argument is its object.
_CALLS = {
    **{(name, 1): f"Math.{name}({{}})" for name in ("abs", "exp", "log", "round", "sqrt")},
    ("max", 2): "Math.max({}, {})",
    ("min", 2): "Math.min({}, {})",
    ("max", 1): "{}.reduce((a, b) => a > b ? a : b, -Infinity)",
    ("min", 1): "{}.reduce((a, b) => a < b ? a : b, Infinity)",
    ("sum", 1): "{}.reduce((a, b) => a + b, 0)",
    ("len", 1): "{}.length",
    ("str", 1): '("" + {})',
    ("float", 1): "{}",
    ("ValueError", 1): "{}",
    ("append", 2): "{}.push({})",
    ("pop", 2): "{}.shift()",
    ("index", 2): "{}.indexOf({})",
    ("find", 2): "{}.indexOf({})",
    ("lower", 1): "{}.toLowerCase()",
}


def translate(source: str, has_types: bool = True) -> str:
    lines = _Translator(source, has_types).block(ast.parse(source).body, set())
    return "\n".join(lines).strip() + "\n"


def _camel(name: str) -> str:
    return "NaN" if name == "NAN" else re.sub("_([a-z])", lambda match: match[1].upper(), name)


class _Translator:
    def __init__(self, source: str, has_types: bool) -> None:
        self.lines, self.has_types = source.split("\n"), has_types

    def block(self, body: list[ast.stmt], known: set[str]) -> Iterator[str]:
        for node in body:
            first = node.lineno - 1
            while first and re.match(r" *(#|$)", self.lines[first - 1]):
                first -= 1
            above = [
                line.strip().replace("#", "//", 1) for line in self.lines[first : node.lineno - 1]
            ]
            yield from above[above[:2] == ["", ""] :]
            yield from self.statement(node, known)

    def braced(self, head: str, body: list[ast.stmt], known: set[str]) -> list[str]:
        return [f"{head} {{", *(f"    {line}".rstrip() for line in self.block(body, known)), "}"]

    def statement(self, node: ast.stmt, known: set[str]) -> list[str]:
        code = self.expression
        match node:
            case ast.FunctionDef(name, arguments, body):
                names = (_camel(a.arg) + self.typed(a.annotation) for a in arguments.args)
                head = f"function {_camel(name)}({', '.join(names)}){self.typed(node.returns)}"
                return self.braced(head, body, {argument.arg for argument in arguments.args})
            case ast.Global(names):
                known.update(names)
                return []
            case ast.If(test) if re.search(r"\b(isinstance|hasattr)\(", ast.unparse(test)):
                return []  # It is about Python's own types.
            case ast.If(test, body, others):
                lines = self.braced(f"if ({code(test)})", body, set(known))
                return lines[:-1] + self.braced("} else", others, set(known)) if others else lines
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*start, stop]), body):
                i, first = _camel(name), code(start[0]) if start else "0"
                head = f"for (let {i} = {first}; {i} < {code(stop)}; {i}++)"
                return self.braced(head, body, set(known))
            case ast.For(target, values, body):
                head = f"for (const {code(target)} of {code(values)})"
                return self.braced(head, body, set(known))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                line = f"{code(target)}{self.typed(getattr(node, 'annotation', None))}"
                if isinstance(target, ast.Name) and target.id not in known:
                    known.add(target.id)
                    line = f"let {line}"  # MakeCode would refuse to compare a const 5 with 0
                line += f" = {code(value)}"
            case ast.AugAssign(target, operator, value):
                line = f"{code(target)} {_OPERATORS[type(operator)][0]}= {code(value)}"
            case ast.Return(ast.expr() as value):
                line = f"return {code(value)}"
            case ast.Raise(ast.expr() as error):
                line = f"throw {code(error)}" if self.has_types else f"throw Error({code(error)})"
            case ast.Break():
                line = "break"
            case ast.Expr(value):
                line = code(value)
            case _:
                raise NotImplementedError(ast.unparse(node))
        return [line if self.has_types else f"{line};"]

    def typed(self, annotation: ast.expr | None) -> str:
        if annotation is None or not self.has_types:
            return ""
        *lists, item = ast.unparse(annotation).rstrip("]").split("[")
        return f": {_TYPES[item]}" + "[]" * len(lists)

    def expression(self, node: ast.expr, outer: int = 0) -> str:
        """In brackets, if it binds less tightly than what it stands in."""
        code = self.expression
        match node:
            case ast.BinOp(left, ast.FloorDiv(), right):
                return f"Math.floor({code(ast.BinOp(left, ast.Div(), right))})"
            case ast.BinOp(left, ast.Pow(), right):
                return f"Math.pow({code(left)}, {code(right)})"
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                sign, binding = _OPERATORS[type(op)]
                text = f"{code(left, binding)} {sign} {code(right, binding + 1)}"
            case ast.BoolOp(joint, values):
                sign, binding = _OPERATORS[type(joint)]
                text = f" {sign} ".join(code(value, binding) for value in values)
            case ast.IfExp(test, yes, no):
                text, binding = f"{code(test, 1)} ? {code(yes, 1)} : {code(no)}", 0
            case _:
                return self.term(node)
        return f"({text})" if binding < outer else text

    def term(self, node: ast.expr) -> str:
        code = self.expression
        match node:
            case ast.Name(name):
                return _camel(name)
            case ast.Constant(bytes(packed)):
                floats = np.frombuffer(packed, "<f4")  # JavaScript is given no other numbers
                return f"hex`{packed.hex()}`" if self.has_types else str(floats.tolist())
            case ast.Constant(value):
                return json.dumps(value).replace("<", "\\u003c")  # so it cannot end a <script>
            case ast.List(items):
                return f"[{', '.join(map(code, items))}]"
            case ast.UnaryOp(ast.Not() | ast.USub() as op, value):
                return ("!" if isinstance(op, ast.Not) else "-") + code(value, _TIGHTEST)
            case ast.Subscript(values, ast.Slice(ast.expr() as start, ast.expr() as stop)):
                return f"{code(values, _TIGHTEST)}.slice({code(start)}, {code(stop)})"
            case ast.Subscript(values, place):
                return f"{code(values, _TIGHTEST)}[{code(place)}]"
            case ast.ListComp(item, [ast.comprehension(name, values, [])]):
                return f"{code(values, _TIGHTEST)}.map({code(name)} => {code(item)})"
            case ast.Call(ast.Attribute(owner, name), arguments):
                return self.call(name, [owner, *arguments])
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, arguments)
            case ast.Call(function, arguments):
                return f"{code(function)}({', '.join(map(code, arguments))})"
        raise NotImplementedError(ast.unparse(node))

    def call(self, name: str, arguments: list[ast.expr]) -> str:
        plain = f"{_camel(name)}({', '.join(['{}'] * len(arguments))})"
        return _CALLS.get((name, len(arguments)), plain).format(*map(self.expression, arguments))
