from math import ceil

from featsieve.workflow.checks import check_classes
from featsieve.workflow.keys import file_digest

# Each shard pays for its own vocabulary, so they are few. An even number of them keeps two cores busy.
SHARD_BYTES, MAX_SHARDS = 13_000_000, 64


def slowdown(w):
    """How many times longer segmenting takes with part-of-speech tags."""
    return 20 if datasets[w.dataset].text.pos else 1


def n_shards(w):
    work = datasets[w.dataset].studied_size * slowdown(w)
    return 1 if work < SHARD_BYTES / 5 else min(2 * ceil(work / SHARD_BYTES / 2), MAX_SHARDS)


def segmenting(w):
    """The text settings that decide the counts. min_df applies later, within each split."""
    plan = datasets[w.dataset]
    return plan.text.model_dump(exclude={"min_df"}) if plan.is_text else {}


def safeguards_if_on(w):
    """With the safeguards off no line is left out, so segmenting need not wait for them."""
    return paths.of(w.dataset).safeguards if datasets[w.dataset].source.safeguards else []


def kept_terms(w):
    """The terms that some selector names in `keep`. They are stored however rare they are."""
    specs = datasets[w.dataset].selectors.values()
    return sorted({str(name) for spec in specs for part in spec.walk() for name in part.keep})


def needs_inner_folds(w):
    """Under cross-validation this must not depend on `export`, or switching it would refit everything."""
    plan = datasets[w.dataset]
    single_split = len(plan.survey.paths) > 1 or (plan.evaluation.holds_out and plan.evaluation.repeats == 1)
    return plan.export is not None or not single_split


rule read:
    """Decode the user's files into Parquet. Of a large corpus, later rules see only a sample."""
    input:
        key=flow.key("read", check=lambda w: check_classes(datasets[w.dataset], paths.of(w.dataset).reading)),
        download=lambda w: [paths.of(w.dataset).download] if datasets[w.dataset].survey.download else [],
    output:
        rows=paths.rows,
        content=paths.content,
        reading=paths.reading,
        all_rows=paths.all_rows,
        all_content=paths.all_content,
    log:
        paths.log("read", "{dataset}"),
    resources:
        mem_mb=memory(per_byte=lambda w: 1 if datasets[w.dataset].is_text else 8, of="survey.size"),
        runtime=minutes(per_gb=10, of="survey.size"),
    params:
        source=setting("source"),
        downloads=DOWNLOADS,
        data=setting("survey.fingerprint"),
        may_be_sampled=setting("may_be_sampled"),
    run:
        # Little can run beside this job, so the other workers do their imports now.
        flow.warm_up(wildcards.dataset)
        flow.run(input, output, params, threads)


rule safeguard:
    """Leave out lines and columns that leak, find the group, and stop to ask what only the user knows."""
    input:
        key=flow.key("safeguard"),
        rows=paths.rows,
        content=paths.content,
        reading=paths.reading,
    output:
        safeguards=paths.safeguards,
        subjects=paths.subjects,
    log:
        paths.log("safeguard", "{dataset}"),
    priority: 1
    resources:
        mem_mb=memory(per_byte=lambda w: 1 if datasets[w.dataset].is_text else 8),
        runtime=minutes(per_gb=10),
    params:
        source=setting("source"),
        downloads=DOWNLOADS,
        patterns=lambda w: {key: value for key, value in segmenting(w).items() if key.startswith("drop_")},
    run:
        flow.run(input, output, params, threads)


rule segment:
    """Clean, segment and count one shard of a corpus."""
    input:
        key=flow.key("segment"),
        content=paths.content,
        safeguards=safeguards_if_on,
    output:
        counts=paths.shard(),
    log:
        paths.log("segment", "{dataset}", "{shard}"),
    resources:
        mem_mb=memory(per_byte=lambda w: 10 / n_shards(w)),
        runtime=minutes(per_gb=lambda w: 20 * slowdown(w) / n_shards(w)),
    params:
        text=segmenting,
        word_lists=lambda w: [file_digest(file) for file in datasets[w.dataset].text.files.values()],
        shard=lambda w: int(w.shard),
        n_shards=n_shards,
    run:
        flow.run(input, output, params, threads)


rule vectorize:
    """Join the shards into one sparse matrix of counts, with the terms of any columns beside the text."""
    input:
        key=flow.key("vectorize"),
        rows=paths.rows,
        safeguards=paths.safeguards,
        shards=lambda w: [file for shard in range(n_shards(w)) for file in paths.of(w.dataset).shard(shard)],
    output:
        counts=paths.counted,
    log:
        paths.log("vectorize", "{dataset}"),
    resources:
        mem_mb=memory(per_byte=3),
        runtime=minutes(per_gb=5),
    params:
        min_df=lambda w: min(datasets[w.dataset].min_df, 2),  # so that raising it does not count again
        keep=kept_terms,
    run:
        flow.run(input, output, params, threads)


rule split:
    """Drop empty texts and copies, group near-duplicates, and draw the splits that every method shares."""
    input:
        unpack(as_counted),
        key=flow.key("split"),
        subjects=paths.subjects,
    output:
        splits=paths.splits,
        usable=paths.usable,
    log:
        paths.log("split", "{dataset}"),
    priority: 1
    resources:
        mem_mb=memory(per_byte=2),
        runtime=minutes(per_gb=5),
    params:
        source=setting("source"),
        target=setting("target"),
        positive=setting("survey.positive"),
        splitting=setting("evaluation.splitting"),
        inner_folds=needs_inner_folds,
        min_df=setting("min_df"),
    run:
        flow.run(input, output, params, threads)


rule audit:
    """Record what was read, what the safeguards did, and what remains in doubt."""
    input:
        unpack(as_counted),
        key=flow.key("audit"),
        usable=paths.usable,
    output:
        audit=paths.audit,
    log:
        paths.log("audit", "{dataset}"),
    resources:
        mem_mb=memory(per_byte=3),
        runtime=minutes(per_gb=10),
    params:
        source=setting("source"),
    run:
        flow.run(input, output, params, threads)
