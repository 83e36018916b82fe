import os
import re

import pytest

from foldsift import records
from foldsift.config import load_config
from foldsift.records import Store
from foldsift.running.batches import Batches
from foldsift.running.plan import Plan
from tests.samples import ROOT, base_frame
from tests.workflow import harness
from tests.workflow.harness import call, contents, run, write_study

needs_slurm = pytest.mark.skipif(not os.environ.get("FOLDSIFT_TEST_SLURM"), reason="needs SLURM: see .ci/with-slurm")
SLURM = [
    "--profile", str(ROOT / "profiles/slurm"), "--slurm-status-command", "squeue", "--slurm-no-account",
    "--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2",
]  # fmt: skip
PAPER = {
    "selectors": ["greedy-knn", "greedy-logistic", "greedy-bayes"],
    "learners": ["knn", "logistic", "bayes"],
    "difficulty": True,
    "outer": {"repeats": 4, "folds": 5},
}


def planned(folder, *options):
    stats = run(folder, "--dry-run", "--quiet", "rules", *options).stdout
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", stats, re.MULTILINE)}


def test_nine_datasets_make_few_submissions(tmp_path):
    write_study(tmp_path, datasets={f"set{i}": {"path": "base.csv"} for i in range(9)}, **PAPER)
    jobs = planned(tmp_path, "--set-threads", "batch=1")
    assert jobs["batch"] == 9 * (4 + 1)
    assert not jobs.keys() & {"select", "evaluate", "rate_difficulty"}
    assert not (tmp_path / "results").exists()


def test_requests_follow_the_datasets_size_and_grow_on_retry(tmp_path):
    plan = Plan(load_config(PAPER | {"datasets": {"base": {"path": str(write_study(tmp_path) / "base.csv")}}}))
    batches, requests = Batches(plan, Store(tmp_path)), []
    for n, p, attempt in ((60, 2000, 1), (400, 55_000, 1), (400, 55_000, 2)):
        batches.store.write(records.DESCRIPTION.format(dataset="base"), "k", {"samples": n, "features": p})
        requests.append((batches.memory_mb("1", 1, attempt), batches.minutes("1", attempt)))
    for small, large, retried in zip(*requests, strict=True):
        assert 2 * small < large <= retried / 2


@needs_slurm
def test_slurm_writes_the_same_bytes_as_one_core_and_two(tmp_path):
    settings = PAPER | {"selectors": [*PAPER["selectors"], "ensemble"], "outer": {"repeats": 1, "folds": 4}}
    folders = [write_study(tmp_path / name, base_frame(shift=1), batch={"folds": 2}, **settings) for name in "abc"]
    assert "select" not in planned(folders[0], *SLURM)
    call(["foldsift", "run", "--configfile", "study.yaml", "--profile", "slurm", *SLURM[2:]], folders[0])
    assert str(folders[0]) in call(["squeue", "-t", "all", "-o", "%Z"], tmp_path).stdout
    run(folders[1], cores=1)
    run(folders[2], cores=2)
    assert contents(folders[0]) == contents(folders[1]) == contents(folders[2])


@needs_slurm
def test_a_fold_that_fails_on_slurm_is_listed_and_redone_alone(tmp_path):
    harness.check_that_only_the_failed_fold_is_redone(tmp_path, *SLURM)
