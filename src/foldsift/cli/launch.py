"""Preparing a config, and starting Snakemake on it."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from foldsift import bundle
from foldsift.cache import is_writable, private_folder
from foldsift.config import PATH_KEYS, RESERVED, load_config
from foldsift.errors import InputError
from foldsift.readers.formats import uncompressed
from foldsift.records import Store
from foldsift.running.folder import claim

# What `foldsift run DATA` compares.
COMPARISON = {
    "selectors": [
        "greedy-knn",
        "greedy-logistic",
        "greedy-bayes",
        "ttest",
        "lasso",
        "consensus",
        "join",
        "ensemble",
        "all",
    ],
    "learners": ["knn", "logistic", "bayes", "ridge", "svm"],
}


def _stamped(body: str) -> str:
    """The stamp shows later whether the user has edited the file."""
    stamp = hashlib.sha256(body.encode()).hexdigest()[:8]
    return (
        f"# Written by foldsift run ({stamp}). To repeat or edit the run: foldsift run --configfile THIS_FILE\n{body}"
    )


def _name_of(source: dict[str, Any]) -> str:
    origin = next(iter(source.values()))
    stem = f"openml-{origin}" if "openml" in source else uncompressed(Path(origin)).stem
    name = re.sub(r"[^\w.-]+", "_", stem).strip("._-")[:24]
    return name if name and name.casefold() not in RESERVED else "data"


def write_config(source: dict[str, Any], out: Path, settings: dict[str, Any]) -> Path:
    settings = load_config(
        {"datasets": {_name_of(source): source}, "output": str(out)} | COMPARISON | settings
    ).resolved
    settings["output"] = str(out.resolve())
    for dataset in settings["datasets"].values():
        dataset |= {key: os.path.relpath(dataset[key], out.resolve()) for key in PATH_KEYS if key in dataset}
    path = out / "config.yaml"
    try:
        if path.exists() and (old := path.read_text("utf-8", "replace")) != _stamped(old.partition("\n")[2]):
            raise InputError(
                f"{path} has been edited, and is not overwritten. Run it with --configfile, or choose another --out."
            )
        body = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
        with claim(Store(out)):  # a run under way may still read its config
            Store(out).write_text(path.name, _stamped(body))
    except OSError as error:
        raise InputError(f"Cannot write to {out} ({error.strerror}). Make room, or choose another --out.") from None
    return path


def _check_readable(configfile: Path) -> None:
    """Snakemake would refuse it too, but without saying where the fault is."""
    try:
        if not isinstance(yaml.safe_load(configfile.read_bytes()), dict):
            raise InputError(f"Config {configfile}: it must list at least one dataset under `datasets:`.")
    except OSError as error:
        raise InputError(f"Config {configfile}: cannot open it ({error.strerror}). Check the path.") from None
    except yaml.YAMLError as error:
        raise InputError(f"Config {configfile}: it is not valid YAML. {error}") from None


def launch(configfile: str | None, out: str | None, cores: str | None, rest: list[str]) -> None:
    rest = [
        str(bundle.ROOT / "profiles/slurm")
        if (flag, word) == ("--profile", "slurm") and not Path(word).exists()
        else word
        for flag, word in zip(["", *rest], rest, strict=False)
    ]
    arguments = [*rest, "--snakefile", str(bundle.ROOT / "Snakefile"), "--cores", cores or "all"]
    arguments += ["--workflow-profile", str(bundle.ROOT / "profiles/default")]
    if configfile:
        _check_readable(Path(configfile))
        arguments += ["--configfile", configfile]
    if out:
        # Snakemake keeps only the last --config, so this joins the user's.
        place = next((i + 1 for i, word in enumerate(arguments) if word in ("--config", "-C")), None)
        setting = f"output={os.path.abspath(out)}"  # noqa: PTH100 - a bare name could be read as a number
        arguments = [*arguments[:place], setting, *arguments[place:]] if place else [*arguments, "--config", setting]
    if not is_writable(platformdirs.user_cache_path("snakemake")):
        os.environ["XDG_CACHE_HOME"] = str(private_folder("home"))

    from snakemake.cli import main

    main(arguments)
