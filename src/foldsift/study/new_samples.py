"""Whether new samples are like those that a model was trained on, and aligning them if they are not."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from foldsift.core.errors import InputError, listing
from foldsift.methods.covariates import is_unfamiliar
from foldsift.methods.preparation import LEAST_RATIO
from foldsift.study.model import QUANTILES, Model

LARGEST_LOG, FAR, FEWEST_TO_RECENTRE, MANY = 35, 3, 10, 0.3


def _log_mismatch(model: Model, X: NDArray) -> str:
    amounts = np.abs(model.preparation.amounts(X))
    then, now = model.stored["training"]["top"], np.nanquantile(amounts, 0.98) if np.isfinite(amounts).any() else np.nan
    figures = f"its values reach about {now:.3g}, and the training values {then:.3g}"
    if now < LARGEST_LOG and then > max(100, 10 * now):
        return f"{figures}. It seems to hold logs, but the model takes raw values"
    if then < LARGEST_LOG and now > max(100, 10 * then):
        return f"{figures}. It seems to hold raw values, but the model takes logs"
    return ""


def on_training_scale(model: Model, X: NDArray) -> NDArray:
    """The model's features, scaled and logged, with their blanks."""
    return model.preparation.on_one_scale(X[:, : len(model.stored["features"])], X[:, model.preparation.references])


def other_scale(model: Model, X: NDArray) -> str:
    """How the values are plainly on another scale, or nothing."""
    if not model.stored["training"] or not model.stored["features"]:
        return ""
    if mismatch := _log_mismatch(model, X):
        return mismatch
    quantiles, values = (
        np.array(model.stored["training"]["quantiles"]),
        np.ma.masked_invalid(on_training_scale(model, X)),
    )
    spread = np.ma.masked_equal(np.ptp(quantiles, axis=1) / 4, 0)
    shifts = ((np.ma.median(values, axis=0) - np.median(quantiles, axis=1)) / spread).compressed()
    # A few samples may be extreme by themselves.
    if len(shifts) and (size := np.median(np.abs(shifts))) > FAR + 3 / len(X):
        side = (
            "above"
            if shifts.min() > 0
            else "below"
            if shifts.max() < 0
            else "mostly above"
            if np.median(shifts) > 0
            else "mostly below"
        )
        return f"the model's features lie {side} their training values, by about {size:.0f} SDs"
    return ""


def recentred(model: Model, X: NDArray) -> NDArray:
    """Each feature's values get the training values of the same rank. No label takes part."""
    if not model.stored["training"]:
        raise InputError("this model is from an earlier release, and cannot recentre. Run its study again.")
    if len(X) < FEWEST_TO_RECENTRE:
        raise InputError(
            f"recentring needs a whole cohort of at least {FEWEST_TO_RECENTRE} samples, with both classes."
        )
    values = X[:, : len(model.stored["features"])] if _log_mismatch(model, X) else on_training_scale(model, X)
    shares = (rankdata(values, axis=0, nan_policy="omit") - 0.5) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
    aligned = [
        np.interp(share, QUANTILES, found)
        for share, found in zip(shares.T, model.stored["training"]["quantiles"], strict=True)
    ]
    return np.array(aligned).reshape(-1, len(X)).T


def lacks_the_panel(model: Model, X: NDArray) -> NDArray:
    """Whether each sample is blank in most of the features. Those often absent in training say something by it."""
    is_blank = np.isnan(X[:, : len(model.stored["features"])])
    if not model.stored["training"] or not is_blank.size:
        return np.zeros(len(X), bool)
    usual = is_blank @ model.stored["training"]["blank"] / np.maximum(is_blank.sum(axis=1), 1)
    return (is_blank.mean(axis=1) > 0.5) & (usual < 0.25)


def lacks_a_scale(model: Model, X: NDArray, is_comparable: bool) -> NDArray:
    """Whether no reference of a sample is measured; on the training scale, near its usual level."""
    preparation = model.preparation
    ratios = preparation.amounts(X[:, preparation.references]) / preparation.levels
    return ~(ratios > LEAST_RATIO * is_comparable).any(axis=1) & (len(preparation.references) > 0)


def require_references(model: Model, X: NDArray) -> None:
    """None was ever zero in training, so a column of zeros was not measured, and would distort every scale."""
    is_zero = model.preparation.amounts(X[:, model.preparation.references]) == 0
    if len(X) > 2 and (absent := [*compress(model.stored["references"], is_zero.mean(axis=0) > 0.5)]):
        raise InputError(f"the reference {listing(absent)} is zero in most samples. If not measured, leave it blank.")


def unfamiliar_covariates(model: Model, columns: dict[str, list[str]]) -> dict[str, NDArray]:
    """Which samples have a value that the model cannot judge, by the reason. It stops if many do."""
    found = {}
    for name, cells in columns.items():
        seen = model.stored["training"]["covariates"][name]
        known = listing(seen["levels"]) if "levels" in seen else "{:g} to {:g}".format(*seen["range"])
        is_odd = np.array([is_unfamiliar(cell, seen) for cell in cells])
        if is_odd.mean() >= MANY:
            raise InputError(
                f"the covariate {name!r} is {listing(dict.fromkeys(compress(cells, is_odd)), 3)}, "
                f"but {known} in training. Use the same words or units."
            )
        found[f"have a value of {name!r} unlike the training values ({known})"] = is_odd
    return found
