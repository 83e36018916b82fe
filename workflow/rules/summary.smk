OUTCOMES = {
    "descriptions": for_each_dataset(rules.read.output.description),
    "folds": for_each_dataset(rules.gather.output, part="folds"),
    "difficulty": for_each_dataset(rules.gather.output, part="difficulty") if DESIGN.raters else [],
    "permutations": for_each_dataset(rules.gather.output, part="permutations") if DESIGN.permutations else [],
    "headlines": for_each_dataset(rules.headline.output),
    "signatures": for_each_dataset(rules.signature.output.record),
    "validations": for_each_dataset(rules.validate.output, COHORTS),
}


rule tables:
    """Aggregate all datasets into the tables."""
    input:
        **OUTCOMES,
        receipts=for_each_dataset(rules.read.output.receipt),
        downloads=for_each_dataset(rules.fetch.output, [name for name in DATASETS if "path" not in DATASETS[name]]),
        settings=stamp("tables"),
    output:
        files=[
            report(f"<results>/tables/{file}", category="Tables", labels={"table": file})
            for file in table_files(table_names(DESIGN, len(DATASETS), bool(COHORTS)))
        ],
        provenance="<results>/provenance.json",
        record="<results>/.state/tables.json",
    log:
        "<results>/logs/tables.log",
    localrule: True
    run:
        jobs.tables(input, DESIGN, CONFIG.of_results, **output, log=log[0])


rule report_page:
    """Draw the figures and write report.html."""
    input:
        **OUTCOMES,
        datasets=for_each_dataset(rules.read.output.dataset),
        tables=rules.tables.output.record,
        figures=stamp("figures"),
    output:
        page=report("<results>/report.html", category="Report", labels={"page": "report.html"}),
        record="<results>/.state/report.json",
    log:
        "<results>/logs/report.log",
    localrule: True
    run:
        jobs.report(input, DESIGN, list(DATASETS), **output, log=log[0])
