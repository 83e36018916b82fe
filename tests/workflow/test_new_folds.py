"""In a study of many jobs, a fold without records is one job, in a process of its own."""

import os
import signal
import subprocess
import time

import pytest
from filelock import FileLock

from foldsift.jobs import start
from tests.samples import base_frame
from tests.workflow import harness
from tests.workflow.harness import changed, command, contents, fits, run, stamps, write_study

MANY = {
    "selectors": ["panel", "all"],
    "learners": ["lda", "bayes", "ridge"],
    "outer": {"repeats": 4, "folds": 3},
}


def batched(folder):
    return len(list(folder.glob("results/.state/batches/base/r*f?.json")))


def test_they_write_what_the_rules_write_and_reruns_do_the_least(tmp_path):
    settings = MANY | {"difficulty": True, "permutations": 2}
    whole, by_rule = (write_study(tmp_path / name, base_frame(shift=1), **settings) for name in "ab")
    run(whole, cores=2)
    run(by_rule, "report_page")
    assert (batched(whole), batched(by_rule)) == (12, 0)
    assert contents(whole) == contents(by_rule)
    assert not list(whole.glob("results/logs"))

    before, deleted = stamps(whole), "base/evaluations/r2f1/all/lda.json"
    assert "Nothing to do" in run(whole).stderr
    (whole / "results" / deleted).unlink()
    harness.write_config(whole, **settings | {"outer": {"repeats": 5, "folds": 3}, "permutations": 0})
    run(whole)
    assert batched(whole) == 15
    assert {name for name in fits(changed(whole, before)) if "/r5f" not in name} == {deleted}


def test_a_failure_stops_only_what_needs_its_record(tmp_path):
    faulty = {"name": "faulty", "use": "sklearn.feature_selection.SelectKBest", "k": -1}
    write_study(tmp_path, **MANY | {"selectors": [faulty, "panel"]})
    message = run(tmp_path, status=1, cores=2).stderr
    assert "12 job(s) failed" in message
    assert "Log: results/logs/base/selections/r1f1/faulty.log" in message
    assert len(list(tmp_path.glob("results/base/evaluations/*/*/*.json"))) == 12 * 9 * 3


@pytest.mark.parametrize(
    ("learner", "said"),
    [("IsKilled", "perhaps for lack of memory"), ("Exits", "SystemExit: 3")],
    ids=["killed", "exits"],
)
def test_a_job_that_ends_its_process_ends_the_run_with_the_cause(tmp_path, learner, said):
    write_study(tmp_path, **MANY | {"learners": ["lda", "bayes", f"tests.workflow.estimators.{learner}"]})
    message = run(tmp_path, status=1, cores=2).stderr
    assert said in message
    assert "Exception" not in message


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_the_workers_end_with_the_run(tmp_path, how):
    write_study(tmp_path, **MANY | {"learners": ["lda", "bayes", "ridge", "tests.workflow.estimators.Waits"]})
    with subprocess.Popen(command(cores=2), cwd=tmp_path, env=harness.ENVIRONMENT) as process:
        while not (tmp_path / "waiting").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(how)
    with FileLock(tmp_path / "results/.state/lock", timeout=60):  # they would hold it for as long as they wait
        assert list(tmp_path.glob("results/base/splits/*.json"))


def test_a_killed_runs_start_file_is_cleared_and_a_live_ones_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (left := tmp_path / f"{start.START}left").touch()
    with start._start_file.__wrapped__() as live:
        for path in (left, live.name):
            os.utime(path, (1e9, 1e9))
        start._start_file.__wrapped__().close()
        assert [*map(str, tmp_path.iterdir())] == [live.name]
