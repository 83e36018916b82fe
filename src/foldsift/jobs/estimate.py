"""The time that a run has left, from what its own jobs have cost so far. Times are seconds on any one clock."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

WARM_UP = 30  # the most that a method's first job is taken to spend on loading and compiling its code
MOST_DOUBT = 0.5  # an estimate may exceed its lower bound by this share, or by the time that has passed

Method = tuple[str, ...]  # a rule, then what else sets its cost, from the most telling down


class Task(NamedTuple):
    """Jobs of one method and dataset cost about the same for each unit."""

    method: Method
    dataset: str = ""
    units: int = 1
    is_repeated: bool = True  # the others come once a dataset or once a run, so none can be timed ahead


class Seconds(NamedTuple):
    least: float
    likely: float = math.inf


UNKNOWN = Seconds(0)


@dataclass
class _Running:
    since: float
    is_first: bool  # no job of its method had ended when it began
    whole: Seconds = UNKNOWN  # its duration, by its own account

    def cost(self, whole: Seconds, units: int) -> Seconds:
        """What a unit of other such jobs will take, if this one takes `whole`."""
        return Seconds(max(0, whole.least - WARM_UP * self.is_first) / units, whole.likely / units)


class Estimator:
    """`sizes` takes each dataset's number of values, once that is known."""

    def __init__(self, tasks: Mapping[Hashable, Task]) -> None:
        self.tasks, self.waiting = dict(tasks), Counter(tasks.values())
        self.running: dict[Hashable, _Running] = {}
        self.sizes: dict[str, float] = {}
        self._timed: dict[Method, dict[str, list[Seconds]]] = {}  # for a unit, by dataset
        self._began = math.inf
        self._overhead = math.inf  # the quickest job: the part of a cost that does not grow with the data

    def start(self, job: Hashable, now: float) -> None:
        if (task := self.tasks.get(job)) and job not in self.running:
            self._began = min(self._began, now)
            self.waiting[task] -= 1
            self.running[job] = _Running(now, task.method not in self._timed)

    def foresee(self, job: Hashable, left: Seconds, now: float) -> None:
        """A running job says how long it has left."""
        if running := self.running.get(job):
            running.whole = Seconds(*(now - running.since + seconds for seconds in left))

    def finish(self, job: Hashable, now: float) -> None:
        if running := self.running.get(job):
            task, took = self.tasks[job], now - running.since
            cost = running.cost(Seconds(took, took), task.units)
            self._timed.setdefault(task.method, {}).setdefault(task.dataset, []).append(cost)
            self._overhead = min(self._overhead, took)
        self.drop(job)

    def put_back(self, job: Hashable) -> None:
        """It failed, and will be tried again."""
        if self.running.pop(job, None):
            self.waiting[self.tasks[job]] += 1

    def drop(self, job: Hashable) -> None:
        self.put_back(job)
        if task := self.tasks.pop(job, None):
            self.waiting[task] -= 1

    def left(self, now: float, slots: int) -> Seconds:
        """With `slots` jobs at once. `likely` is infinite while too much of it would be a guess."""
        known, waiting = self._known(now), +self.waiting
        costs = {task: self._cost(task, known) for task in {*waiting, *(self.tasks[job] for job in self.running)}}

        def span(end: int) -> float:
            busy = []
            for job, running in self.running.items():
                said, usual = running.whole, costs[self.tasks[job]]
                whole = said[end] if said.likely < math.inf else max(said.least, usual[end])
                busy.append(max(0, whole - (now - running.since)))
            return _span(busy, [(costs[task][end], count) for task, count in waiting.items()], slots)

        least, likely = span(0), span(1)
        is_sound = likely - least <= max(least * MOST_DOUBT, now - self._began)
        return Seconds(least, likely) if is_sound else Seconds(least)

    def _known(self, now: float) -> dict[Method, dict[str, Seconds]]:
        """The cost of a unit, wherever a job has ended or is running."""
        found: dict[tuple[Method, str], list[Seconds]] = defaultdict(list)
        for method, by_dataset in self._timed.items():
            for dataset, costs in by_dataset.items():
                found[method, dataset] += costs
        floors: dict[tuple[Method, str], list[float]] = defaultdict(list)
        for job, running in self.running.items():
            task = self.tasks[job]
            cost = running.cost(Seconds(*(max(now - running.since, it) for it in running.whole)), task.units)
            if cost.likely < math.inf:
                found[task.method, task.dataset].append(cost)
            else:
                floors[task.method, task.dataset].append(cost.least)

        known: dict[Method, dict[str, Seconds]] = defaultdict(dict)
        for (method, dataset), every in found.items():
            costs = [cost for cost in every if _is_exact(cost)] or every
            # Quick jobs end first, so those that have already outlasted them count too.
            usual = _mean(costs).likely
            longer = [Seconds(floor, floor) for floor in floors.pop((method, dataset), []) if floor > usual]
            known[method][dataset] = _mean(costs + longer)
        for (method, dataset), seconds in floors.items():
            known[method][dataset] = Seconds(fmean(seconds))
        return known

    def _cost(self, task: Task, known: dict[Method, dict[str, Seconds]]) -> Seconds:
        """Its own, or its method's on the dataset nearest in size, or a guess from the methods most like it."""
        by_dataset = known.get(task.method, {})
        own = by_dataset.get(task.dataset, UNKNOWN)
        usual_size = fmean(self.sizes.values()) if self.sizes else 1

        def ratio(source: str) -> float:
            return self.sizes.get(task.dataset, usual_size) / self.sizes.get(source, usual_size)

        def remoteness(source: str) -> tuple[bool, bool, float]:
            return not _is_exact(by_dataset[source]), source != task.dataset, abs(math.log(ratio(source)))

        if timed := [name for name, cost in by_dataset.items() if cost.likely < math.inf]:
            source = min(timed, key=remoteness)
            (least, likely), growth = by_dataset[source], ratio(source)
            fixed = self._overhead / task.units if self._timed else 0
            # Many methods grow more slowly than the data, so a long way up is only a guess.
            least = min(fixed, least) + max(0, least - fixed) * min(growth, math.sqrt(growth))
            likely = min(fixed, likely) + max(0, likely - fixed) * growth
            cost = Seconds(max(own.least, least), max(own.least, likely))
        elif alike := [
            costs[task.dataset].likely
            for method, costs in known.items()
            if method[:2] == task.method[:2] and costs.get(task.dataset, UNKNOWN).likely < math.inf
        ]:
            cost = Seconds(own.least, max(own.least, fmean(alike)))
        else:
            cost = own if task.is_repeated else Seconds(0, 0)
        return Seconds(cost.least * task.units, cost.likely * task.units)


def _is_exact(cost: Seconds) -> bool:
    return cost.least == cost.likely


def _mean(costs: list[Seconds]) -> Seconds:
    return Seconds(*map(fmean, zip(*costs, strict=True)))


def _span(busy: list[float], waiting: list[tuple[float, int]], slots: int) -> float:
    """When the last slot is free, if the waiting jobs, as (seconds, count), fill them from the longest down."""
    ends = sorted(busy + [0.0] * (max(1, slots) - len(busy)))
    for seconds, count in sorted(waiting, reverse=True):
        for _ in range(count):
            heapq.heapreplace(ends, ends[0] + seconds)
    return max(ends)
