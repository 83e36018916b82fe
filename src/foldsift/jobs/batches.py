"""A batch is one job that makes some of one dataset's records: on a cluster, in a large study, or for a new fold.

On a cluster, or if it has some already, it is a Snakemake of its own, which decides what is out of date.
Snakemake's job groups would start it afresh for every member, and delete all members' output when one fails.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import tenacity
import yaml

from foldsift.core import bundle
from foldsift.core.files import checksum
from foldsift.jobs.logs import job
from foldsift.jobs.records import read_record, write_record
from foldsift.jobs.steps import Steps
from foldsift.jobs.workers import in_worker
from foldsift.study.design import Design

RULES = ("split", "prepare", "chains", "select", "evaluate", "rate_difficulty", "permute")
MOST_JOBS, JOBS_IN_A_BATCH = 8000, 500
IN_BATCH = "FOLDSIFT_IN_BATCH"  # its output. The run that submitted it looks after the folder and the stamps


def _jobs_in_a_fold(design: Design) -> int:
    return 2 + len(design.searches) + len(design.selectors) + len(design.pairs) + len(design.raters)


def jobs_in_folds(design: Design, n_datasets: int) -> int:
    """Snakemake takes some milliseconds over each, and looks at all of them whenever one ends."""
    return n_datasets * len(design.folds) * _jobs_in_a_fold(design)


def batches_of(design: Design, sizes: dict[str, int], enlarged: bool) -> dict[str, list[Any]]:
    """The folds or the permutations of each batch, by its name. `enlarged` makes each worth a start of its own."""
    if enlarged:
        sizes = sizes | {"folds": max(sizes["folds"], JOBS_IN_A_BATCH // _jobs_in_a_fold(design))}
    members: dict[str, list[Any]] = {"folds": [*design.folds], "permutations": [*range(1, design.permutations + 1)]}
    return {
        f"{kind}-{number}": found[start : start + sizes[kind]]
        for kind, found in members.items()
        for number, start in enumerate(range(0, len(found), sizes[kind]), 1)
    }


@job
def plan_batch(settings: dict[str, Any], records: list[str], forced: list[str], out: str) -> None:
    """`settings` is the config of the submission's Snakemake, and `forced` its --forcerun."""
    write_record(out, {"config": settings, "targets": [*map(os.path.abspath, records)], "forced": forced})


@job
def batch(plan: str, steps: Steps | None, threads: int, out: str) -> None:
    """Does all it can, so a retry finds only what failed. The output lists the records, with their checksums."""
    order = read_record(plan)
    if not steps or not is_new(order["targets"]):
        _run_snakemake(order, threads, out)
    elif not in_worker(steps.run, out):
        raise RuntimeError("some of its jobs failed.")
    write_record(
        out, {"records": {os.path.relpath(path, Path(out).parent): checksum(path) for path in order["targets"]}}
    )


def _run_snakemake(order: dict[str, Any], threads: int, out: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (config := Path(scratch) / "batch.yaml").write_text(yaml.safe_dump(order["config"], sort_keys=False), "utf-8")
        options: list[Any] = ["--snakefile", bundle.ROOT / "Snakefile", "--configfile", config]
        options += ["--workflow-profile", bundle.ROOT / "profiles/default", "--cores", str(threads)]
        options += ["--allowed-rules", *RULES, "--no-hooks", "--quiet", "all"]
        options += ["--profile", "none", *(["--forcerun", *order["forced"]] if order["forced"] else [])]
        command = [sys.executable, "-m", "snakemake", *options, "--", *order["targets"]]
        done = subprocess.run(command, env=os.environ | {IN_BATCH: out}, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"some of its jobs failed.\n\n{done.stderr}")


def is_new(records: list[str]) -> bool:
    return not any(map(os.path.lexists, records))


def is_done(marker: str, records: list[str]) -> bool:
    """Snakemake cannot see the records behind a marker, since declaring them would delete them all on one failure."""
    if not Path(marker).exists():
        return False
    listed, made = json.loads(Path(marker).read_bytes()).get("records", {}), Path(marker).stat().st_mtime_ns
    is_same = list(listed) == [os.path.relpath(path, Path(marker).parent) for path in records]
    return is_same and all(Path(path).exists() and Path(path).stat().st_mtime_ns <= made for path in records)


def wait_for_records(markers: list[str], seconds: int) -> None:
    """A shared file system may show a marker before the records that it lists. --latency-wait covers only markers."""

    @tenacity.retry(stop=tenacity.stop_after_delay(seconds), wait=tenacity.wait_fixed(0.5), reraise=True)
    def wait(path: Path, expected: str) -> None:
        if checksum(path) != expected:
            raise TimeoutError(f"{path} is not what its batch wrote, after {seconds} s. Raise --latency-wait.")

    for marker in markers:
        for name, expected in read_record(marker)["records"].items():
            wait(Path(os.path.normpath(Path(marker).parent / name)), expected)


def memory_mb(description: str, threads: int, attempt: int) -> int:
    """Two Snakemakes, the dataset, and for each thread the copies and the sample-by-sample arrays of a fit."""
    n, p = _shape(description)
    return round(900 + (8 * n * p * (1 + 5 * threads) + 60 * n * n * threads) / 1e6) * 2 ** (attempt - 1)


def minutes(description: str, selections: float, attempt: int) -> int:
    """About ten times what the slowest built-in selector takes on hard data."""
    n, p = _shape(description)
    return round(10 + selections * n * p * max(1, n / 300) / 5e6) * 3 ** (attempt - 1)


def _shape(description: str) -> tuple[int, int]:
    """Snakemake asks again just before it submits, when the dataset has been read."""
    facts = read_record(description) if Path(description).exists() else {"samples": 0, "features": 0}
    return facts["samples"], facts["features"]
