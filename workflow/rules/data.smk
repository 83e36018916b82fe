rule fetch:
    """Download one dataset into the user's cache."""
    input:
        session.needs(records.DOWNLOAD),
    output:
        session.path(records.DOWNLOAD),
    log:
        session.log(records.DOWNLOAD),
    localrule: True
    run:
        session.run(records.DOWNLOAD, wildcards)


rule read:
    """Read one dataset from the user's file."""
    input:
        session.needs(records.DESCRIPTION),
    output:
        session.path(records.DESCRIPTION),
        session.path(records.DATASET),
    log:
        session.log(records.DESCRIPTION),
    localrule: True
    run:
        session.run(records.DESCRIPTION, wildcards)


rule check:
    """Check every method and dataset. No fit starts before this passes."""
    input:
        session.needs(records.CHECKED),
    output:
        session.path(records.CHECKED),
    log:
        session.log(records.CHECKED),
    localrule: True
    run:
        session.run(records.CHECKED, wildcards)


rule split:
    """Choose one fold's held-out samples."""
    input:
        session.needs(records.SPLIT),
    output:
        session.path(records.SPLIT),
    log:
        session.log(records.SPLIT),
    localrule: True
    run:
        session.run(records.SPLIT, wildcards)
