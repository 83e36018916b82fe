"""Running a command in a fresh process that has its slow imports behind it. This halves the suite's time."""

import atexit
import multiprocessing
import os
import subprocess
import sys
import tempfile
from importlib import import_module

ENTRY_POINTS = {"snakemake": "snakemake.cli", "foldsift": "foldsift.cli.main"}
CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload([*ENTRY_POINTS.values(), "snakemake.workflow", "foldsift.jobs", "foldsift.report.page"])


def _child(arguments, folder, environment, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0], sys.argv = environment["PYTHONPATH"].split(os.pathsep), arguments
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY), number)
    try:
        import_module(ENTRY_POINTS[arguments[0]]).main()
    finally:
        atexit._run_exitfuncs()


def run_forked(arguments, folder, environment):
    with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as err:
        process = CONTEXT.Process(target=_child, args=(arguments, folder, environment, (out.name, err.name)))
        process.start()
        process.join()
        return subprocess.CompletedProcess(arguments, process.exitcode, out.read(), err.read())
