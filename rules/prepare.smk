rule read:
    """Decode the user's files into Parquet."""
    input:
        flow.inputs("read"),
    output:
        paths.rows,
        paths.content,
        paths.reading,
    log:
        paths.log("read", "{dataset}"),
    threads: flow.threads("read")
    resources:
        **flow.resources("read"),
    run:
        flow.run("read", wildcards, threads)


rule segment:
    """Clean, segment and count one shard of a corpus."""
    input:
        flow.inputs("segment"),
    output:
        *paths.shard(),
    log:
        paths.log("segment", "{dataset}", "{shard}"),
    threads: flow.threads("segment")
    resources:
        **flow.resources("segment"),
    run:
        flow.run("segment", wildcards, threads)


rule vectorize:
    """Join the shards into one sparse matrix of counts."""
    input:
        flow.inputs("vectorize"),
    output:
        *paths.counted,
    log:
        paths.log("vectorize", "{dataset}"),
    threads: flow.threads("vectorize")
    resources:
        **flow.resources("vectorize"),
    run:
        flow.run("vectorize", wildcards, threads)


rule split:
    """Drop empty and repeated texts, and draw the splits that every method shares."""
    input:
        flow.inputs("split"),
    output:
        paths.splits,
        paths.groups,
    log:
        paths.log("split", "{dataset}"),
    priority: 1
    threads: flow.threads("split")
    resources:
        **flow.resources("split"),
    run:
        flow.run("split", wildcards, threads)


rule audit:
    """Look for duplicates, leaks and other faults in the data."""
    input:
        flow.inputs("audit"),
    output:
        paths.audit,
    log:
        paths.log("audit", "{dataset}"),
    threads: flow.threads("audit")
    resources:
        **flow.resources("audit"),
    run:
        flow.run("audit", wildcards, threads)
