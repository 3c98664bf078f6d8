from featsieve.workflow.keys import classifier_code

# The permutations are shared out among jobs, this many to each.
PERMUTATIONS_PER_JOB = 10


def classifier(w):
    return datasets[w.dataset].classifiers[w.classifier]


def fitting_minutes(w):
    plan = datasets[w.dataset]
    n_fits = plan.evaluation.repeats * plan.evaluation.folds * (len(plan.sizes.k) or 8)
    if plan.selectors[w.selector].method == "all":
        n_fits *= 2  # one fit to every feature takes longer than all the sizes together
    return n_fits * classifier(w).entry.minutes_per_gb


def tuned_for(w):
    """Only the thresholds of several labels follow the metric. Other predictions outlast a change of it."""
    plan = datasets[w.dataset]
    return plan.evaluation.metric if plan.target == "labels" else None


def sizes_to_try(w):
    """None for a selector that picks its own size."""
    plan = datasets[w.dataset]
    return None if plan.selectors[w.selector].sizing == "own" else plan.sizes


def rival(w):
    return datasets[w.dataset].teaching.rivals.get(w.selector)


rule classify:
    """Predict each split's test rows with one selector and one classifier, at every k."""
    input:
        unpack(matrix),
        key=flow.key("classify"),
        splits=paths.splits,
        selection=lambda w: selections[w.dataset].of_selector[w.selector].files,
        vectors=lambda w: vectors(w, rival(w) and not rival(w).file and rival(w).embeddings),
    output:
        predictions=paths.predictions(),
    log:
        paths.log("classify", "{dataset}", "{selector}", "{classifier}"),
    priority: minutes(per_gb=fitting_minutes)  # long jobs first, so that none runs alone at the end
    resources:
        mem_mb=memory(per_byte=4),
        runtime=minutes(per_gb=fitting_minutes),
    params:
        classifier=classifier,
        code=lambda w: classifier_code([classifier(w)]),
        sizes=sizes_to_try,
        tuned_for=tuned_for,
        is_taught=lambda w: datasets[w.dataset].selectors[w.selector].is_taught,
        rival=rival,
        digest=lambda w: rival(w) and digest(w, rival(w).file),
        min_df=setting("min_df"),
        seed=setting("evaluation.seed"),
    run:
        flow.run(input, output, params, threads)


rule measure:
    """Score the stored predictions."""
    input:
        key=flow.key("measure"),
        splits=paths.splits,
        predictions=predictions,
    output:
        measures=paths.measures,
    log:
        paths.log("measure", "{dataset}"),
    resources:
        mem_mb=memory(per_byte=0.5),
        runtime=minutes(per_gb=10),
    params:
        selectors=lambda w: list(datasets[w.dataset].selectors),
        classifiers=lambda w: list(datasets[w.dataset].classifiers),
    run:
        flow.run(input, output, params, threads)


def permutation_files(w):
    """Empty unless the study asks for the test. The first job also scores the real labels, as number 0."""
    count = datasets[w.dataset].evaluation.permutations
    shares = range(count // PERMUTATIONS_PER_JOB + 1 if count else 0)
    return [paths.of(w.dataset).data / "permutations" / f"{share}.json" for share in shares]


def permutation_numbers(w):
    first, count = int(w.share) * PERMUTATIONS_PER_JOB, datasets[w.dataset].evaluation.permutations
    return list(range(first, min(first + PERMUTATIONS_PER_JOB, count + 1)))


rule permute:
    """Select, fit and keep the best candidate again, on shuffled labels."""
    input:
        unpack(matrix),
        key=flow.key("permute"),
        splits=paths.splits,
        usable=paths.usable,
    output:
        scores=paths.data / "permutations" / "{share}.json",
    log:
        paths.log("permute", "{dataset}", "{share}"),
    resources:
        mem_mb=memory(per_byte=6),
        runtime=minutes(per_gb=2000 * PERMUTATIONS_PER_JOB),
    params:
        numbers=permutation_numbers,
        selectors=lambda w: recipe(w).selectors,
        classifiers=lambda w: recipe(w).classifiers,
        code=recipe_selector_code,
        classifier_code=recipe_classifier_code,
        sizes=setting("sizes"),
        metric=setting("evaluation.metric"),
        min_df=setting("min_df"),
        seed=setting("evaluation.seed"),
    run:
        flow.run(input, output, params, threads)
