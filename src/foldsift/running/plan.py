"""Every job of a study: what it writes, what it needs, and the key of its result."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any

from foldsift import __version__, records, registry
from foldsift.bundle import PACKAGE
from foldsift.config import OF_ONE_RUN, PATH_KEYS, REMOTE_KEYS, Config, origin_of
from foldsift.errors import InputError
from foldsift.readers.formats import companion, readers_of
from foldsift.running.fingerprints import code_hash, digest, method_code
from foldsift.running.folder import checksum

SUMMARIES = ("headline", "signature", "tables", "report")
LIBRARIES = ("matplotlib", "numba", "numpy", "pandas", "polars", "scikit-learn", "scipy", "snakemake")
PLAIN_TABLES = ("auc", "difficulty", "headline", "signatures", "stability", "friedman")
PRINTED_TABLES = ("datasets", "overall", "by_difficulty", "by_balance", "methods")


@dataclass(frozen=True)
class Task:
    """`foldsift.jobs.<job>.run(store, **arguments)` returns the content of `record`, and writes `files`."""

    job: str
    record: str
    arguments: dict[str, Any]
    needs: dict[str, str]  # record to key
    files: Sequence[str]
    key: str
    strand: tuple[str, str] | None = None  # (kind, name), for a task that a cluster runs in a batch

    @property
    def fits(self) -> float:
        """A rough cost, in selections."""
        if study := self.arguments.get("study"):
            return (
                study["outer"]["repeats"]
                * study["outer"]["folds"]
                * len(study["selectors"])
                * (1 + len(study["learners"]) / 10)
            )
        return 0.1 if self.job in ("split", "evaluate") else 1


def table_files(names: Iterable[str]) -> list[str]:
    return [
        f"tables/{name}.{kind}" for name in names for kind in ("tsv", "md", "tex")[: 1 + 2 * (name in PRINTED_TABLES)]
    ]


class Plan:
    """`tasks` maps each record to its task, and lists a task after those it needs."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.tasks: dict[str, Task] = {}
        self.checksums: dict[str, dict[str, str]] = {}
        self._strand: tuple[str, str] | None = None
        self.raters = registry.DIFFICULTY_LEARNERS if config["difficulty"] else ()

        descriptions = [self._read(dataset, source) for dataset, source in config["datasets"].items()]
        self._add(
            "check", records.CHECKED, descriptions,
            files={name: origin_of(source) for name, source in config["datasets"].items()},
            selectors=config.selectors, learners=config.learners, outer=config["outer"], seed=config["seed"],
        )  # fmt: skip
        for dataset in config["datasets"]:
            for fold in config.folds:
                self._fold(dataset, fold)
            self._conclusions(dataset)
            self._permutations(dataset)
        self._tables()

    def _records(self, *jobs: str, dataset: str | None = None) -> list[str]:
        return [
            record
            for record, task in self.tasks.items()
            if task.job in jobs and dataset in (None, task.arguments["dataset"])
        ]

    def _add(
        self, job: str, record: str, needs: Sequence[str], also: Sequence[str] = (), rests_on: Any = None,
        /, **arguments: Any,
    ) -> str:  # fmt: skip
        """`rests_on` stands in for the arguments in the key. The check orders jobs, but is no part of a result."""
        keys = {need: self.tasks[need].key for need in needs}
        upstream = [key for need, key in keys.items() if need != records.CHECKED]
        code = [code_hash(f"foldsift.jobs.{job}"), *method_code(arguments)]
        key = digest(rests_on or arguments, code, upstream)
        self.tasks[record] = Task(job, record, arguments, keys, also, key, self._strand)
        return record

    def _read(self, dataset: str, source: dict[str, Any]) -> str:
        source = dict(source)
        published = source.pop("published", None)
        files = {key: Path(source[key]) for key in PATH_KEYS if key in source}
        if "path" in files and (beside := companion(files["path"])):
            files["companion"] = beside
        try:
            self.checksums[dataset] = {key: checksum(path) for key, path in files.items()}
        except OSError as error:
            raise InputError(
                f"Dataset {dataset!r}: cannot read {error.filename} ({error.strerror}). "
                + (f"Get it from: {published}" if published else "A path in a config file is relative to that file.")
            ) from None
        needs = []
        if origin := {key: source[key] for key in (*REMOTE_KEYS, "sha256") if key in source and "path" not in source}:
            needs.append(
                self._add("fetch", records.DOWNLOAD.format(dataset=dataset), [], dataset=dataset, source=origin)
            )
        # A file's content and format count, and not where it lies. Readers are imported by name.
        readers = [code_hash(f"foldsift.readers.{name}") for name in readers_of(files.get("path"))]
        rests_on = sorted((source | self.checksums[dataset]).items()), readers
        record, matrix = (pattern.format(dataset=dataset) for pattern in (records.DESCRIPTION, records.DATASET))
        return self._add("read", record, needs, [matrix], rests_on, dataset=dataset, source=source)

    def _fold(self, dataset: str, fold: str) -> None:
        config, place, self._strand = self.config, {"dataset": dataset, "fold": fold}, ("folds", fold)
        split = self._add(
            "split", records.SPLIT.format(**place), [records.DESCRIPTION.format(**place), records.CHECKED],
            dataset=dataset, seed=config["seed"], repeat=config.folds[fold][0], number=config.folds[fold][1],
            n_folds=config["outer"]["folds"],
        )  # fmt: skip
        for selector, spec in config.selectors.items():
            chains = None
            if settings := registry.chain_settings(spec):
                record = records.CHAINS.format(
                    **place, settings=digest(settings)[:8] if len(settings) > 1 else "default"
                )
                chains = self._add("chains", record, [split, records.CHECKED], **place, settings=settings)
            record, needs = records.SELECTION.format(**place, selector=selector), [chains or split, records.CHECKED]
            selection = self._add("select", record, needs, **place, selector=spec, chains=chains)
            for learner, spec in config.learners.items():
                record = records.EVALUATION.format(**place, selector=selector, learner=learner)
                self._add("evaluate", record, [selection, records.CHECKED], **place, learner=spec, selection=selection)
        for learner in self.raters:
            record, spec = records.DIFFICULTY.format(**place, learner=learner), registry.LEARNERS[learner]
            self._add("evaluate", record, [split, records.CHECKED], **place, learner=spec, selection=None)

    def _conclusions(self, dataset: str) -> None:
        config, place, self._strand = self.config, {"dataset": dataset}, ("conclusions", "")
        shared = {"dataset": dataset, "grid": self._grid([dataset]) | {"raters": []}, "seed": config["seed"]}
        needs = [records.CHECKED, records.DESCRIPTION.format(**place)]
        scored = [record for record in self._records("evaluate", **place) if self.tasks[record].arguments["selection"]]
        headline = self._add(
            "headline", records.HEADLINE.format(**place), needs + scored, wanted=config.signature_candidates, **shared
        )
        self._add(
            "signature", records.SIGNATURE.format(**place), [*needs, headline, *self._records("select", **place)],
            [records.SIGNATURE_TABLE.format(**place), records.MODEL.format(**place)],
            selectors=config.selectors, learners=config.learners,
            label=config["datasets"][dataset].get("label"), **shared,
        )  # fmt: skip

    def _permutations(self, dataset: str) -> None:
        config, needs = self.config, [records.DESCRIPTION.format(dataset=dataset), records.CHECKED]
        chains = {name: found for name, spec in config.selectors.items() if (found := registry.chain_settings(spec))}
        study = {"selectors": config.selectors, "learners": config.learners, "chains": chains}
        study |= {key: config[key] for key in ("outer", "seed")}
        for number in range(1, config["permutations"] + 1):
            self._strand, record = (
                ("permutations", str(number)),
                records.PERMUTATION.format(dataset=dataset, number=number),
            )
            self._add("permute", record, needs, dataset=dataset, number=number, study=study)

    def _grid(self, datasets: list[str]) -> dict[str, Any]:
        """The arguments of a `Study`."""
        config, folds, per_repeat = self.config, list(self.config.folds), self.config["outer"]["folds"]
        return {
            "datasets": datasets,
            "selectors": list(config.selectors),
            "selecting": config.selecting,
            "wrappers": config.selectors_using(registry.GREEDY),
            "learners": list(config.learners),
            "raters": list(self.raters),
            "plain_svm": config.plain_svm,
            "folds": [folds[start : start + per_repeat] for start in range(0, len(folds), per_repeat)],
        }

    def _tables(self) -> None:
        self._strand = None
        grid = self._grid(list(self.config["datasets"])) | {"permutations": self.config["permutations"]}
        applies = {
            "difficulty": self.raters,
            "by_difficulty": self.raters,
            "methods": grid["plain_svm"],
            "friedman": len(grid["datasets"]) > 1 and len(grid["wrappers"]) > 2,
        }
        files = table_files(name for name in PLAIN_TABLES + PRINTED_TABLES if applies.get(name, True))
        needs = [records.CHECKED, *self._records("fetch", "read", "evaluate", "headline", "signature", "permute")]
        self._add(
            "tables", records.TABLES, needs, [*files, records.PROVENANCE], grid=grid, provenance=self._provenance()
        )
        methods = {"selectors": self.config.selectors, "learners": self.config.learners}
        rests_on = grid, checksum(PACKAGE / "report/page.html")
        self._add(
            "report", records.REPORT, [records.CHECKED, records.TABLES], [records.PAGE], rests_on, grid=grid, **methods
        )

    def _provenance(self) -> dict[str, Any]:
        """Leaves out the settings that cannot change a result."""
        return {
            "versions": {"foldsift": __version__, "python": python_version()}
            | {name: version(name) for name in LIBRARIES},
            "config": {key: value for key, value in self.config.resolved.items() if key not in (*OF_ONE_RUN, "batch")},
            "sha256": self.checksums,
        }

    def outdated_summaries(self, pending: Collection[str]) -> list[str]:
        """Every file that a pending summary may have written, under any config."""
        stale = [
            name
            for record in pending
            if self.tasks[record].job in SUMMARIES
            for name in (record, *self.tasks[record].files)
        ]
        return stale + (table_files(PLAIN_TABLES + PRINTED_TABLES) if records.TABLES in pending else [])
