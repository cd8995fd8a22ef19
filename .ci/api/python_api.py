"""Prints what programs may rely on in the Python package, a fact to a line. A compatible change only adds lines."""

import dataclasses
import importlib
import inspect
from collections.abc import Callable, Iterator

MODULES = ["twsrun", "twsrun.testing", "twsrun._pytest"]


def facts_of_function(name: str, function: Callable[..., object]) -> Iterator[str]:
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    yield f"{name} requires ({', '.join(p.name for p in named if p.default is p.empty)})"
    for position, p in enumerate(parameters):
        place = f" at {position}" if p.kind is p.POSITIONAL_OR_KEYWORD else ""
        default = "" if p.default is p.empty else f" = {p.default!r}"
        yield f"{name} takes {p.name}{place}{default}"


def facts_of_class(name: str, kind: type) -> Iterator[str]:
    for base in kind.__mro__[1:]:
        yield f"{name} is a {base.__name__}"
    if dataclasses.is_dataclass(kind):
        yield from (f"{name} has {field.name}" for field in dataclasses.fields(kind))
        return
    for member, function in vars(kind).items():
        if inspect.isfunction(function) and (member == "__init__" or not member.startswith("_")):
            yield from facts_of_function(f"{name}.{member}", function)


def main() -> None:
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            print(*facts_of_class(f"{module.__name__}.{name}", getattr(module, name)), sep="\n")


main()
