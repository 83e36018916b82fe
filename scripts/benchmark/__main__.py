"""Every feature through every interface, beside WEKA, scikit-learn, abess and an earlier foldsift.

Usage: uv run --with abess python scripts/benchmark --data FOLDER --baseline VENV [PART...]

FOLDER holds NAME.csv.xz for the real datasets, at any depth. VENV has the foldsift to compare with. All parts take
about an hour on two cores, and need Linux, Java 17 and 2 GB of disk. Each prints tables for docs/speed.md.
"""

import argparse
import tempfile
import warnings
from pathlib import Path

import commands
import fits
import paper
import reading
import rivals
import wrappers
from bench import Bench
from threadpoolctl import threadpool_limits

PARTS = {
    "wrappers": wrappers.against_weka,
    "rivals": rivals.against_libraries,
    "long": fits.long_fits,
    "methods": fits.every_method,
    "growth": fits.growth,
    "reading": reading.against_libraries,
    "cohorts": commands.cohorts,
    "interfaces": commands.interfaces,
    "large": commands.large,
    "paper": paper.study,
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default, all")
parser.add_argument("--data", type=Path, required=True)
parser.add_argument("--baseline", type=Path, required=True)
parser.add_argument("--repeats", type=int, default=4, help="of the outer folds, in the study of the paper's size")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")

warnings.simplefilter("ignore")
threadpool_limits(1)
for part in arguments.parts or PARTS:
    print(f"\n## {part}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[part](Bench(arguments.data.resolve(), arguments.baseline.resolve(), Path(scratch), arguments.repeats))
