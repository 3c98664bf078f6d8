rule score:
    """Run a selector on the training rows of each split."""
    input:
        flow.inputs("score"),
    output:
        paths.selection("score"),
    log:
        paths.log("score", "{dataset}", "{selector}", "{share}"),
    priority: 10**6  # before any classifier, since each unblocks several
    threads: flow.threads("score")
    resources:
        **flow.resources("score"),
    run:
        flow.run("score", wildcards, threads)


rule fuse:
    """Run a fusion or a chain on the cached results of its parts."""
    input:
        flow.inputs("fuse"),
    output:
        paths.selection("fuse"),
    log:
        paths.log("fuse", "{dataset}", "{selector}", "{share}"),
    threads: flow.threads("fuse")
    resources:
        **flow.resources("fuse"),
    run:
        flow.run("fuse", wildcards, threads)
