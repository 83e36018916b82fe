"""From a method's settings to an estimator, and from any estimator to a fit that keeps groups whole."""

import inspect
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from numbers import Integral
from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone

from foldsift.core.errors import InputError, listing, nearest
from foldsift.core.splits import stratified_splits
from foldsift.methods.registry import Spec

# Jobs are threads, and some libraries (liblinear for one) keep their random state in globals.
_FOREIGN_CODE = threading.Lock()


@cache
def parameters_of(function: Any) -> Any:
    return inspect.signature(function).parameters


def is_spec(value: Any) -> bool:
    return isinstance(value, dict) and "use" in value


def is_built_in(estimator: Any) -> bool:
    return type(estimator).__module__.startswith("foldsift.")


@cache
def class_at(path: str) -> Any:
    """`package.module.Class`, or `package.module:Class`."""
    try:
        # Without the colon, an ImportError inside the module would be reported as a missing attribute.
        kind = resolve_name(path if ":" in path else ":".join(path.rsplit(".", 1)))
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {path!r} ({error}). Check `use`, or install it.") from None
    if not isinstance(kind, type) or not hasattr(kind, "fit"):
        raise InputError(f"{path!r} is not a scikit-learn estimator. Check `use`.")
    return kind


def build(spec: Spec, seed: int) -> Any:
    """`seed` becomes the estimator's `random_state`, unless the config gives one."""
    kind = class_at(spec["use"])
    known = parameters_of(kind)
    given = {key: build(value, seed) if is_spec(value) else value for key, value in spec.items() if key != "use"}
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


def fitted_copy(estimator: Any, X: NDArray, y: NDArray, groups: ArrayLike | None, **extra: Any) -> Any:
    """Groups reach it through `fit`, or else as ready splits in place of a `cv` that is only a count."""
    estimator, extra = clone(estimator), taken_by(type(estimator).fit, extra) if is_built_in(estimator) else {}
    if not _is_wholly_built_in(estimator):
        X = X.copy()  # it may work in place, and other methods share the matrix
    if groups is None or len(np.unique(groups)) == len(y):
        return estimator.fit(X, y, **extra)
    cv: Any = "own" if is_built_in(estimator) else estimator.get_params(deep=False).get("cv", "none")
    if cv is None or isinstance(cv, Integral):
        estimator.set_params(cv=stratified_splits(y, groups, int(cv or 5), 0))
    elif hasattr(cv, "get_n_splits"):
        estimator.set_params(cv=list(cv.split(X, y, groups)))
    return estimator.fit(X, y, **extra, **taken_by(type(estimator).fit, {"groups": groups}))


def taken_by(function: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name in parameters_of(function)}


def exclusively(estimator: Any) -> AbstractContextManager:
    """Hold this while fitting: only foldsift's own estimators are known to be safe side by side."""
    return nullcontext() if _is_wholly_built_in(estimator) else _FOREIGN_CODE


def _is_wholly_built_in(estimator: Any) -> bool:
    parts = (value for value in vars(estimator).values() if hasattr(value, "fit"))
    return is_built_in(estimator) and all(map(_is_wholly_built_in, parts))
