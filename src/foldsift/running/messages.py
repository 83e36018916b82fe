"""What a run says at its start and its end."""

import shlex
import sys
from collections import Counter
from collections.abc import Collection, Iterable

from foldsift import records
from foldsift.config import Config
from foldsift.records import Store, log_of
from foldsift.running import worker
from foldsift.running.plan import Task

COUNTED = {"select": "selections", "evaluate": "evaluations", "permute": "permutations"}
MOST_LISTED = 20


def amount_of_work(config: Config, pending: Collection[Task], n_jobs: int) -> str:
    counts = Counter(task.job for task in pending)
    work = " and ".join(f"{counts[job]:,} {name}" for job, name in COUNTED.items() if counts[job])
    return (
        f"Study: {len(config['datasets'])} dataset(s) x {len(config.folds)} folds x "
        f"{len(config.selectors)} selector(s) x {len(config.learners)} learner(s).\n"
        f"Still to do: {work or 'only the summaries'}. This run has {n_jobs:,} jobs."
    )


def datasets_read(config: Config, store: Store) -> str:
    lines = []
    for name in config["datasets"]:
        facts = store.read(records.DESCRIPTION.format(dataset=name))
        classes = ", ".join(f"{count} {label}" for label, count in facts["classes"].items())
        shape = f"{facts['samples']:,} samples ({classes}) x {facts['features']:,} features"
        lines += [f"  {name}: {shape}; positive: {facts['positive']}", *(f"    {note}" for note in facts["notes"])]
    return "\n".join(lines)


def logged(store: Store, names: Iterable[str], kind: str) -> dict[str, str]:
    """The first paragraph of each of these records' logs that starts with `kind`."""
    logs = {name: store.root / log_of(name) for name in names}
    starts = {name: log.read_text("utf-8").partition("\n\n")[0].strip() for name, log in logs.items() if log.exists()}
    return {name: start for name, start in starts.items() if start.startswith(kind)}


def failure_list(store: Store, causes: dict[str, str], other_logs: list[str]) -> str:
    """`other_logs` belong to jobs that ended without a cause of their own."""
    lines = [f"\n{len(causes):,} job(s) failed:"] if causes else []
    for record, cause in list(causes.items())[:MOST_LISTED]:
        lines += [f"  {store.root / record}", f"    {cause.removeprefix(worker.FAILED)}"]
        lines += [f"    Log: {store.root / log_of(record)}"]
    if len(causes) > MOST_LISTED:
        lines.append(f"  ... and {len(causes) - MOST_LISTED:,} more, with their logs in {store.root / 'logs'}")
    if other_logs:
        lines += [
            "Some jobs were stopped from outside, perhaps for memory or time. See:",
            *(f"  {log}" for log in other_logs),
        ]
    # Forcing again would redo what has just succeeded.
    command = [word for word in sys.argv if word not in ("-F", "--forceall")]
    if command[0].endswith("__main__.py"):
        command[:1] = [sys.executable, "-m", "snakemake"]
    missing = "report was" if store.key_of(records.TABLES) else "tables were"
    lines += [f"The study is not complete, and its {missing} not built. This redoes only what is missing:"]
    return "\n".join([*lines, f"  {shlex.join(command)}"])
