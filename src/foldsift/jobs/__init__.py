"""What the rules call. Each function takes paths and plain values, and writes its rule's output.

The modules beside them hold the config, the records, the stamps, the output folder and the console.
"""

from foldsift.jobs.batches import batch, plan_batch
from foldsift.jobs.checking import check
from foldsift.jobs.conclusions import headline, quick_test, signature
from foldsift.jobs.data import fetch, read
from foldsift.jobs.folds import chains, evaluate, prepare, select, split
from foldsift.jobs.gathering import gather
from foldsift.jobs.permutations import permute
from foldsift.jobs.summary import report, tables
from foldsift.jobs.validation import validate

__all__ = [
    "batch",
    "chains",
    "check",
    "evaluate",
    "fetch",
    "gather",
    "headline",
    "permute",
    "plan_batch",
    "prepare",
    "quick_test",
    "read",
    "report",
    "select",
    "signature",
    "split",
    "tables",
    "validate",
]  # fmt: skip
