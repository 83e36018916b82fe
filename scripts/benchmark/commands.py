"""Whole runs, through the command line, Snakemake and Python."""

import statistics
import sys

from bench import OURS, ROOT, Bench, header, row, simulate, two_at_once

from foldsift.cli.launch import USUAL

COHORTS = [
    "hatzis_breast",
    "qin_t2d",
    "bahr_copd",
    "bild_breast_er",
    "luo_autism",
    "lenz_dlbcl",
    "bullinger_aml",
    "breast_er_expo_vdx",
    "nki_150_clinical",
    "jacobs_ibd_metabolome",
    "bladderbatch",
    "pickrell_sex",
    "gtex_cortex",
    "bader_alzheimer",
    "ssi_proteomics",
    "charlson_throat",
    "witten_cervical",
]  # the slowest first


def cohorts(bench: Bench) -> None:
    """CPU time on one core. The baseline's default run is the whole grid, so it stands beside both."""
    kinds = {"baseline": (bench.baseline, ""), "full": (OURS, "--full"), "default": (OURS, "")}

    def seconds(name: str, kind: str) -> float:
        venv, option = kinds[kind]
        cpu = bench.run(venv, f"foldsift run {bench.table(name)} --out {kind}/{name} --cores 1 {option}").cpu
        print(f"{name}, {kind}: {cpu:.1f} s", file=sys.stderr, flush=True)
        return cpu

    bench.run(OURS, f"foldsift run {bench.table(COHORTS[-1])} --out warm-up --full")
    runs = [(name, kind) for name in COHORTS for kind in kinds]
    found = dict(zip(runs, two_at_once(seconds, *zip(*runs, strict=True)), strict=True))
    shares = {(name, kind): found[name, kind] / found[name, "baseline"] for name, kind in runs}
    header("Cohort", "Baseline, s", "Default, s", "Share", "`--full`, s", "Share")
    for name in COHORTS:
        cells = [f"{found[name, kind]:.1f} | {shares[name, kind]:.2f}" for kind in ("default", "full")]
        row(name, f"{found[name, 'baseline']:.0f}", *cells)
    means = [statistics.geometric_mean(shares[name, kind] for name in COHORTS) for kind in ("default", "full")]
    row("Geometric mean", "", *(f" | **{mean:.2f}**" for mean in means))


def interfaces(bench: Bench) -> None:
    """Wall time. Cold means an empty kernel cache."""
    real, large = bench.table("bild_breast_er"), bench.written("large", *simulate(400, 35_000))
    demo, run = f"snakemake -s {ROOT / 'Snakefile'}", f"foldsift run {real} --out mine"
    in_python = f"import foldsift as f; f.run_study(f.read_dataset('{real}'), cores=2, **{USUAL})"
    steps = {
        "Demo, cold": f"{demo} --cores 2",
        "Demo, finished": f"{demo} --cores 2",
        "Demo, start-up and the report alone": f"rm results/report.html && {demo} --cores 2",
        "Demo, warm": f"rm -r results && {demo} --cores 2",
        "Demo, warm, one core": f"rm -r results && {demo} --cores 1",
        "`foldsift --help`": "foldsift --help",
        "`foldsift run -n`": f"{run} -n",
        "`foldsift run`, first after the demo": f"{run} --cores 2",
        "`foldsift run`, warm": f"rm -r mine && {run} --cores 2",
        "The same study by `run_study`": f'python -c "{in_python}"',
        "Two permutations more": f"{run} --cores 2 --permutations 2",
        "`foldsift predict`": f"foldsift predict mine/bild_breast_er/model.json {real}",
        "`foldsift inspect`, 400 x 35,000": f"foldsift inspect {large}",
    }
    header("Command", "Seconds")
    for title, command in steps.items():
        row(title, f"{bench.run(OURS, command, cache=bench.scratch / 'cache').wall:.1f}")


def large(bench: Bench) -> None:
    """`foldsift run` on two cores, and for the shorter studies on one."""
    studies = {
        "bild_breast_er, `--full`": (f"{bench.table('bild_breast_er')} --full", True),
        "nki_150_clinical, `--full`": (f"{bench.table('nki_150_clinical')} --full", True),
        "400 x 35,000": (bench.written("wide", *simulate(400, 35_000)), False),
        "1,000 x 20,000": (bench.written("large", *simulate(1000, 20_000)), False),
        "20,000 x 10": (bench.written("tall", *simulate(20_000, 10)), False),
    }
    header("Study", "Two cores, s", "CPU, s", "Peak, GB", "One core, s", "Gain")
    for title, (data, also_alone) in studies.items():
        command = f"rm -rf out && foldsift run {data} --out out --cores"
        both, alone = bench.run(OURS, f"{command} 2"), ["", ""]
        if also_alone:
            seconds = bench.run(OURS, f"{command} 1").wall
            alone = [f"{seconds:.0f}", f"**{seconds / both.wall:.2f}x**"]
        row(title, f"{both.wall:.0f}", f"{both.cpu:.0f}", f"{both.gigabytes:.2f}", *alone)
