"""The estimator, on a clock that the tests turn."""

import math

import pytest

from foldsift.jobs.estimate import Estimator, Seconds, Task

SLOW, QUICK = Task(("select", "slow"), "a"), Task(("evaluate", "lda", "slow"), "a")


class Run(Estimator):
    def __init__(self, counts, **sizes):
        super().__init__({(task, i): task for task, count in counts.items() for i in range(count)})
        self.now, self.sizes = 0, sizes

    def begin(self, task):
        job = next(job for job in self.tasks if job[0] == task and job not in self.running)
        self.start(job, self.now)
        return job

    def do(self, task, *durations):
        for seconds in durations:
            job = self.begin(task)
            self.now += seconds
            self.finish(job, self.now)

    def after(self, seconds=0, slots=1):
        return self.left(self.now + seconds, slots)


def test_jobs_are_weighted_by_cost():
    run = Run({SLOW: 20, QUICK: 1000})
    run.do(SLOW, 60, 60)
    run.do(QUICK, *[0.01] * 900)
    assert run.after().likely == pytest.approx(18 * 60 + 1)


def test_a_kind_that_has_not_run_leaves_only_a_lower_bound():
    run = Run({SLOW: 20, QUICK: 1000})
    run.do(QUICK, 1, 1)
    assert run.after() == (998, math.inf)


def test_the_report_is_not_waited_for():
    run = Run({SLOW: 5, Task(("report_page",), is_repeated=False): 1})
    run.do(SLOW, 10, 10)
    assert run.after() == (30, 30)


def test_compiling_is_not_taken_for_the_cost_of_every_job():
    run = Run({SLOW: 102})
    run.do(SLOW, 20)
    assert run.after() == (0, math.inf)
    run.do(SLOW, 1)
    assert run.after() == (100, 100)


def test_nor_is_compiling_inside_a_batch():
    batch = Task(("batch", "folds", "new"), "a")
    run = Run({batch: 21})
    job = run.begin(batch)
    for left in (Seconds(0), Seconds(1, 1)):
        run.foresee(job, left, 10)
        assert run.after(10) == (left.least, math.inf)


def test_one_long_job_is_enough():
    run = Run({SLOW: 11})
    run.do(SLOW, 600)
    assert run.after().likely == 6000


def test_a_running_job_is_a_lower_bound_for_its_kind():
    run = Run({SLOW: 11})
    run.begin(SLOW)
    assert run.after(130) == (10 * 100, math.inf)

    run = Run({SLOW: 13})
    run.do(SLOW, 10, 10)
    run.begin(SLOW)
    assert run.after(4).likely == 6 + 10 * 10
    assert run.after(90).likely == 10 * 50


def test_cost_is_carried_by_size_and_overhead_is_not():
    on_b = {task._replace(dataset="b"): count for task, count in {SLOW: 10, QUICK: 100}.items()}
    run = Run({SLOW: 2, QUICK: 2, **on_b}, a=1000, b=2000)
    run.do(SLOW, 11, 11)
    run.do(QUICK, 1, 1)
    assert run.after().likely == 10 * 21 + 100 * 1

    run.sizes["b"] = 100_000
    assert run.after() == (10 * 101 + 100 * 1, math.inf)
    run.do(SLOW._replace(dataset="b"), 50)
    assert run.after().likely == 9 * 50 + 100 * 1


def test_a_learner_stands_in_for_itself_after_another_selector():
    run = Run({SLOW: 12, QUICK: 2, Task(("evaluate", "lda", "other"), "a"): 20})
    run.do(SLOW, 10, 10)
    run.do(QUICK, 1, 1)
    assert run.after() == (100, 120)


@pytest.mark.parametrize(("slots", "waves"), [(1, 5), (2, 3), (4, 2), (50, 1)])
def test_jobs_fill_the_slots_in_waves(slots, waves):
    run = Run({SLOW: 7})
    run.do(SLOW, 10, 10)
    assert run.after(slots=slots).likely == 10 * waves


def test_a_batchs_own_estimate_serves_before_any_has_ended():
    whole, half = (Task(("batch", "folds", "new"), "a", units) for units in (10, 5))
    run = Run({whole: 2, half: 1})
    run.foresee(run.begin(whole), Seconds(80, 80), 20)
    assert run.after(30).likely == 70 + 100 + 50


def test_a_failure_is_not_a_timing():
    run = Run({SLOW: 5, QUICK: 1})
    run.do(SLOW, 10, 10)
    run.put_back(run.begin(SLOW))
    run.drop((QUICK, 0))
    assert run.after(500) == (30, 30)
