"""A model in words and numbers, to work out in a spreadsheet."""

from collections.abc import Iterable

import numpy as np

from foldsift.core.text import inert
from foldsift.study.model import Model


def _table(*rows: Iterable[object]) -> str:
    return "\n".join(
        "\t".join(f"{cell:.10g}" if isinstance(cell, float) else str(inert(cell)) for cell in row) for row in rows
    )


def formula(model: Model) -> str:
    stored, preparation, (negative, positive) = model.stored, model.preparation, model.stored["classes"]
    title, features = f"The probability of {positive!r}, against {negative!r}", stored["features"]
    if (linear := model.linear()) is None:
        method = f"{stored['selector']} + {stored['learner']}"
        lead = f"{method} is not one weighted sum, so it has no short formula. Use foldsift predict with model.json."
        return (
            "\n\n".join([title, lead, _table(["feature"], *zip(features)), _table(["cutoff", stored["cutoff"]])]) + "\n"
        )

    weights, intercept = linear
    steps = [
        "Take each feature's value x from your file."
        + " A zero counts as blank." * stored["transform"]["zero_is_missing"]
    ]
    constants, tables = [["intercept", intercept], ["cutoff", stored["cutoff"]]], []
    if stored["references"]:
        steps.append(
            "Divide x by the sample's scale, which is GEOMEAN(MAX(x / level, 0.01)) "
            "over the references that are not blank."
        )
        tables.append(
            _table(["reference", "level"], *zip(stored["references"], preparation.levels.tolist(), strict=True))
        )
    if preparation.cofactor:
        steps.append("Replace x by ASINH(x / cofactor).")
        constants.insert(0, ["cofactor", preparation.cofactor])
    elif stored["transform"]["log"]:
        steps.append(f"Replace x by LOG(x{'' if stored['transform']['zero_is_missing'] else ' + 1'}, 2).")
    columns = {"feature": features, "weight": weights[: len(features)].tolist(), "if_blank": preparation.fill.tolist()}
    steps.append("If x is blank, use if_blank.")
    if np.isfinite(preparation.low).any():
        steps.append("Keep x within its limits: MEDIAN(low, x, high).")
        columns |= {"low": preparation.low.tolist(), "high": preparation.high.tolist()}
    tables.append(_table(columns, *zip(*columns.values(), strict=False)))
    if terms := model.covariates.terms:
        steps.append(
            "For a covariate, x is its value, or else 1 if it has that level and 0 if not. If blank, use if_blank."
        )
        rows = zip(terms, weights[len(features) :].tolist(), strict=True)
        tables.append(
            _table(["covariate", "level", "weight", "if_blank"], *([t.name, t.level or "", w, t.fill] for t, w in rows))
        )
    steps.append("The probability is 1 / (1 + EXP(-(intercept + SUMPRODUCT(weight, x)))).")
    steps.append(f"Above the cutoff, the sample is called {positive!r}.")
    numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return "\n\n".join([title, numbered, *tables, _table(["constant", "value"], *constants)]) + "\n"
