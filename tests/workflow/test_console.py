import logging
from types import SimpleNamespace

import pytest
from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from foldsift.jobs import notes, progress
from foldsift.jobs.estimate import Seconds


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    for module in (progress, notes):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now, time=lambda: clock.now))
    return clock


def tell(followed, event, **facts):
    followed.filter(logging.makeLogRecord({"event": event, **facts}))


def batches_under_way(folder, count, local_exec):
    jobs = [
        SimpleNamespace(
            jobid=i,
            name="batch",
            threads=1,
            wildcards_dict={"dataset": "a", "batch": f"folds-{i}"},
            output=[str(folder / f"folds-{i}.json")],
        )
        for i in range(count)
    ]
    dag = SimpleNamespace(needrun_jobs=lambda: jobs)
    workflow = SimpleNamespace(dag=dag, dryrun=False, local_exec=local_exec, cores=1)
    followed = progress.Progress(workflow, folder, lambda job: {"log": str(folder / f"{job.jobid}.json")})
    logger.removeFilter(followed)
    tell(followed, LogEvent.RUN_INFO)
    return followed


def test_progress_appears_at_least_once_a_minute_even_when_no_job_ends(monkeypatch, tmp_path, clock):
    followed, lines = batches_under_way(tmp_path, 2000, local_exec=True), []
    for jobid in range(3):
        tell(followed, LogEvent.JOB_STARTED, jobs=[jobid])
        clock.now += 1
        tell(followed, LogEvent.JOB_FINISHED, job_id=jobid)

    def wait(seconds):
        clock.now += seconds
        return clock.now > 300

    meter = progress.Meter(followed, lambda: False)
    monkeypatch.setattr(progress, "say", lines.append)
    monkeypatch.setattr(meter._stop, "wait", wait)
    meter.show()
    assert len(lines) >= 5
    assert lines[0] == "3 of 2,000 jobs done after 00:18, about 33 min left, plus the report"


def test_time_in_a_clusters_queue_is_not_a_cost(tmp_path, clock):
    followed = batches_under_way(tmp_path, 6, local_exec=False)
    notes.Note(str(tmp_path / "folds-5.json")).write(Seconds(1, 1))  # from a run that was killed
    tell(followed, LogEvent.JOB_STARTED, jobs=range(6))
    clock.now = 5000
    assert followed.left() == Seconds(0)

    running = [notes.Note(str(tmp_path / f"folds-{i}.json")) for i in range(2)]
    clock.now += 40
    for note in running:
        note.write(Seconds(60, 60))
    clock.now += 10
    assert followed.left().likely == 50 + 2 * 100


@pytest.mark.parametrize(
    ("left", "words"),
    [
        (Seconds(3), "estimating the time left"),
        (Seconds(600), "at least 10 min left"),
        (Seconds(40, 43), "about 45 s left, plus the report"),
        (Seconds(9000, 9000), "about 2.5 h left, plus the report"),
        (Seconds(0, 0), "finishing"),
    ],
)
def test_the_words_say_how_much_is_known(left, words):
    assert progress.in_words(left) == words
