"""Running the workflow as a user does."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from tests.samples import ROOT, base_frame
from tests.workflow.forked import ENTRY_POINTS, run_forked

ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT),
}
SMALL = {
    "datasets": {"base": {"path": "base.csv"}},
    "selectors": ["greedy-bayes"],
    "learners": ["bayes"],
    "difficulty": False,
    "outer": {"repeats": 1, "folds": 3},
}


def write_study(folder, frame=None, **settings):
    folder.mkdir(exist_ok=True)
    (base_frame() if frame is None else frame).to_csv(folder / "base.csv", index=False)
    return write_config(folder, **settings)


def write_config(folder, **settings):
    (folder / "study.yaml").write_text(json.dumps(SMALL | settings))
    return folder


def command(*options, config="study.yaml", cores=1):
    return ["snakemake", *options, "-s", str(ROOT / "Snakefile"), "--cores", str(cores), "--configfile", str(config)]


def call(arguments, folder, status=0, **options):
    """With options for `subprocess`, it starts a real command."""
    if options or arguments[0] not in ENTRY_POINTS:
        done = subprocess.run(arguments, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, **options)
    else:
        done = run_forked(arguments, folder, ENVIRONMENT)
    assert done.returncode == status, done.stderr
    return done


def run(folder, *options, status=0, **settings):
    return call(command(*options, **settings), folder, status)


def result_files(folder):
    root = folder / "results"
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {name: path for name, path in files.items() if not name.startswith((".", "logs"))}


def contents(folder):
    """Provenance is left out: it holds the paths of the inputs."""
    return {name: path.read_bytes() for name, path in result_files(folder).items() if name != "provenance.json"}


def stamps(folder):
    return {name: (path.stat().st_mtime_ns, path.stat().st_ino) for name, path in result_files(folder).items()}


def changed(folder, before):
    return {name for name, stamp in stamps(folder).items() if before.get(name) != stamp}


def table(folder, name):
    return pd.read_csv(folder / f"results/tables/{name}.tsv", sep="\t")


def fits(names):
    """Without the summaries."""
    return {
        name
        for name in names
        if re.match(r"[^/]+/(splits|preparations|chains|selections|evaluations|difficulty|permutations)/", name)
    }


def check_that_only_the_failed_fold_is_redone(folder, *options):
    frame = base_frame()
    frame.loc[0, "g0"] = 99
    learner = {"name": "frail", "use": "tests.workflow.estimators.FailsOnOneFold", "fault": str(folder / "fault")}
    datasets = {"base": {"path": "base.csv", "prepare": "none"}}  # clipping would hide the 99
    write_study(folder, frame, datasets=datasets, selectors=["all"], learners=["bayes", learner], batch={"folds": 2})
    (folder / "fault").touch()
    message = run(folder, *options, status=1).stderr
    (failed,) = re.findall(r"^  results/(.*\.json)$", message, re.MULTILINE)
    assert "Traceback" not in message
    assert "RuntimeError: failed on purpose" in (folder / re.search("Log: (.*)", message)[1]).read_text()
    assert len(list(folder.glob("results/base/evaluations/*/all/*.json"))) == 5
    assert not list(folder.glob("results/tables/*"))

    (folder / "fault").unlink()
    before = stamps(folder)
    call(message.splitlines()[-1], folder, shell=True)
    assert fits(changed(folder, before)) == {failed}
    assert not changed(folder, before) & set(before)
    assert len(table(folder, "auc")) == 2
