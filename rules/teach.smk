# Unlabelled texts, pretrained encoders and rivals. The teacher itself is fitted inside each split's jobs.


rule pool:
    """Count the unlabelled texts, leave out copies of labelled ones, and put both on one vocabulary."""
    input:
        unpack(as_counted),
        key=flow.key("pool"),
    output:
        counts=paths.pooled,
        texts=paths.pool_texts,
        topics=paths.topics,
    log:
        paths.log("pool", "{dataset}"),
    resources:
        mem_mb=doubling(4000),
        runtime=doubling(20),
    params:
        source=setting("source"),
        unlabelled=setting("teaching.unlabelled"),
        digest=lambda w: digest(w, datasets[w.dataset].teaching.unlabelled),
        own_rows=setting("survey.has_unlabelled"),
        text=segmenting,
    run:
        flow.run(input, output, params, threads)


def encoder(w):
    """The wildcard {rival} is the first rival that has this encoder."""
    return datasets[w.dataset].teaching.rivals[w.rival].embeddings


def encodes_pool(w):
    plan = datasets[w.dataset]
    return plan.has_pool and encoder(w) == plan.teaching.teacher


rule embed:
    """Encode the labelled texts and, for a teacher, then the pool. A rerun encodes only new texts."""
    input:
        key=flow.key("embed"),
        content=paths.content,
        safeguards=paths.safeguards,
        pool=lambda w: [paths.of(w.dataset).pool_texts] if encodes_pool(w) else [],
    output:
        vectors=paths.vectors(),
    log:
        paths.log("embed", "{dataset}", "{rival}"),
    priority: 10**7
    threads: 64
    resources:
        mem_mb=doubling(6000),
        runtime=doubling(240),
    params:
        encoder=encoder,
        digest=lambda w: digest(w, encoder(w)),
        store=lambda w, output: str(paths.state / "vectors"),
        text=segmenting,
    run:
        flow.run(input, output, params, threads)


rule folds:
    """Write out the splits, with ids, so that a rival can be trained elsewhere."""
    input:
        key=flow.key("folds"),
        rows=paths.rows,
        splits=paths.splits,
    output:
        folds=paths.folds,
    log:
        paths.log("folds", "{dataset}"),
    localrule: True
    params:
        dataset=setting("name"),
    run:
        flow.run(input, output, params, threads)
