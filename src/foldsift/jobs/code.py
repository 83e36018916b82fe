"""Hashes of the code that a result rests on."""

import inspect
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import grimp

from foldsift.core.bundle import PACKAGE
from foldsift.core.files import checksum
from foldsift.methods import registry
from foldsift.methods.building import class_at, is_spec


@cache
def _imports() -> grimp.ImportGraph:
    return grimp.build_graph("foldsift", cache_dir=None)


@cache
def _module_hash(module: str) -> str:
    place = PACKAGE.parent.joinpath(*module.split("."))
    return checksum(place / "__init__.py" if place.is_dir() else place.with_suffix(".py"))[:12]


@cache
def code_of(module: str) -> dict[str, str]:
    """A foldsift module or package, and all of foldsift that it imports, directly or not."""
    graph = _imports()
    modules = {module, *graph.find_descendants(module), *graph.find_upstream_modules(module, as_package=True)}
    # What the registry says of a method is in its settings, and a new line there must redo nothing.
    return {name: _module_hash(name) for name in sorted(modules - {registry.__name__})}


def code_of_method(spec: dict[str, Any]) -> dict[str, str]:
    """For a class from elsewhere: the module that is named, and those of the class and its bases."""
    found: dict[str, str] = {}
    if spec["use"] != registry.NO_SELECTION:
        named = spec["use"].partition(":")[0] if ":" in spec["use"] else spec["use"].rpartition(".")[0]
        for module in [named, *(base.__module__ for base in inspect.getmro(class_at(spec["use"])))]:
            if module.startswith("foldsift."):
                found |= code_of(module)
            elif module != "foldsift" and not spec["use"].startswith("foldsift"):
                origin = getattr(find_spec(module), "origin", None)
                found |= {module: checksum(origin)[:12]} if origin and Path(origin).is_file() else {}
    for inner in filter(is_spec, spec.values()):
        found |= code_of_method(inner)
    return found
