rule classify:
    """Predict each split's test rows with one selector and one classifier, at every k."""
    input:
        flow.inputs("classify"),
    output:
        paths.predictions(),
    log:
        paths.log("classify", "{dataset}", "{selector}", "{classifier}"),
    priority: flow.priority("classify")
    threads: flow.threads("classify")
    resources:
        **flow.resources("classify"),
    run:
        flow.run("classify", wildcards, threads)


rule measure:
    """Score the stored predictions."""
    input:
        flow.inputs("measure"),
    output:
        paths.measures,
    log:
        paths.log("measure", "{dataset}"),
    threads: flow.threads("measure")
    resources:
        **flow.resources("measure"),
    run:
        flow.run("measure", wildcards, threads)


rule verdict:
    """Fail, after all else is written, if a selector refused its data."""
    input:
        flow.inputs("verdict"),
    output:
        paths.complete,
    log:
        paths.log("verdict"),
    localrule: True
    threads: flow.threads("verdict")
    resources:
        **flow.resources("verdict"),
    run:
        flow.run("verdict", wildcards, threads)
