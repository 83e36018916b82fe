"""Settings and code as files, so that Snakemake can see them change.

A stamp is named after a hash of its content, and is an input of the rules that rest on it. The rule `check` writes
the new ones. Snakemake's own `params` trigger would keep its memory in the working directory, so that a run from
elsewhere would miss a change.
"""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from foldsift.core.bundle import PACKAGE
from foldsift.core.files import checksum, on_disk, write_file
from foldsift.jobs.code import code_of, code_of_method
from foldsift.jobs.config import Config
from foldsift.jobs.data import checksums, was_read
from foldsift.jobs.folder import SAVED_CONFIG
from foldsift.jobs.records import read_record
from foldsift.readers.kinds import files_of
from foldsift.study.results import versions

SUMMARIES = ["tables/", "figures/", "report.html", "provenance.json"]


@dataclass
class Stamp:
    """`outdates` are the files that must not outlast a change to it, by how their paths begin."""

    kind: str
    name: str
    content: dict[str, Any]
    outdates: list[str] = field(default_factory=list)

    @cached_property
    def path(self) -> str:
        digest = hashlib.sha256(json.dumps(self.content, default=str).encode()).hexdigest()[:16]
        return f".state/settings/{self.kind}/{on_disk(self.name)}/{digest}.json"

    def write(self, root: Path) -> None:
        """Earlier stamps go first: were their settings to return, the results would no longer be theirs."""
        for earlier in (root / self.path).parent.glob("*.json"):
            earlier.unlink()
        write_file(root / self.path, json.dumps(self.content, indent=1, default=str) + "\n")


def stamps_of(config: Config) -> dict[tuple[str, str], Stamp]:
    """By kind and name. Those of the whole study are named `study`."""
    design = config.design
    splits = {"seed": design.seed, "folds": design.n_folds, "code": code_of("foldsift.jobs.folds")}
    methods = {
        "chains": design.searches,
        "selector": design.selectors,
        "learner": design.learners,
        "rater": design.raters,
    }
    stamps = [Stamp("splits", "study", splits)]
    stamps += [
        Stamp(kind, name, {**spec, "code": code_of_method(spec)})
        for kind in methods
        for name, spec in methods[kind].items()
    ]
    grid = {"outer": design.settings["outer"], "methods": [stamp.path for stamp in stamps if stamp.kind != "rater"]}
    gathering = {"code": code_of("foldsift.jobs.gathering")}
    stamps += [
        Stamp("folds", "study", grid | gathering),
        Stamp("permutations", "study", grid | code_of("foldsift.jobs.permutations")),
    ]
    stamps += [Stamp("difficulty", "study", {"outer": grid["outer"], "learners": list(design.raters)} | gathering)]
    if design.panels:
        stamps += [Stamp("quick_test", "study", {"seed": design.seed, "code": code_of("foldsift.jobs.conclusions")})]
    stamps += [Stamp("null", "study", {"permutations": design.permutations})]

    for name, source in config["datasets"].items():
        # A file's format counts, and not where it lies.
        formats = {key: "".join(path.suffixes).lower() for key, path in files_of(source).items()}
        reading = {
            **{key: source[key] for key in source if key != "validation"},
            **formats,
            "code": code_of("foldsift.readers") | code_of("foldsift.jobs.data"),
        }
        wanted = {"signature": design.settings["signature"], "code": code_of("foldsift.jobs.conclusions")}
        conclusions = [
            f"{on_disk(name)}/{file}"
            for file in ("headline.json", "signature.", "model.json", "samples.tsv", "formula.txt", "validation.json")
        ]
        stamps += [Stamp("dataset", name, reading, conclusions + SUMMARIES)]
        stamps += [Stamp("conclusions", name, grid | wanted, conclusions)]
        if cohort := source.get("validation"):
            content = {**cohort, **checksums(cohort), "code": code_of("foldsift.jobs.validation")}
            stamps += [Stamp("validation", name, content, [f"{on_disk(name)}/validation.json", *SUMMARIES])]

    summary = {"rests on": [stamp.path for stamp in stamps], "config": config.of_results, "versions": versions()}
    summary |= {"code": code_of("foldsift.jobs.summary"), "page": checksum(PACKAGE / "report/page.html")}
    stamps += [Stamp("tables", "study", summary, SUMMARIES), Stamp("figures", "study", {})]
    if config["save_config"]:
        stamps += [Stamp("config", "study", {})]
    return {(stamp.kind, stamp.name): stamp for stamp in stamps}


def new_stamps(stamps: dict[tuple[str, str], Stamp], config: Config, root: Path) -> list[Stamp]:
    """Those that are not on disk, or that vouch for a file that has changed behind Snakemake's back."""

    def still_holds(stamp: Stamp) -> bool:
        if stamp.kind == "dataset":
            return was_read(config["datasets"][stamp.name], *dataset_and_receipt(root, stamp.name))
        if stamp.kind == "figures" and (record := root / ".state/report.json").exists():
            return all((root / name).exists() for name in read_record(record)["written"])
        if stamp.kind == "config":
            return (root / SAVED_CONFIG).exists() and (root / SAVED_CONFIG).read_text("utf-8") == config.as_saved(root)
        return True

    return [stamp for stamp in stamps.values() if not ((root / stamp.path).exists() and still_holds(stamp))]


def dataset_and_receipt(root: Path, name: str) -> tuple[Path, Path]:
    return root / on_disk(name) / "dataset.npz", root / f".state/read/{on_disk(name)}.json"
