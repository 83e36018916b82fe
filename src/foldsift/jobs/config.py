"""The validated config, with its defaults filled in and its paths resolved."""

import copy
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from foldsift.core.errors import InputError, located
from foldsift.core.files import on_disk
from foldsift.core.schema import schema, validated
from foldsift.readers.kinds import PATH_KEYS, files_of
from foldsift.study.design import KEYS, Design

RESERVED = {"tables", "figures", "logs", "report.html", "provenance.json", "config.yaml"}
SAFE_NAME = re.compile(r"[^\s.\\/{}\x00-\x1f]([^\\/{}\x00-\x1f]*[^\s\\/{}\x00-\x1f])?")
FROM_COMMAND_LINE = "command-line.yaml"  # how `foldsift run` hands its options to Snakemake
OF_ONE_RUN = ("output", "overwrite", "save_config")
NAMING_KEYS = (
    "label",
    "positive",
    "classes",
    "group",
    "id",
    "include",
    "exclude",
    "long",
    "missing",
    "batch",
    "covariates",
)
REMOTE_KEYS = ("geo", "openml", "url")


@dataclass(frozen=True)
class Config:
    """`resolved` is the config as it runs. Its paths are absolute, except `output`.

    `files` are those it came from. `relative` are the data files that were given by a relative path.
    """

    resolved: dict[str, Any]
    design: Design
    files: list[Path]
    relative: set[str]
    published: dict[str, str]

    def __getitem__(self, key: str) -> Any:
        return self.resolved[key]

    @property
    def origins(self) -> list[str]:
        return [*map(origin_of, self["datasets"].values()), *(str(file.resolve()) for file in self.files)]

    @property
    def data_files(self) -> list[Path]:
        entries = [entry for source in self["datasets"].values() for entry in with_validation(source)]
        return [path for entry in entries for path in files_of(entry).values()]

    @property
    def of_results(self) -> dict[str, Any]:
        """Without the settings that cannot change a result."""
        return {key: value for key, value in self.resolved.items() if key not in (*OF_ONE_RUN, "batch")}

    def of_batch(self, dataset: str, root: Path) -> dict[str, Any]:
        return self.of_results | {"datasets": {dataset: self["datasets"][dataset]}, "output": os.path.abspath(root)}  # noqa: PTH100

    def as_saved(self, folder: Path) -> str:
        """The text of a config file in the output folder that repeats this run, wherever that folder is copied."""
        settings = {key: copy.deepcopy(value) for key, value in self.resolved.items() if key not in OF_ONE_RUN}
        for source in (entry for given in settings["datasets"].values() for entry in with_validation(given)):
            source |= {
                key: os.path.relpath(path, folder.resolve()) for key, path in files_of(source).items() if key in source
            }
        return (
            "# Written by foldsift run. To repeat or edit the run: foldsift run --configfile THIS_FILE\n"
            + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
            + "output: null  # the folder of this file\n"
        )


def origin_of(source: dict[str, Any]) -> str:
    return next(str(source[key]) for key in ("path", *REMOTE_KEYS) if key in source)


def as_inputs(source: dict[str, Any], config: Config) -> list[str]:
    """A dataset's files, spelt as a rule that makes them would spell them.

    Snakemake would take braces or <word> in a path for its own. Such a file is followed by its checksum alone.
    """
    paths = [os.path.relpath(path) if str(path) in config.relative else str(path) for path in files_of(source).values()]
    return [path for path in paths if not re.search("[{}<>]", path)]


def load_config(given: Mapping[str, Any], paths: Sequence[str | Path] = ()) -> Config:
    """Check a config. `paths` are the files it was merged from; a path is relative to the one that gives it."""
    files = [Path(path) for path in paths if Path(path).name != FROM_COMMAND_LINE]
    with located(f"Config {files[-1]}" if files else "Config"):
        settings = validated(_with_names_as_typed(given, files), schema())
        design = Design.from_settings({key: settings[key] for key in KEYS})
        for where, names in (("selectors", design.selectors), ("learners", design.learners)):
            _check_names(list(names), where, set())
        settings["datasets"], relative = _datasets(settings["datasets"], files)
        # Snakemake warns of every path that begins with ./
        settings["output"] = str(Path.cwd()) if (output := _output(settings["output"], files)) == "." else output
    published = {
        name: source.pop("published") for name, source in settings["datasets"].items() if "published" in source
    }
    return Config(settings, design, files, relative, published)


def _with_names_as_typed(given: Mapping[str, Any], files: list[Path]) -> dict[str, Any]:
    """YAML reads the metabolite NO and the class yes as truth values. In a dataset's names they are text."""
    settings = copy.deepcopy(dict(given))
    for file in files if isinstance(settings.get("datasets"), dict) else ():
        read, typed = (
            (yaml.load(file.read_bytes(), loader) or {}).get("datasets", {})
            for loader in (yaml.SafeLoader, yaml.BaseLoader)
        )
        for name, as_typed in zip(read, typed.values(), strict=True) if isinstance(read, dict) else ():
            source = settings["datasets"].get(name)
            for key in NAMING_KEYS if isinstance(source, dict) and isinstance(as_typed, dict) else ():
                if key in source and source[key] == read[name].get(key):
                    source[key] = as_typed[key]
    return settings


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


def _datasets(given: dict[Any, dict[str, Any]], files: list[Path]) -> tuple[dict[str, dict[str, Any]], set[str]]:
    _check_names([str(name) for name in given], "datasets", RESERVED)
    by_file = [(file, (yaml.safe_load(file.read_bytes()) or {}).get("datasets") or {}) for file in files]
    resolved, relative = {}, set[str]()
    for name, entry in given.items():
        written = [(file.parent, found.get(name) or {}) for file, found in by_file]
        source = resolved[str(name)] = _source(entry, f"datasets.{name}", written, relative)
        if "validation" in source:
            written = [(home, found.get("validation") or {}) for home, found in written]
            source["validation"] = _source(source["validation"], f"datasets.{name}.validation", written, relative)
    return resolved, relative


def _source(entry: dict[str, Any], place: str, written: list[tuple[Path, dict]], relative: set[str]) -> dict[str, Any]:
    """`written` has this entry as each config file gives it, with that file's folder."""
    source = dict(entry)  # YAML anchors can share one mapping
    if sum(key in source for key in ("path", *REMOTE_KEYS)) != 1:
        raise InputError(f"{place}: give exactly one of path, geo, openml and url.")
    if "path" in source and "sha256" in source:
        raise InputError(f"{place}: sha256 checks a download. Remove it, or give a url instead of path.")
    for key in {*PATH_KEYS, "names"} & set(source):
        homes, path = [home for home, found in written if found.get(key) == source[key]], Path(source[key]).expanduser()
        whole = os.path.normpath((homes or [Path()])[-1].resolve() / path)
        if key in PATH_KEYS or Path(whole).is_file():  # `names` may also be a column
            source[key] = whole
            relative |= set() if path.is_absolute() else {whole}
    for key in {*NAMING_KEYS, "worksheet"} & set(source):
        source[key] = [*map(str, source[key])] if isinstance(source[key], list) else str(source[key])
    return source


def with_validation(source: dict[str, Any]) -> list[dict[str, Any]]:
    """A dataset's entry, and that of its validation cohort if it has one."""
    return [source, *([source["validation"]] if "validation" in source else [])]
