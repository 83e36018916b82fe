"""Tasks grouped into cluster submissions.

Snakemake's own job groups start it afresh for every member, and delete all members' output when one fails.
"""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from foldsift import records
from foldsift.records import Store
from foldsift.running.plan import Plan, Task
from foldsift.running.worker import JobError, is_current, run_task


class Batches:
    """A batch is some strands of one dataset. A strand, such as a fold, is tasks that run in order."""

    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan, self.store = plan, store

    @cached_property
    def strands(self) -> dict[str, list[list[Task]]]:
        """By batch. The numbers are the same in every process that reads the config."""
        by_kind: dict[tuple[str, str], dict[str, list[Task]]] = defaultdict(lambda: defaultdict(list))
        for task in self.plan.tasks.values():
            if task.strand:
                kind, name = task.strand
                by_kind[task.arguments["dataset"], kind][name].append(task)
        batches = []
        for (_, kind), by_name in by_kind.items():
            strands, size = list(by_name.values()), self.plan.config["batch"].get(kind, 1)
            batches += [strands[start : start + size] for start in range(0, len(strands), size)]
        return {str(number): strands for number, strands in enumerate(batches, 1)}

    @cached_property
    def batch_of(self) -> dict[str, str]:
        return {task.record: batch for batch in self.strands for task in self.tasks(batch)}

    def tasks(self, batch: str) -> list[Task]:
        return [task for strand in self.strands[batch] for task in strand]

    def run(self, batch: str, threads: int) -> None:
        """Does all it can. A retry then finds only the failed tasks left to do."""
        with ThreadPoolExecutor(threads) as pool:
            failed = [record for found in pool.map(self._run_strand, self.strands[batch]) for record in found]
        if failed:
            raise JobError(f"{len(failed)} task(s) failed or could not start, the first being {failed[0]}.")

    def _run_strand(self, tasks: list[Task]) -> list[str]:
        failed: list[str] = []
        for task in tasks:
            if any(need in task.needs for need in failed):
                failed.append(task.record)
            elif not is_current(task, self.store):
                try:
                    run_task(task, self.store)
                except JobError:
                    failed.append(task.record)
        return failed

    def memory_mb(self, batch: str, threads: int, attempt: int) -> int:
        """The program, the dataset, and for each thread the copies and the sample-by-sample arrays of a fit."""
        n, p = self._shape(batch)
        return round(700 + (8 * n * p * (1 + 5 * threads) + 60 * n * n * threads) / 1e6) * 2 ** (attempt - 1)

    def minutes(self, batch: str, attempt: int) -> int:
        """About ten times what the slowest built-in selector takes on hard data."""
        n, p = self._shape(batch)
        fits = sum(task.fits for task in self.tasks(batch))
        return round(10 + fits * n * p * max(1, n / 300) / 5e6) * 3 ** (attempt - 1)

    def _shape(self, batch: str) -> tuple[int, int]:
        """Snakemake asks again just before it submits, when the dataset has been read."""
        record = records.DESCRIPTION.format(dataset=self.tasks(batch)[0].arguments["dataset"])
        facts = self.store.read(record) if self.store.key_of(record) else {"samples": 0, "features": 0}
        return facts["samples"], facts["features"]
