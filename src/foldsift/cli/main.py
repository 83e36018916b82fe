"""The commands and their options."""

import json
import re
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from foldsift import __version__
from foldsift.core.errors import InputError
from foldsift.core.process import tune_process

CLASS_OPTIONS = [
    click.option("--positive", metavar="CLASS", help="The class to detect.  [default: the disease, or the smaller]"),
    click.option("--classes", nargs=2, metavar="A B", help="Keep only these two classes."),
    click.option(
        "--group", metavar="COLUMN", help="A column, such as the patient, whose samples stay together; or none."
    ),
    click.option("--batch", metavar="COLUMN", help="The batch column, or none.  [default: one named like it]"),
    click.option("--covariates", multiple=True, metavar="A,B", help="Clinical columns, such as age,sex."),
]
READER_OPTIONS = [
    click.option("--label", metavar="COLUMN", help="The class column, here or in the sample sheet.  [default: class]"),
    click.option("--samples", metavar="SHEET", help="A sample sheet, joined by sample ID, or a CLS file."),
    click.option("--id", metavar="COLUMN", help="The column of IDs: the features', if samples are in columns."),
    click.option("--exclude", multiple=True, metavar="NAME", help="Leave out a column, feature or sample. Repeatable."),
    click.option("--include", multiple=True, metavar="NAME", help="Make a column a feature after all. Repeatable."),
    click.option("--quantity", metavar="TEXT", help="Which to read, if each sample has several columns."),
    click.option("--long", nargs=3, metavar="SAMPLE FEATURE VALUE", help="The columns of a long table."),
    click.option("--missing", multiple=True, metavar="WORD", help="Another word for a missing value. Repeatable."),
    click.option("--names", metavar="COLUMN|FILE", help="Labels, such as gene symbols, to show beside feature IDs."),
    click.option("--samples-in", type=click.Choice(["rows", "columns"]), help="Only needed if asked for."),
    click.option("--worksheet", metavar="NAME", help="The worksheet of an Excel file that has several."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark. Only needed if asked for."),
    click.option("--log/--no-log", default=None, help="Take log2(x + 1), or log2(x) if zero means missing."),
    click.option("--zero-is-missing/--zero-is-measured", default=None, help="[default: measured, except in MaxQuant]"),
]


def with_options(options: list[Callable[..., Any]]) -> Callable[..., Any]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def source_of(data: str, options: dict[str, Any]) -> dict[str, Any]:
    """A dataset's entry in a config."""
    if Path(data).exists():
        origin: dict[str, Any] = {"path": data}
    elif found := re.fullmatch(r"(?:geo:)?(GSE\d+(?:-GPL\d+)?)", data, re.I):
        origin = {"geo": found[1].upper()}
    elif found := re.fullmatch(r"openml:(\d+)", data, re.I):
        origin = {"openml": int(found[1])}
    elif re.match("https?://", data):
        origin = {"url": data}
    else:
        raise InputError(f"{data}: there is no such file. Give a path, a GEO series (GSE1456), openml:ID or a URL.")
    if options.get("covariates"):
        options = options | {"covariates": [name.strip() for text in options["covariates"] for name in text.split(",")]}
    return origin | given(options)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Those that the user gave, as a config would hold them."""
    used = {key: value for key, value in options.items() if value is not None and value != ()}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in used.items()}


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def commands() -> None:
    """Find a small set of features that predicts two classes, and measure it honestly.

    \b
    foldsift inspect table.xlsx                 show how a file is read
    foldsift run table.xlsx --label diagnosis   run the study
    foldsift predict results/table/model.json new.csv
    foldsift run                                run the demo

    Exit status: 0 done, 1 a job failed, 2 bad input.
    """


@commands.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DATA] [SNAKEMAKE OPTIONS]...")
@click.option("--configfile", metavar="FILE", help="Run this config instead of DATA.")
@click.option("--out", metavar="DIR", help="The results folder.  [default: results]")
@click.option("--overwrite", is_flag=True, default=None, help="Replace the results of another study in that folder.")
@click.option("--folds", type=int, metavar="N", help="The folds of the cross-validation.  [default: 5]")
@click.option(
    "--permutations", type=int, metavar="N", help="Repeat the study on N shuffles of the labels, for a p-value."
)
@click.option("--size", type=int, metavar="N", help="The panel's size.  [default: the smallest that does as well]")
@click.option("--specificity", type=float, metavar="SHARE", help="Cut off here.  [default: equal to the sensitivity]")
@click.option("--full", is_flag=True, help="Add every wrapper and learner, and rate the difficulty.")
@click.option("--prepare", type=click.Choice(["auto", "none"]), help="Scale, log, fill and clip.  [default: auto]")
@click.option("--validation", metavar="DATA", help="Another cohort, to test the final model on.")
@click.option("--validation-samples", metavar="SHEET", help="Its sample sheet, if it has one of its own.")
@click.option(
    "--recentre", is_flag=True, default=None, help="Align that cohort, from another platform, to the training values."
)
@with_options(CLASS_OPTIONS + READER_OPTIONS)
def run(arguments: tuple[str, ...], configfile: str | None, full: bool, **options: Any) -> None:
    """Run a study on DATA: a file, a folder of spectra, a GEO series, openml:ID or a URL.

    The config is written beside the results, to edit and run again with --configfile.
    Options that are not listed here go to Snakemake, as do --cores (default: all) and --dry-run.
    """
    from foldsift.cli.launch import launch, snakemake_options, study_of

    parser, snakemake = snakemake_options(list(arguments))

    def taken(**names: str) -> dict[str, Any]:
        """These options, under their keys in a config."""
        return given({key: options.pop(name) for key, name in names.items()})

    settings = taken(output="out", overwrite="overwrite", permutations="permutations")
    sections = {"outer": taken(folds="folds"), "signature": taken(size="size", specificity="specificity")}
    settings |= {key: section for key, section in sections.items() if section}
    if (cohort := taken(samples="validation_samples", recentre="recentre")) and not options["validation"]:
        raise InputError("--validation-samples and --recentre describe the cohort that --validation names.")
    options["validation"] = options["validation"] and source_of(options["validation"], cohort)
    if not configfile and snakemake.targets:
        settings = study_of(source_of(snakemake.targets.pop(0), options), full) | settings
    elif given(options) or full:
        raise InputError(
            "Options such as --label describe DATA, which must come first. With --configfile, put them in that file."
        )
    launch(parser, snakemake, configfile, settings)


@commands.command()
@click.argument("data")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@with_options(CLASS_OPTIONS + READER_OPTIONS)
def inspect(data: str, as_json: bool, **options: Any) -> None:
    """Show how DATA is read: its features, classes and groups, and what was set aside."""
    from foldsift.readers.inspection import inspect_file
    from foldsift.readers.options import Options
    from foldsift.readers.sources import resolve

    source = resolve(source_of(data, options))
    facts = inspect_file(Path(source.pop("path")), Options.given(source))
    click.echo(json.dumps(facts, ensure_ascii=False, indent=2) if as_json else _readable(facts))


@commands.command()
@click.argument("model")
@click.argument("data")
@click.option("--recentre", is_flag=True, help="Align a whole cohort from another platform to the training values.")
@with_options(READER_OPTIONS)
def predict(model: str, data: str, recentre: bool, **options: Any) -> None:
    """Score the samples in DATA with MODEL, a run's model.json. Prints sample, score, class and probability as TSV.

    Features are matched by ID, and transformed as in training. If DATA has labels, how well it did goes to stderr.
    """
    import pandas as pd

    from foldsift.readers.sources import resolve
    from foldsift.report.formats import to_tsv
    from foldsift.study import prediction

    source = resolve(source_of(data, options))
    scored = prediction.predict(model, source.pop("path"), recentre=recentre, **source)
    columns = {"sample": scored.samples, "score": scored.scores, "class": scored.classes}
    click.echo(to_tsv(pd.DataFrame(columns | {"probability": scored.probabilities})), nl=False)
    for note in scored.notes:
        click.echo(note, err=True)


def _readable(facts: dict[str, Any]) -> str:
    def counted(classes: dict[str, int]) -> str:
        return ", ".join(f"{name} ({count})" for name, count in classes.items())

    samples, features = (", ".join(name[:24] for name in facts["ends"][key]) for key in ("samples", "features"))
    lines = [
        f"Samples:         {facts['samples']:,}, in {facts['samples_in']}: {samples}",
        f"Features:        {facts['features']:,}: {features}",
        *[f"Their names:     {', '.join(name[:24] for name in facts['names'])}, ..."] * bool(facts["names"]),
        f"Classes:         {counted(facts['classes']) or 'none found'}",
        f"Positive class:  {facts['positive'] or 'none'}",
        f"Groups:          {facts['groups'] if facts['groups'] < facts['samples'] else 'none'}",
        f"Missing values:  {facts['missing']:,}",
    ]
    if facts["label_candidates"] and not facts["positive"]:
        lines += [
            "Possible labels:",
            *(f"  {name}: {counted(found)}" for name, found in facts["label_candidates"].items()),
        ]
    return "\n".join(lines + facts["notes"])


def main() -> None:
    tune_process()
    try:
        commands(prog_name="foldsift")
    except InputError as error:
        click.echo(error, err=True)
        sys.exit(2)
