rule chains:
    """Run one fold's SVM-RFE chains, which multistart, JOIN and ENSEMBLE then share."""
    input:
        session.needs(records.CHAINS),
    output:
        session.path(records.CHAINS),
    log:
        session.log(records.CHAINS),
    run:
        session.run(records.CHAINS, wildcards)


rule select:
    """Select features on one fold's training samples."""
    input:
        session.needs(records.SELECTION),
    output:
        session.path(records.SELECTION),
    log:
        session.log(records.SELECTION),
    run:
        session.run(records.SELECTION, wildcards)


rule evaluate:
    """Fit one learner on one fold's selected features, and score the held-out samples."""
    input:
        session.needs(records.EVALUATION),
    output:
        session.path(records.EVALUATION),
    log:
        session.log(records.EVALUATION),
    run:
        session.run(records.EVALUATION, wildcards)


rule rate_difficulty:
    """Fit one of the six difficulty learners on all features, and score the held-out samples."""
    input:
        session.needs(records.DIFFICULTY),
    output:
        session.path(records.DIFFICULTY),
    log:
        session.log(records.DIFFICULTY),
    run:
        session.run(records.DIFFICULTY, wildcards)
