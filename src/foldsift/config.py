"""The validated config, with its defaults filled in."""

import copy
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from foldsift import bundle, registry
from foldsift.errors import InputError, nearest
from foldsift.records import on_disk
from foldsift.registry import Spec

RESERVED = {"tables", "figures", "logs", "report.html", "provenance.json", "config.yaml"}
SAFE_NAME = re.compile(r"[^\s.\\/{}\x00-\x1f]([^\\/{}\x00-\x1f]*[^\s\\/{}\x00-\x1f])?")
FROM_COMMAND_LINE = "command-line.yaml"  # how `foldsift run` hands its options to Snakemake
OF_ONE_RUN = ("output", "overwrite", "save_config")
PATH_KEYS, REMOTE_KEYS = ("path", "samples"), ("geo", "openml", "url")


@dataclass(frozen=True)
class Config:
    """`resolved` is the config as it runs. Its paths are absolute, except `output`."""

    resolved: dict[str, Any]
    selectors: dict[str, Spec]
    learners: dict[str, Spec]
    files: list[Path]

    @property
    def origins(self) -> list[str]:
        return [*map(origin_of, self["datasets"].values()), *(str(file.resolve()) for file in self.files)]

    @property
    def data_files(self) -> list[Path]:
        return [Path(source[key]) for source in self["datasets"].values() for key in PATH_KEYS if key in source]

    def as_saved(self, folder: Path) -> str:
        """The text of a config file in the output folder that repeats this run, wherever that folder is copied."""
        settings = {key: copy.deepcopy(value) for key, value in self.resolved.items() if key not in OF_ONE_RUN}
        for source in settings["datasets"].values():
            source |= {key: os.path.relpath(source[key], folder.resolve()) for key in PATH_KEYS if key in source}
        return (
            "# Written by foldsift run. To repeat or edit the run: foldsift run --configfile THIS_FILE\n"
            + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
            + "output: null  # the folder of this file\n"
        )

    def __getitem__(self, key: str) -> Any:
        return self.resolved[key]

    @property
    def folds(self) -> dict[str, tuple[int, int]]:
        """Each fold's name, with its repeat and its number in the repeat, counted from 1."""
        repeats, folds = (range(1, self["outer"][key] + 1) for key in ("repeats", "folds"))
        return {f"r{repeat}f{fold}": (repeat, fold) for repeat in repeats for fold in folds}

    def selectors_using(self, *paths: str) -> list[str]:
        return [name for name, spec in self.selectors.items() if spec["use"] in paths]

    @property
    def selecting(self) -> list[str]:
        return [name for name in self.selectors if name not in self.selectors_using(registry.NO_SELECTION)]

    @property
    def signature_candidates(self) -> dict[str, Any]:
        """Those named, or else the selectors that select and the learners that a model file can hold."""
        wanted, built_in = self["signature"], [spec["use"] for spec in registry.LEARNERS.values()]
        storable = [name for name, spec in self.learners.items() if spec["use"] in built_in]
        return {
            "selectors": [wanted["selector"]] if "selector" in wanted else self.selecting or list(self.selectors),
            "learners": [wanted["learner"]] if "learner" in wanted else storable or list(self.learners),
            "max_features": wanted["max_features"],
        }

    @property
    def plain_svm(self) -> tuple[str, str] | None:
        """The names of the pair that is an SVM on all features, if the study has it."""
        selectors = self.selectors_using(registry.NO_SELECTION)
        learners = [name for name, spec in self.learners.items() if spec["use"] == registry.LEARNERS["svm"]["use"]]
        return (selectors[0], learners[0]) if selectors and learners else None


def origin_of(source: dict[str, Any]) -> str:
    return next(str(source[key]) for key in ("path", *REMOTE_KEYS) if key in source)


@cache
def schema() -> dict[str, Any]:
    return yaml.safe_load((bundle.ROOT / "workflow/schemas/config.schema.yaml").read_bytes())


def load_config(given: Mapping[str, Any], files: Sequence[str | Path] = ()) -> Config:
    """Check a config. `files` are those it was merged from; a path is relative to the one that gives it."""
    files = [Path(file) for file in files if Path(file).name != FROM_COMMAND_LINE]
    try:
        settings = copy.deepcopy(dict(given))
        for section in (settings.get(name) for name in ("outer", "inner", "batch")):
            if isinstance(section, dict):  # Snakemake's --config gives nested numbers as text
                section |= {key: int(text) for key, text in section.items() if str(text).isdecimal()}
        _validate(settings)
        _fill_defaults(settings, schema())
        settings["datasets"] = _datasets(settings["datasets"], [Path(file) for file in files])
        settings["output"] = _output(settings["output"], [Path(file) for file in files])
        selectors = _methods(settings["selectors"], "selectors", registry.SELECTORS)
        for spec in selectors.values():
            if spec["use"] in registry.CROSS_VALIDATING:
                spec.setdefault("cv", settings["inner"]["folds"])
        learners = _methods(settings["learners"], "learners", registry.LEARNERS)
        for key, known in (("selector", selectors), ("learner", learners)):
            if (name := settings["signature"].get(key)) is not None and name not in known:
                raise InputError(f"signature.{key} is {name!r}, but the study's {key}s are {', '.join(known)}.")
        return Config(settings, selectors, learners, [Path(file) for file in files])
    except InputError as error:
        raise InputError(f"Config{f' {files[-1]}' if files else ''}: {error}") from None


def nearby(path: Path) -> str:
    """The path as people would type it: relative if it is below the working directory."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 - links stay as they are
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)


def _output(output: str | None, files: list[Path]) -> str:
    if output is None:
        return nearby(files[-1].parent if files else Path("results"))
    for file in files:
        # Saved configs once named their folder in full, so that of a copy still names the original.
        is_saved = file.read_bytes().startswith(b"# Written by foldsift run (")
        if is_saved and yaml.safe_load(file.read_bytes()).get("output") == output:
            is_original = (Path(output) / file.name).exists() or not Path(output).exists()
            output = nearby(file.parent) if is_original and (file.parent / ".state").is_dir() else output
    return os.path.normpath(Path(output).expanduser())


def _validate(settings: dict[str, Any]) -> None:
    errors = list(jsonschema.Draft202012Validator(schema()).iter_errors(settings))
    if not errors:
        return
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


def _fill_defaults(settings: dict[str, Any], rules: dict[str, Any]) -> None:
    for key, rule in rules.get("properties", {}).items():
        if "default" in rule:
            settings.setdefault(key, copy.deepcopy(rule["default"]))
        if isinstance(settings.get(key), dict):
            _fill_defaults(settings[key], rule)
        elif rule.get("type") == "integer" and key in settings:
            settings[key] = int(settings[key])


def _check_names(names: list[str], where: str, reserved: set[str]) -> None:
    folded = [on_disk(name).casefold() for name in names]
    for name in names:
        if not SAFE_NAME.fullmatch(name) or len(name.encode()) > 100 or name.casefold() in reserved:
            raise InputError(
                f"{where}: {name!r} cannot name a folder of results. Choose a name of up to 100 characters "
                "without / \\ { } or a leading dot"
                + (f", other than {', '.join(sorted(reserved))}." if reserved else ".")
            )
        if folded.count(on_disk(name).casefold()) > 1:
            raise InputError(f"{where}: {name!r} is there twice. Give each entry a name of its own.")


def _datasets(given: dict[Any, dict[str, Any]], files: list[Path]) -> dict[str, dict[str, Any]]:
    _check_names([str(name) for name in given], "datasets", RESERVED)
    by_file = [(file, (yaml.safe_load(file.read_bytes()) or {}).get("datasets") or {}) for file in files]
    given = {name: dict(source) for name, source in given.items()}  # YAML anchors can share one mapping
    for name, source in given.items():
        if sum(key in source for key in ("path", *REMOTE_KEYS)) != 1:
            raise InputError(f"datasets.{name}: give exactly one of path, geo, openml and url.")
        if "path" in source and "sha256" in source:
            raise InputError(f"datasets.{name}: sha256 checks a download. Remove it, or give a url instead of path.")
        for key in set(PATH_KEYS) & set(source):
            homes = [file.parent for file, found in by_file if (found.get(name) or {}).get(key) == source[key]]
            source[key] = str(((homes or [Path()])[-1] / Path(source[key]).expanduser()).resolve())
        for key in {"label", "positive", "group", "id", "worksheet"} & set(source):
            source[key] = str(source[key])
        for key in {"classes", "exclude"} & set(source):
            source[key] = [str(item) for item in source[key]]
    return {str(name): source for name, source in given.items()}


def _methods(entries: list[Any], where: str, known: dict[str, Spec]) -> dict[str, Spec]:
    entries = [{"use": entry} if isinstance(entry, str) else dict(entry) for entry in entries]
    for entry in entries:
        entry.setdefault("use", entry.get("name"))
    names = [entry.pop("name", entry["use"].rpartition(".")[2]) for entry in entries]
    _check_names(names, where, set())
    return {name: _spec(entry, where, known) for name, entry in zip(names, entries, strict=True)}


def _spec(entry: dict[str, Any], where: str, known: dict[str, Spec]) -> Spec:
    use = str(entry["use"])
    if use not in known and "." not in use:
        raise InputError(
            f"{where}: unknown name {use!r}. Did you mean {nearest(use, known)!r}? The names are "
            f"{', '.join(known)}; any other needs its import path."
        )
    spec = dict(known.get(use, {"use": use}))
    for key, value in entry.items():
        if key == "estimator" and isinstance(value, str):
            value = {"use": value}
        if isinstance(value, dict) and "use" in value:
            spec[key] = _spec(value, where, registry.LEARNERS)
        elif isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE][-+]?\d+", value):
            spec[key] = float(value)  # YAML 1.1 takes 1e5 for text
        elif key != "use":
            spec[key] = value
    if use == registry.NO_SELECTION and len(spec) > 1:
        raise InputError(f"{where}: 'all' takes no parameters. Remove them.")
    return spec
