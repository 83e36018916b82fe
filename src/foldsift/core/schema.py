"""Checking settings against the config's schema, which also holds their defaults."""

import copy
from collections.abc import Mapping
from functools import cache
from typing import Any

import jsonschema
import yaml

from foldsift.core import bundle
from foldsift.core.errors import InputError, nearest


@cache
def schema() -> dict[str, Any]:
    return yaml.safe_load((bundle.ROOT / "workflow/schemas/config.schema.yaml").read_bytes())


def validated(given: Mapping[str, Any], rules: dict[str, Any]) -> dict[str, Any]:
    """A copy with the defaults filled in."""
    settings = _filled(copy.deepcopy(dict(given)), rules)
    errors = list(jsonschema.Draft202012Validator(rules).iter_errors(settings))
    if not errors:
        return settings
    # A misspelt key often causes the other errors, so it is reported first.
    error = min(errors, key=lambda error: error.validator != "additionalProperties")
    place = ".".join(map(str, error.absolute_path))
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        key = next(str(key) for key in error.instance if key not in known)
        raise InputError(f"unknown key {key!r}{place and f' in {place}'}. Did you mean {nearest(key, known)!r}?")
    advice = error.schema.get("description", "")
    if isinstance(error.instance, bool):
        advice = "YAML reads yes, no, on, off, true and false as truth values; put a name in quotes."
    problem = "this is not a valid entry" if error.validator in ("oneOf", "anyOf", "pattern") else error.message
    raise InputError(f"{place and f'{place}: '}{problem}. {advice}".strip())


def _filled(value: Any, rule: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        for key, inner in rule.get("properties", {}).items():
            if key in value or "default" in inner:
                value[key] = _filled(value.get(key, copy.deepcopy(inner.get("default"))), inner)
    elif rule.get("type") in ("integer", "number") and isinstance(value, str | float):
        try:  # Snakemake's --config gives nested numbers as text
            return int(float(value)) if float(value).is_integer() else float(value)
        except ValueError:
            pass
    return value
