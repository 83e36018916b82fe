"""From a method's settings in the config to an estimator."""

import inspect
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pkgutil import resolve_name
from typing import Any

from foldsift.errors import InputError, listing, nearest

# Jobs are threads, and some libraries (liblinear for one) keep their random state in globals.
_FOREIGN_CODE = threading.Lock()
_signature = cache(inspect.signature)


def _is_spec(value: Any) -> bool:
    return isinstance(value, dict) and "use" in value


def build(spec: dict[str, Any], seed: int) -> Any:
    """`seed` becomes the estimator's `random_state`, unless the config gives one."""
    try:
        kind = resolve_name(spec["use"])
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {spec['use']!r} ({error}). Check `use`, or install it.") from None
    if not hasattr(kind, "fit"):
        raise InputError(f"{spec['use']!r} is not a scikit-learn estimator. Check `use`.")
    known = _signature(kind).parameters
    given = {key: build(value, seed) if _is_spec(value) else value for key, value in spec.items() if key != "use"}
    takes_anything = any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values())
    for key in given:
        if key not in known and not takes_anything:
            hint = (
                f"Did you mean {nearest(key, known)!r}? It takes {listing(known, 12)}." if known else "It takes none."
            )
            raise InputError(f"unknown parameter {key!r}. {hint}")
    try:
        estimator = kind(**({"random_state": seed} if "random_state" in known else {}) | given)
        getattr(estimator, "check_settings", lambda: None)()
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None
    return estimator


def exclusively(estimator: Any) -> AbstractContextManager:
    """Hold this while fitting: only foldsift's own estimators are known to be safe side by side."""
    parts = [estimator, *(value for value in estimator.get_params().values() if hasattr(value, "fit"))]
    return nullcontext() if all(type(part).__module__.startswith("foldsift.") for part in parts) else _FOREIGN_CODE
