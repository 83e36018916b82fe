"""What a study compares, and on which folds: the config's keys that do not concern files."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Self

from foldsift.core.errors import InputError, nearest
from foldsift.core.schema import schema, validated
from foldsift.methods import registry
from foldsift.methods.building import build, class_at, is_built_in, is_spec, parameters_of
from foldsift.methods.estimator import TwoClassEstimator
from foldsift.methods.registry import NO_SELECTION, Spec

KEYS = ("selectors", "learners", "difficulty", "outer", "inner", "permutations", "signature", "seed")
Pair = tuple[str, str]  # a selector and a learner, by name


@dataclass(frozen=True)
class Design:
    """`settings` are the config's, with their defaults. `selectors` and `learners` map names to what they stand for."""

    settings: dict[str, Any]
    selectors: dict[str, Spec]
    learners: dict[str, Spec]

    @classmethod
    def from_settings(cls, given: Mapping[str, Any]) -> Self:
        rules = {"additionalProperties": False, "properties": {key: schema()["properties"][key] for key in KEYS}}
        settings = validated(given, rules)
        selectors = _methods(_with_panels(settings), "selectors", registry.SELECTORS, "get_support")
        for spec in selectors.values():
            if spec["use"].startswith("foldsift.") and "cv" in parameters_of(class_at(spec["use"])):
                spec.setdefault("cv", settings["inner"]["folds"])
        learners = _methods(settings["learners"], "learners", registry.LEARNERS, "predict")
        if settings["signature"].get("size", 0) > settings["signature"]["max_features"]:
            raise InputError("signature.size is above signature.max_features. Raise that too.")
        for key, known in (("selector", [*selectors, *["panel"] * ("panel-1" in selectors)]), ("learner", learners)):
            if (name := settings["signature"].get(key)) is not None and name not in known:
                raise InputError(f"signature.{key} is {name!r}, but the study's {key}s are {', '.join(known)}.")
        return cls(settings, selectors, learners)

    @property
    def seed(self) -> int:
        return self.settings["seed"]

    @property
    def permutations(self) -> int:
        return self.settings["permutations"]

    @property
    def n_folds(self) -> int:
        return self.settings["outer"]["folds"]

    @cached_property
    def folds(self) -> dict[str, tuple[int, int]]:
        """Each fold's name, with its repeat and its number in the repeat, counted from 1."""
        places = product(range(1, self.settings["outer"]["repeats"] + 1), range(1, self.n_folds + 1))
        return {f"r{repeat}f{fold}": (repeat, fold) for repeat, fold in places}

    @property
    def pairs(self) -> list[Pair]:
        return list(product(self.selectors, self.learners))

    @property
    def raters(self) -> dict[str, Spec]:
        """The learners that rate a dataset's difficulty."""
        return {name: registry.LEARNERS[name] for name in registry.DIFFICULTY_LEARNERS if self.settings["difficulty"]}

    @property
    def selecting(self) -> list[str]:
        return [name for name, spec in self.selectors.items() if spec["use"] != NO_SELECTION]

    @cached_property
    def search_of(self) -> dict[str, str]:
        """For each selector that only combines the results of a search, the name of that search."""
        return {selector: _search_name(search) for selector, search in self._shared_searches.items()}

    @cached_property
    def searches(self) -> dict[str, Spec]:
        return {self.search_of[selector]: search for selector, search in self._shared_searches.items()}

    @cached_property
    def _shared_searches(self) -> dict[str, Spec]:
        kinds = {name: class_at(self.selectors[name]["use"]) for name in self.selecting}
        found = {name: kind.shared_search(self.selectors[name]) for name, kind in kinds.items() if _is_ours(kind)}
        return {name: search for name, search in found.items() if search}

    def selectors_that_are(self, role: str) -> list[str]:
        return [name for name in self.selecting if _role(self.selectors[name]) == role]

    @property
    def plain_svm(self) -> Pair | None:
        """The pair that is an SVM on all features, if the study has it."""
        pairs = (pair for pair in self.pairs if pair[0] not in self.selecting)
        return next((pair for pair in pairs if _role(self.learners[pair[1]]) == "svm"), None)

    @property
    def max_features(self) -> int:
        return self.settings["signature"]["max_features"]

    @cached_property
    def panels(self) -> dict[str, int]:
        """The selectors that are panels, with their sizes, from the smallest up."""
        sizes = {name: build(self.selectors[name], 0).size for name in self.selectors_that_are("panel")}
        return dict(sorted(sizes.items(), key=lambda item: item[1]))

    @cached_property
    def panel_learner(self) -> str:
        """Named beforehand, and not picked by its results: the one in `signature`, `lda`, or the first linear one."""

        def merit(name: str) -> tuple[bool, ...]:
            kind = class_at(self.learners[name]["use"])
            return (
                _role(self.learners[name]) == "discriminant",
                _is_ours(kind) and hasattr(kind, "coef_"),
                _is_ours(kind),
            )

        return self.settings["signature"].get("learner") or max(self.learners, key=merit)

    @property
    def signature_panels(self) -> list[str]:
        """The panels that may be the signature. There are none if another selector is named for it."""
        wanted = self.settings["signature"]
        if wanted.get("selector", "panel") != "panel":
            return [wanted["selector"]] if wanted["selector"] in self.panels else []
        allowed = [
            name for name, size in self.panels.items() if size == wanted.get("size", size) and size <= self.max_features
        ]
        return allowed or list(self.panels)[:1]

    @property
    def signature_candidates(self) -> list[Pair]:
        """Those named, or else the selectors that select and the learners that a model file can hold."""
        wanted = self.settings["signature"]
        storable = [name for name, spec in self.learners.items() if is_built_in(build(spec, 0))]
        selectors = [wanted["selector"]] if "selector" in wanted else self.selecting or list(self.selectors)
        learners = [wanted["learner"]] if "learner" in wanted else storable or list(self.learners)
        return list(product(selectors, learners))


def _is_ours(kind: type) -> bool:
    """A subclass from elsewhere may work differently."""
    return issubclass(kind, TwoClassEstimator) and kind.__module__.startswith("foldsift.")


def _role(spec: Spec) -> str | None:
    kind = class_at(spec["use"])
    return kind.role if _is_ours(kind) else None


def _search_name(search: Spec) -> str:
    if len(search) == 1:
        return class_at(search["use"]).search_name
    return hashlib.sha256(json.dumps(search, sort_keys=True).encode()).hexdigest()[:8]


def _with_panels(settings: dict[str, Any]) -> list[Any]:
    """`panel` stands for its nine sizes, and `panel-7` for one. The size asked for under `signature` is added."""
    entries = []
    for entry in settings["selectors"]:
        entries += [f"panel-{size}" for size in registry.PANEL_SIZES] if entry == "panel" else [entry]
    if (size := settings["signature"].get("size")) and f"panel-{size}" not in entries:
        entries.append(f"panel-{size}")
    return [
        {"name": entry, "use": "panel", "size": int(entry[6:])} if re.fullmatch(r"panel-\d+", str(entry)) else entry
        for entry in entries
    ]


def _methods(entries: list[Any], where: str, known: dict[str, Spec], needed: str) -> dict[str, Spec]:
    methods = {}
    for entry in ({"use": entry} if isinstance(entry, str) else dict(entry) for entry in entries):
        use = entry["use"] = entry.get("use") or entry["name"]
        if (name := entry.pop("name", use.rpartition(".")[2])) in methods:
            raise InputError(f"{where}: {name!r} is there twice. Give each entry a name of its own.")
        try:
            spec = methods[name] = _spec(entry, known)
            if spec["use"] != NO_SELECTION and not hasattr(build(spec, 0), needed):
                raise InputError(f"it has no `{needed}` method, so it does not belong under {where}.")
        except InputError as error:
            raise InputError(f"{where}: {name!r}: {error}") from None
    return methods


def _spec(entry: dict[str, Any], known: dict[str, Spec]) -> Spec:
    use = str(entry["use"])
    if use not in known and not {".", ":"} & set(use):
        raise InputError(
            f"unknown name. Did you mean {nearest(use, known)!r}? The names are "
            f"{', '.join(known)}; any other needs its import path."
        )
    spec = dict(known.get(use, {"use": use}))
    for key, value in entry.items():
        if key == "estimator" and isinstance(value, str):
            value = {"use": value}
        if is_spec(value):
            spec[key] = _spec(value, registry.LEARNERS)
        elif isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE][-+]?\d+", value):
            spec[key] = float(value)  # YAML 1.1 takes 1e5 for text
        elif key != "use":
            spec[key] = value
    if use == NO_SELECTION and len(spec) > 1:
        raise InputError("it takes no parameters. Remove them.")
    return spec
