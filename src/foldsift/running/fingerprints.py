"""Hashes of what a result rests on: files, settings and code."""

import hashlib
import json
import re
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from foldsift.bundle import PACKAGE

_IMPORT = re.compile(r"^\s*from (foldsift[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]


@cache
def _source(module: str) -> str:
    """A module's text, found without importing it; empty if there is no such module."""
    folders: Any = [str(PACKAGE.parent)] if module.partition(".")[0] == "foldsift" else sys.path
    for part in module.split("."):
        found = PathFinder.find_spec(part, list(folders or []))
        if found is None:
            return ""
        folders = found.submodule_search_locations
    return Path(found.origin).read_bytes().decode("latin-1") if found and found.origin else ""


@cache
def code_hash(module: str) -> str:
    """Covers the module and every foldsift module it imports, directly or not."""
    sources, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and name != "foldsift" and _source(name):
            sources[name] = _source(name)
            for parent, names in _IMPORT.findall(sources[name]):
                waiting += [parent, *(f"{parent}.{child}" for child in re.findall(r"\w+", names))]
    return digest(sorted(sources.items()))


def method_code(settings: Any) -> list[str]:
    """The code hashes of all the classes that these settings name."""
    if not isinstance(settings, dict):
        return []
    own = [code_hash(settings["use"].rpartition(".")[0])] if isinstance(settings.get("use"), str) else []
    return own + [found for value in settings.values() for found in method_code(value)]
