"""Preparing a config, and starting Snakemake on it."""

import io
import os
import sys
import tempfile
from argparse import Namespace
from contextlib import ExitStack, redirect_stderr
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from foldsift.core import bundle
from foldsift.core.cache import is_writable, private_folder
from foldsift.core.errors import InputError
from foldsift.jobs.config import FROM_COMMAND_LINE, RESERVED, load_config, nearby
from foldsift.jobs.folder import STATE
from foldsift.readers.kinds import name_of

# What `foldsift run DATA` compares, and what --full adds.
USUAL: dict[str, Any] = {
    "selectors": ["panel", "ttest", "lasso", "all", "greedy-bayes", "ensemble"],
    "learners": ["lda", "ridge"],
    "difficulty": False,
}
FULL = {
    "selectors": [*USUAL["selectors"], "greedy-knn", "greedy-logistic", "consensus", "join"],
    "learners": ["lda", "ridge", "knn", "logistic", "bayes", "svm"],
    "difficulty": True,
}


def study_of(source: dict[str, Any], full: bool) -> dict[str, Any]:
    """The config of `foldsift run DATA`."""
    origin = next(iter(source.values()))
    name = name_of(f"openml-{origin}" if "openml" in source else origin)
    datasets = {"data" if name.casefold() in RESERVED else name: source}
    return {"datasets": load_config({"datasets": datasets})["datasets"], "save_config": True} | (
        FULL if full else USUAL
    )


def _read(configfile: Path) -> dict[str, Any]:
    """Snakemake would refuse a bad file too, but without saying where the fault is."""
    try:
        if not isinstance(settings := yaml.safe_load(configfile.read_bytes()), dict):
            raise InputError(f"Config {configfile}: it must list at least one dataset under `datasets:`.")
    except OSError as error:
        raise InputError(f"Config {configfile}: cannot open it ({error.strerror}). Check the path.") from None
    except yaml.YAMLError as error:
        raise InputError(f"Config {configfile}: it is not valid YAML. {error}") from None
    return settings


def snakemake_options(words: list[str]) -> tuple[Any, Namespace]:
    """Snakemake's parser, and what it makes of the options that foldsift does not know."""
    if not is_writable(platformdirs.user_cache_path("snakemake")):
        os.environ["XDG_CACHE_HOME"] = str(private_folder("home"))
    from snakemake.cli import parse_args

    words = [part for word in words for part in (word.split("=", 1) if word.startswith("--profile=") else [word])]
    for place in range(1, len(words)):
        if words[place - 1 : place + 1] == ["--profile", "slurm"] and not Path("slurm").exists():
            if not find_spec("snakemake_executor_plugin_slurm"):
                raise InputError('--profile slurm needs the slurm extra. In a clone, run: pip install ".[slurm]"')
            words[place] = str(bundle.ROOT / "profiles/slurm")
    ours = ["--snakefile", str(bundle.ROOT / "Snakefile"), "--workflow-profile", str(bundle.ROOT / "profiles/default")]
    try:
        with redirect_stderr(io.StringIO()) as said:  # that a profile is used is no news
            return parse_args([*words, *ours])
    except SystemExit:
        raise InputError(f"{said.getvalue().strip().rpartition(': error: ')[2]}. See foldsift run --help.") from None


def launch(parser: Any, options: Namespace, configfile: str | None, settings: dict[str, Any]) -> None:
    """`settings` come from the command line, and go on top of the config file's."""
    from snakemake.cli import args_to_api
    from snakemake.exceptions import print_exception

    if options.delete_all_output:
        raise InputError("--delete-all-output cannot tell your files from foldsift's. Delete the folder yourself.")
    if "output" in settings:
        if not settings["output"] or any(path.is_file() for path in Path(settings["output"], "_").parents):
            raise InputError(f"--out {settings['output']!r} cannot be a folder. Choose another.")
        settings["output"] = nearby(Path(settings["output"]).expanduser())
    if not configfile and "datasets" not in settings:
        configfile = str(bundle.ROOT / "config/config.yaml")
    files = [Path(configfile).resolve()] if configfile else []
    output = Path(load_config((_read(Path(configfile)) if configfile else {}) | settings, files)["output"])
    is_remote = options.executor not in (None, "local", "dryrun", "touch")
    # On a cluster, --cores would cap each submission's threads at the login node's.
    if options.cores is None and options.jobs is None and not is_remote:
        options.cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()

    with ExitStack() as stack:
        # A cluster's nodes read the settings too, and may not see the login node's temporary files.
        shared = output / STATE if is_remote and not options.dryrun and is_writable(output / STATE) else None
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="foldsift-", dir=shared))).resolve()
        if not options.directory and not is_writable(Path()):  # Snakemake keeps its own files there
            options.directory, settings["output"] = scratch, str(output.absolute())
        (scratch / FROM_COMMAND_LINE).write_text(yaml.safe_dump(settings, sort_keys=False), "utf-8")
        options.configfile = [*files, *[scratch / FROM_COMMAND_LINE] * bool(settings)]
        try:
            succeeded = args_to_api(options, parser)
        except ValueError as error:
            raise InputError(f"{error} A target must come before an option that takes a list.") from None
        except Exception as error:
            print_exception(error)
            succeeded = False
    sys.exit(0 if succeeded else 1)
