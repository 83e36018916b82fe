import random
import resource
import signal
import subprocess
import time

from tests.samples import base_frame
from tests.workflow import harness
from tests.workflow.harness import call, command, contents, run, stamps, write_study


def start(folder, cores=2):
    return subprocess.Popen(command(cores=cores), cwd=folder, env=harness.ENVIRONMENT, stderr=subprocess.DEVNULL)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.002)


def test_a_failed_fold_is_listed_and_redone_alone(tmp_path):
    harness.check_that_only_the_failed_fold_is_redone(tmp_path)


def test_ten_kills_leave_the_results_of_an_unbroken_run(tmp_path):
    settings = {"selectors": ["greedy-bayes", "join"], "outer": {"repeats": 8, "folds": 5}}
    whole, broken = (write_study(tmp_path / name, **settings) for name in ("whole", "broken"))
    run(whole)

    def count():
        return len(list(broken.glob("results/base/**/*.json")))

    # One kill before any result, one just after reading, seven among the 240 folds' files,
    # and one while the tables are made.
    rng, kept = random.Random(0), {}
    for n_files in [0, 1, *sorted(rng.sample(range(2, 220), 7)), 241]:
        with start(broken) as process:
            started = time.time()
            lock = broken / "results/.state/files.json"
            wait_until(lambda: lock.exists() and lock.stat().st_mtime > started and count() >= n_files, process)  # noqa: B023
            time.sleep(rng.uniform(0, 0.005))
            process.kill()
        assert process.returncode == -signal.SIGKILL
        kept = kept or (stamps(broken) if n_files > 50 else {})
    run(broken)
    assert contents(broken) == contents(whole)
    # Only the jobs that were running at a kill may be done twice.
    assert len(harness.changed(broken, kept) & set(kept)) <= 2


def test_a_second_run_is_refused_and_ctrl_c_ends_the_first_at_once(tmp_path):
    write_study(tmp_path, learners=["tests.workflow.estimators.Waits"])
    with start(tmp_path) as first:
        wait_until((tmp_path / "waiting").exists, first)
        refused = subprocess.run(command(), cwd=tmp_path, env=harness.ENVIRONMENT, capture_output=True, text=True)
        first.send_signal(signal.SIGINT)
        assert first.wait(60) == 130
    assert (refused.returncode, "Another run is writing" in refused.stderr) == (2, True)
    (tmp_path / "released").touch()
    assert "Signature: AUC" in run(tmp_path).stdout


def test_a_run_resumes_after_a_write_that_did_not_fit(tmp_path):
    write_study(tmp_path, base_frame(p=4000))

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    assert "File too large" in call(command(), tmp_path, status=1, preexec_fn=small_disk).stderr
    assert not (tmp_path / "results/base/dataset.npz").exists()
    assert "Signature: AUC" in run(tmp_path).stdout
