"""A fitted signature as plain data, and back. Loading runs no code that the file names."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError
from foldsift.core.files import write_file
from foldsift.methods.building import class_at
from foldsift.methods.covariates import Covariates, Term, as_seen
from foldsift.methods.preparation import Preparation
from foldsift.methods.registry import LEARNERS
from foldsift.methods.voting import Committee
from foldsift.study.procedure import Fitted, Training
from foldsift.study.stats.calibration import Calibration

FORMAT, N_LANDMARKS = 2, 20
QUANTILES = np.linspace(0.025, 0.975, 20)
STORED_AS = {"offset_": "intercept"}
NOTE = "The AUC describes the procedure that made this model, by nested cross-validation. It is no test of this model."


def _checksum(model: dict[str, Any]) -> str:
    content = {key: value for key, value in model.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _plain(value: Any) -> Any:
    """JSON has no infinity, which is the spread of a constant feature; it is stored as null."""
    array = np.asarray(value)
    return np.where(np.isfinite(array), array, None).tolist()  # type: ignore[call-overload]


def _restored(value: Any, null: float = np.inf) -> Any:
    array = np.array(value)
    if array.dtype == object:
        array = np.nan_to_num(array.astype(float), nan=null, neginf=-np.inf)
    return array if array.ndim else array.item()


def _frozen_member(member: Any) -> dict[str, Any] | None:
    path = f"{type(member).__module__}.{type(member).__name__}"
    if (name := next((name for name, spec in LEARNERS.items() if spec["use"] == path), None)) is None:
        return None
    state = {STORED_AS.get(key, key[:-1]): _plain(value) for key, value in vars(member).items() if key.endswith("_")}
    return {"learner": name, "state": state}


def _thawed_member(frozen: dict[str, Any]) -> Any:
    member, attribute_of = class_at(LEARNERS[frozen["learner"]]["use"])(), {v: k for k, v in STORED_AS.items()}
    vars(member).update({attribute_of.get(key, f"{key}_"): _restored(value) for key, value in frozen["state"].items()})
    return member


def base_id(feature: str) -> str:
    """The ID in the file, before repeats were numbered."""
    return re.sub(r"(?<=.)#\d+#*$", "", feature)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """It filled blanks and did no more. It has no probability, and its learner decides the class."""
    limits = [None] * len(stored["medians"])
    preparation = {
        "fill": stored["medians"],
        "low": limits,
        "high": limits,
        "cofactor": 0,
        "log_offset": None,
        "references": [],
        "levels": [],
    }
    added: dict[str, Any] = {
        "preparation": preparation,
        "references": [],
        "covariates": [],
        "calibration": None,
        "cutoff": None,
        "training": None,
    }
    return {key: value for key, value in stored.items() if key != "medians"} | added | {"format": FORMAT}


@dataclass
class Model:
    """A `model.json`. `stored` is its content. It takes the columns `needed`: the features, then other references."""

    stored: dict[str, Any]

    @classmethod
    def freeze(
        cls, training: Training, fitted: Fitted, calibration: Calibration, cutoff: float, about: dict[str, Any]
    ) -> Self:
        data, committee, whole = training.data, fitted.committee, fitted.preparation
        columns = np.array([*dict.fromkeys([*fitted.used.tolist(), *whole.references.tolist()])], int)
        preparation, values, own = whole.only(columns), data.X[:, columns], slice(len(fitted.used))
        copies, needed = Counter(map(base_id, data.features)), [data.features[column] for column in columns]
        unique = [feature for feature in data.features if copies[base_id(feature)] == 1]
        repeated = {name: copies[name] for name in map(base_id, needed) if copies[name] > 1}
        scaled = np.ma.masked_invalid(preparation.on_one_scale(values[:, own], values[:, preparation.references]))
        model = {
            "format": FORMAT,
            "note": NOTE,
            **about,
            "classes": data.classes,
            "features": needed[own],
            "references": [data.features[column] for column in whole.references],
            "repeated": repeated,
            "landmarks": unique[:: max(len(unique) // N_LANDMARKS, 1)] if repeated else [],
            "transform": {"log": False, "zero_is_missing": False} | data.transform,
            "preparation": {key: _plain(value) for key, value in vars(preparation).items()},
            "covariates": [*map(asdict, fitted.covariates.terms)],
            "subsets": [subset.tolist() for subset in committee.subsets],
            "members": [_frozen_member(member) for member in committee.members],
            "neutral": committee.neutral,
            "positive_is_commoner": committee.positive_is_commoner,
            "calibration": calibration._asdict(),
            "cutoff": float(calibration(cutoff)),
            "training": {  # to tell whether new samples are like these
                "top": float(np.nanquantile(np.abs(preparation.amounts(values)), 0.98)) if scaled.count() else 0.0,
                "blank": np.isnan(values[:, own]).mean(axis=0).tolist(),
                "covariates": {term.name: as_seen(data.covariates[term.name]) for term in fitted.covariates.terms},
                "quantiles": [
                    np.quantile(column.compressed() if column.count() else [0], QUANTILES).tolist()
                    for column in scaled.T
                ],
            },
        }
        return cls(json.loads(json.dumps(model)))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            stored = json.loads(Path(path).read_bytes())
            is_newer, is_intact = stored["format"] > FORMAT, stored["checksum"] == _checksum(stored)
        except OSError as error:
            raise InputError(f"{path}: cannot open it ({error.strerror}). Check the path.") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path}: this is not a foldsift model. Give the model.json of a finished run.") from None
        if is_newer:
            raise InputError(f"{path}: a newer foldsift wrote this model. Upgrade to use it.")
        if not is_intact:
            raise InputError(f"{path}: the model was changed after it was written. Use the original file.")
        del stored["checksum"]
        return cls(_from_format_1(stored) if stored["format"] == 1 else stored)

    def save(self, path: str | Path) -> None:
        content = self.stored | {"checksum": _checksum(self.stored)}
        write_file(path, json.dumps(content, ensure_ascii=False, allow_nan=False) + "\n")

    @property
    def needed(self) -> list[str]:
        return list(dict.fromkeys(self.stored["features"] + self.stored["references"]))

    @cached_property
    def preparation(self) -> Preparation:
        nulls, stored = {"low": -np.inf, "log_offset": np.nan}, self.stored["preparation"]
        values = {key: _restored(value, nulls.get(key, np.inf)) for key, value in stored.items()}
        return Preparation(**values | {"references": values["references"].astype(int)})

    @property
    def covariates(self) -> Covariates:
        return Covariates([Term(**term) for term in self.stored["covariates"]])

    @property
    def calibration(self) -> Calibration | None:
        return Calibration(**self.stored["calibration"]) if self.stored["calibration"] else None

    @cached_property
    def committee(self) -> Committee:
        stored = self.stored
        if None in stored["members"]:
            raise InputError(
                f"{stored['learner']!r} is not one of foldsift's learners, so its fit could not be stored. "
                "Name a built-in learner under `signature` in the config, and run again."
            )
        members, subsets = [*map(_thawed_member, stored["members"])], [*map(np.array, stored["subsets"])]
        return Committee(subsets, members, stored["neutral"], False, stored["positive_is_commoner"])

    def linear(self) -> tuple[NDArray, float] | None:
        """The log-odds as weights of the prepared features and then the covariates, and an intercept, if linear."""
        if len(self.stored["members"]) != 1 or None in self.stored["members"] or self.calibration is None:
            return None
        (member,), (subset,), (slope, intercept) = self.committee.members, self.committee.subsets, self.calibration
        if not hasattr(member, "coef_"):
            return None
        return slope * member.coef_[0][subset.argsort()], float(slope * member.intercept_[0] + intercept)

    def weights(self) -> dict[str, float]:
        """By feature, or none if the model is not linear."""
        linear = self.linear()
        return dict(zip(self.stored["features"], linear[0].tolist(), strict=False)) if linear else {}
