import os
import re
import threading
from importlib.util import find_spec

import pytest

from foldsift.core.files import checksum
from foldsift.jobs import batches
from foldsift.jobs.records import write_record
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
    assert (jobs["batch"], jobs["signature"]) == (9 * 4, 9)
    assert not jobs.keys() & {"select", "evaluate", "rate_difficulty"}
    assert not (tmp_path / "results").exists()


def test_fifty_datasets_are_a_small_graph_on_a_laptop_too(tmp_path):
    write_study(tmp_path, datasets={f"set{i}": {"path": "base.csv"} for i in range(50)}, **PAPER)
    jobs = planned(tmp_path)
    assert jobs["batch"] == 50
    assert jobs["total"] < 400


def test_requests_follow_the_datasets_size_and_grow_on_retry(tmp_path):
    description, requests = tmp_path / "dataset.json", []
    for n, p, attempt in ((60, 2000, 1), (400, 55_000, 1), (400, 55_000, 2)):
        write_record(description, {"samples": n, "features": p})
        requests.append((batches.memory_mb(description, 1, attempt), batches.minutes(description, 20, attempt)))
    for small, large, retried in zip(*requests, strict=True):
        assert 2 * small < large <= retried / 2


def test_a_batchs_records_are_waited_for(tmp_path):
    record, marker = tmp_path / "record.json", tmp_path / "marker.json"
    record.write_text("new")
    write_record(marker, {"records": {record.name: checksum(record)}})
    record.write_text("old, as a file server may still show it")
    with pytest.raises(TimeoutError, match="latency-wait"):
        batches.wait_for_records([marker], 0)
    record.unlink()
    threading.Timer(0.1, record.write_text, ["new"]).start()
    batches.wait_for_records([marker], 30)
    assert record.read_text() == "new"


@pytest.mark.skipif(
    bool(find_spec("snakemake_executor_plugin_slurm")), reason="needs an install without the slurm extra"
)
def test_the_slurm_profile_asks_for_its_extra(tmp_path):
    assert '".[slurm]"' in call(["foldsift", "run", "--profile", "slurm"], tmp_path, status=2).stderr


def test_a_fold_that_fails_in_a_batch_is_listed_and_redone_alone(tmp_path):
    harness.check_that_only_the_failed_fold_is_redone(tmp_path, "--set-threads", "batch=1")


@needs_slurm
def test_a_submission_may_ask_for_more_cores_than_the_login_node_has(tmp_path):
    options = ["--profile", "slurm", *SLURM[2:], "--set-threads", "batch=2"]
    write_study(tmp_path)
    call(["taskset", "-c", "0", "foldsift", "run", "--configfile", "study.yaml", *options], tmp_path)
    assert f"2 {tmp_path}" in call(["squeue", "-t", "all", "-o", "%c %Z"], tmp_path).stdout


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
    assert (tmp_path / "fault").with_name("fault.tries").read_text() == "xxx"  # once in each submission
