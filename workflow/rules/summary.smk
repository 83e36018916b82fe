rule tables:
    """Aggregate all folds into the tables."""
    input:
        session.needs(records.TABLES),
    output:
        session.files(records.TABLES),
    log:
        session.log(records.TABLES),
    localrule: True
    run:
        session.run(records.TABLES, wildcards)


rule report_page:
    """Draw the figures and write report.html."""
    input:
        session.needs(records.REPORT),
    output:
        session.files(records.REPORT),
    log:
        session.log(records.REPORT),
    localrule: True
    run:
        session.run(records.REPORT, wildcards)
