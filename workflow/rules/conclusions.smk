rule headline:
    """Pick one dataset's best method, and correct its AUC for the picking."""
    input:
        session.needs(records.HEADLINE),
    output:
        session.path(records.HEADLINE),
    log:
        session.log(records.HEADLINE),
    run:
        session.run(records.HEADLINE, wildcards)


rule signature:
    """Run the chosen method on all samples, for the signature and the model."""
    input:
        session.needs(records.SIGNATURE),
    output:
        session.path(records.SIGNATURE),
        session.path(records.SIGNATURE_TABLE),
        session.path(records.MODEL),
    log:
        session.log(records.SIGNATURE),
    run:
        session.run(records.SIGNATURE, wildcards)


rule permute:
    """Repeat one dataset's whole study on shuffled labels."""
    input:
        session.needs(records.PERMUTATION),
    output:
        session.path(records.PERMUTATION),
    log:
        session.log(records.PERMUTATION),
    run:
        session.run(records.PERMUTATION, wildcards)
