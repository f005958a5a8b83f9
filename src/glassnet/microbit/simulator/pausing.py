"""Rewrites a board's program as coroutines, so that it can pause while the other boards run.

A browser has no threads. So `def` becomes `async def`, and a program pauses after any call that
leaves its board ahead of the clock. It cannot pause inside a lambda, a generator, or a function
that Python itself calls, such as a sort key. It then pauses when that has returned.
"""

import ast
import functools
from collections.abc import Callable, Coroutine, Generator, Iterable
from types import CodeType, MethodType, coroutine
from typing import Any

# What rewritten programs use. The board supplies them as built-in functions.
CALL, LOOP, PAUSABLE = "__call__", "__loop__", "__pausable__"

Steps = Coroutine[Any, Any, Any]

_UNKNOWN = ""  # a function with no name, or anything else that may take long
_SLOW = {_UNKNOWN, "__import__", "print", "scroll", "send", "show", "sleep", "sleep_ms"}


def slow_names(sources: Iterable[bytes]) -> frozenset[str]:
    """The names by which a call may take long. Other calls are left alone, as that is faster."""
    uses, slow = [use for source in sources for use in _uses(source)], set(_SLOW)
    while found := {name for name, used in uses if used in slow} - slow:
        slow |= found
    return frozenset(slow)


@functools.lru_cache(maxsize=256)
def compiled(source: bytes, filename: str, slow: frozenset[str]) -> CodeType:
    """`eval` of it gives a coroutine, or None if there was nowhere to pause."""
    tree = ast.fix_missing_locations(_Rewriter(slow).visit(ast.parse(source, filename)))
    code: CodeType = compile(tree, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return code


def pausable(steps: Callable[..., Steps]) -> Callable[..., Any]:
    """An ordinary function, in which a rewritten call finds the coroutine."""

    @functools.wraps(steps)
    def function(*arguments: Any, **named: Any) -> Any:
        return finish(steps(*arguments, **named))

    vars(function)["__steps__"] = steps
    return function


def finish(steps: Steps) -> Any:
    """Run it without pausing."""
    try:
        while True:
            steps.send(None)
    except StopIteration as end:
        return end.value


def caller(is_ahead: Callable[[], bool]) -> Callable[..., Any]:
    @coroutine
    def call(function: Any, /, *arguments: Any, **named: Any) -> Generator[None, None, Any]:
        if type(function) is type and hasattr(function.__init__, "__steps__"):  # type: ignore[misc]
            result = function.__new__(function)  # type: ignore[call-overload]
            yield from result.__init__.__steps__(result, *arguments, **named)
        elif (steps := getattr(function, "__steps__", None)) is None:
            result = function(*arguments, **named)
        elif type(function) is MethodType:
            result = yield from steps(function.__self__, *arguments, **named)
        else:
            result = yield from steps(*arguments, **named)
        if is_ahead():
            yield
        return result

    return call


@functools.lru_cache(maxsize=256)
def _uses(source: bytes) -> set[tuple[str, str]]:
    """Each name that a file gives, with each function that a call of it may call in turn."""
    uses = set()
    try:
        tree = ast.parse(source)
    except SyntaxError:  # which the board reports, if it imports the file
        return set()
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name, decorator_list=[]):
                for inner in ast.walk(node):
                    if isinstance(inner, ast.Call):
                        uses.add((name, _called(inner)))
                    elif isinstance(inner, ast.While | ast.Import | ast.ImportFrom):
                        uses.add((name, _UNKNOWN))
            case (
                ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Name(id=name, ctx=ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
                | ast.arg(arg=name)
                | ast.alias(asname=str(name))
            ):
                uses.add((name, _UNKNOWN))
    return uses


def _called(call: ast.Call) -> str:
    match call.func:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return _UNKNOWN


class _Rewriter(ast.NodeTransformer):
    def __init__(self, slow: frozenset[str]) -> None:
        self._slow, self._can_pause, self._pauses = slow, True, 0

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        is_generator = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in ast.walk(node))
        if not self._rewrite_body(node, can_pause=not is_generator):
            return node
        node.decorator_list.append(ast.Name(PAUSABLE, ast.Load()))
        return ast.copy_location(ast.AsyncFunctionDef(**dict(ast.iter_fields(node))), node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self._rewrite_body(node, can_pause=False)
        return node

    def visit_Lambda(self, node: ast.AST) -> ast.AST:
        return node

    visit_GeneratorExp = visit_Lambda

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        return self._pausing_after(node) if _called(node) in self._slow else node

    def visit_While(self, node: ast.While | ast.For) -> ast.AST:
        """Every turn takes time. A loop that only watched a button would stop the clock."""
        self.generic_visit(node)
        turn = ast.copy_location(ast.Call(ast.Name(LOOP, ast.Load()), [], []), node)
        node.body.insert(0, ast.copy_location(ast.Expr(self._pausing_after(turn)), node))
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        is_slow = isinstance(node.iter, ast.Call) and _called(node.iter) in self._slow
        return self.visit_While(node) if is_slow else self.generic_visit(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.AST]:
        """A module may never finish, so it is run first, as a call."""
        names = [node.module] if isinstance(node, ast.ImportFrom) else [n.name for n in node.names]
        function = ast.Name("__import__", ast.Load())
        loads = (ast.Call(function, [ast.Constant(name)], []) for name in names)
        calls = (self._pausing_after(ast.copy_location(load, node)) for load in loads)
        return [*(ast.copy_location(ast.Expr(call), node) for call in calls), node]

    visit_ImportFrom = visit_Import

    def _rewrite_body(self, node: ast.FunctionDef | ast.ClassDef, can_pause: bool) -> bool:
        """Whether it now has a place to pause."""
        outer = self._can_pause, self._pauses
        self._can_pause, self._pauses = can_pause, 0
        node.body = self.visit(ast.Module(node.body, [])).body
        pauses = self._pauses
        self._can_pause, self._pauses = outer
        return pauses > 0

    def _pausing_after(self, call: ast.Call) -> ast.expr:
        if not self._can_pause:
            return call
        self._pauses += 1
        routed = ast.Call(ast.Name(CALL, ast.Load()), [call.func, *call.args], call.keywords)
        return ast.copy_location(ast.Await(ast.copy_location(routed, call)), call)
