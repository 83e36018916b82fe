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
