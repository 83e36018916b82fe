"""A fitted signature as plain data, and back. Loading runs no code that the file names."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError
from foldsift.core.files import write_file
from foldsift.methods.building import class_at
from foldsift.methods.preparation import medians
from foldsift.methods.registry import LEARNERS
from foldsift.methods.voting import Committee, Predictions
from foldsift.study.procedure import Fitted

FORMAT, N_LANDMARKS = 1, 20
STORED_AS = {"offset_": "intercept"}
NOTE = "The AUC describes the procedure that made this model, by nested cross-validation. It is no test of this model."


def _checksum(model: dict[str, Any]) -> str:
    content = {key: value for key, value in model.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _plain(value: Any) -> Any:
    """JSON has no infinity, which is the spread of a constant feature; it is stored as null."""
    array = np.asarray(value)
    return np.where(np.isinf(array), None, array).tolist()  # type: ignore[call-overload]


def _restored(value: Any) -> Any:
    array = np.array(value)
    if array.dtype == object:
        array = np.nan_to_num(array.astype(float), nan=np.inf)
    return array if array.ndim else value


def _frozen_member(member: Any) -> dict[str, Any] | None:
    path = f"{type(member).__module__}.{type(member).__name__}"
    name = next((name for name, spec in LEARNERS.items() if spec["use"] == path), None)
    state = {STORED_AS.get(key, key[:-1]): value for key, value in vars(member).items() if key.endswith("_")}
    return {"learner": name, "state": {key: _plain(value) for key, value in state.items()}} if name else None


def _thawed_member(frozen: dict[str, Any]) -> Any:
    member, attribute_of = class_at(LEARNERS[frozen["learner"]]["use"])(), {v: k for k, v in STORED_AS.items()}
    vars(member).update({attribute_of.get(key, f"{key}_"): _restored(value) for key, value in frozen["state"].items()})
    return member


def base_id(feature: str) -> str:
    """The ID in the file, before repeats were numbered."""
    return re.sub(r"(?<=.)#\d+#*$", "", feature)


@dataclass
class Model:
    """A `model.json`. `stored` is its content."""

    stored: dict[str, Any]

    @classmethod
    def freeze(cls, fitted: Fitted, data: Dataset, about: dict[str, Any]) -> Self:
        committee, features = fitted.committee, [data.features[column] for column in fitted.used]
        copies = Counter(map(base_id, data.features))
        unique = [feature for feature in data.features if copies[base_id(feature)] == 1]
        repeated = {name: copies[name] for name in map(base_id, features) if copies[name] > 1}
        model = {
            "format": FORMAT,
            "note": NOTE,
            **about,
            "classes": data.classes,
            "features": features,
            "repeated": repeated,
            "landmarks": unique[:: max(len(unique) // N_LANDMARKS, 1)] if repeated else [],
            "transform": data.transform,
            "medians": medians(fitted.training_values).tolist(),
            "subsets": [subset.tolist() for subset in committee.subsets],
            "members": [_frozen_member(member) for member in committee.members],
            "neutral": committee.neutral,
            "positive_is_commoner": committee.positive_is_commoner,
        }
        return cls(json.loads(json.dumps(model | {"checksum": _checksum(model)})))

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
        return cls(stored)

    def save(self, path: str | Path) -> None:
        write_file(path, json.dumps(self.stored, ensure_ascii=False, allow_nan=False) + "\n")

    def predict(self, X: NDArray) -> Predictions:
        """`X` holds the model's features in order, already transformed."""
        stored = self.stored
        if None in stored["members"]:
            raise InputError(
                f"{stored['learner']!r} is not one of foldsift's learners, so its fit could not be stored. "
                "Name a built-in learner under `signature` in the config, and run again."
            )
        members, subsets = [*map(_thawed_member, stored["members"])], [*map(np.array, stored["subsets"])]
        committee = Committee(subsets, members, stored["neutral"], False, stored["positive_is_commoner"])
        return Fitted(np.arange(len(stored["features"])), np.array([stored["medians"]]), committee).predict(X)
