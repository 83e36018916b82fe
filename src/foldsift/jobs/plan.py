"""What a run has to do, in words: two lines before a real run, and a summary in place of a dry run's listing."""

import json
import os
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from foldsift.jobs.batches import is_new
from foldsift.jobs.config import Config
from foldsift.jobs.progress import InnerLogs
from foldsift.jobs.stamps import Stamp, dataset_and_receipt

COUNTED = {  # by the folder of their records
    "selections": "selections",
    "evaluations": "evaluations",
    "difficulty": "evaluations",
    "permutations": "permutations",
}
ONE = {"batches": "batch"}
DERIVED = {"methods", "learners", "rests on", "config"}  # keys of a stamp that only follow from other stamps
NAMED = {"dataset", "validation", "selector", "learner", "rater"}  # the kinds of stamp that a user knows by name
MOST_CHANGES = 6


def in_brief(config: Config, jobs: list[Any], root: Path, inner_logs: InnerLogs) -> str:
    """A batch decides for itself which of its records are out of date, so they count only if it has none."""
    design, counts, n_whole = config.design, Counter[str](), sum(job.name == "batch" for job in jobs)
    for job in jobs:
        records = list(inner_logs(job).values())
        if records and not is_new(records):
            counts["batches"] += 1
        else:
            folders = (os.path.relpath(path, root).split("/")[1:-1] for path in records or job.output)
            counts.update(COUNTED[names[0]] for names in folders if names and names[0] in COUNTED)
    kinds = [kind for kind in dict.fromkeys([*COUNTED.values(), "batches"]) if counts[kind]]
    work = " and ".join(f"{counts[kind]:,} {kind if counts[kind] > 1 else ONE.get(kind, kind[:-1])}" for kind in kinds)
    whole = f", {n_whole:,} of them batches of many records" if n_whole > 1 else ""
    return (
        f"Study: {len(config['datasets'])} dataset(s) x {len(design.folds)} folds x "
        f"{len(design.selectors)} selector(s) x {len(design.learners)} learner(s).\n"
        f"Still to do: {work or 'no selection or evaluation'}. This run has {len(jobs):,} jobs{whole}."
    )


def dry_run(workflow: Any, config: Config, root: Path, stamps: list[Stamp], inner_logs: InnerLogs) -> str:
    """`stamps` are those that the run would write."""
    dag, jobs = workflow.dag, list(workflow.dag.needrun_jobs())
    unwritten = tuple(stamp.path for stamp in stamps if not (root / stamp.path).exists())
    unsettled = set(
        dag.bfs(dag.depending, *(job for job in jobs if any(path.endswith(unwritten) for path in job.input)))
    )
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for job in jobs:
        reasons[job.name][_why(job, dag.reason(job).forced, job in unsettled)] += 1

    lines = [in_brief(config, jobs, root, inner_logs), "", f"  {'Rule':<16}{'Jobs':>7}  Why"]
    for name in (rule.name for rule in workflow.rules if rule.name in reasons):
        counts = reasons[name]
        why = ", ".join(
            f"{count:,} {reason}" if len(counts) > 1 else reason for reason, count in sorted(counts.items())
        )
        lines.append(f"  {name:<16}{counts.total():>7,}  {why}".rstrip())
    lines.append("")
    if changes := list(dict.fromkeys(filter(None, (_change(stamp, root) for stamp in stamps)))):
        more = f"; and {len(changes) - MOST_CHANGES:,} more" * (len(changes) > MOST_CHANGES)
        lines.append(f"Changed since the last run: {'; '.join(changes[:MOST_CHANGES])}{more}.")
    return "\n".join([*lines, "This was a dry run. Add --verbose to list every job."])


def _why(job: Any, is_forced: bool, has_new_settings: bool) -> str:
    if job.name == "check":
        return "precedes any change"
    if not job.output:
        return "the target"
    if not all(Path(path).exists() for path in job.output):
        return "new" if has_new_settings and not any(Path(path).exists() for path in job.output) else "missing"
    return "forced" if is_forced else "changed settings" if has_new_settings else "changed input"


def _change(stamp: Stamp, root: Path) -> str:
    """How a stamp differs from the one that it replaces, as in "selector ttest (k)". Empty if it replaces none."""
    if not (earlier := next((root / stamp.path).parent.glob("*.json"), None)):
        return ""
    try:
        then, now = json.loads(earlier.read_bytes()), json.loads(json.dumps(stamp.content, default=str))
    except ValueError:
        return ""
    differing = [key for key in now | then if key not in DERIVED and now.get(key) != then.get(key)]
    keys = ", ".join(dict.fromkeys("code" if key.startswith("foldsift.") else key for key in differing))
    if not keys and stamp.kind == "dataset" and dataset_and_receipt(root, stamp.name)[0].exists():
        keys = "its files"
    return f"{stamp.kind} {stamp.name} ({keys})" if keys and stamp.kind in NAMED else keys
