# Functions of the wildcards that several rules share.

from operator import attrgetter

from featsieve.workflow.keys import classifier_code, selector_code
from featsieve.workflow.selection_plan import SelectionPlan

selections = {name: SelectionPlan(plan, paths.of(name)) for name, plan in datasets.items()}


def setting(name):
    """A param that is an attribute of the data set's plan, such as "evaluation.seed"."""
    return lambda w: attrgetter(name)(datasets[w.dataset])


def for_each_dataset(path):
    return expand(path.as_posix(), dataset=datasets)


def as_counted(w):
    """The inputs that hold a data set's features and labels. Only text has counts."""
    files = paths.of(w.dataset)
    counts = files.counted if datasets[w.dataset].is_text else []
    read = {"rows": files.rows, "content": files.content, "reading": files.reading}
    return read | {"safeguards": files.safeguards, "counts": list(counts)}


def matrix(w):
    """The same, and with unlabelled texts their counts too, and the vectors that the teacher reads."""
    plan, files = datasets[w.dataset], paths.of(w.dataset)
    if not plan.has_pool:
        return as_counted(w)
    return as_counted(w) | {
        "counts": list(files.pooled),
        "pool": [files.topics, *vectors(w, plan.teaching.teacher)],
    }


def vectors(w, encoder):
    """An encoder's file is named after the first rival that has it."""
    rivals = datasets[w.dataset].teaching.rivals.values()
    names = [each.name for each in rivals if encoder and each.embeddings == encoder]
    return [paths.of(w.dataset).vectors(name) for name in names[:1]]


def digest(w, path):
    """A param that changes with the contents of a file or folder that the teaching keys name."""
    return datasets[w.dataset].teaching.digests.get(str(path))


def predictions(w):
    """Every prediction file of a data set, by selector and then by classifier."""
    plan, files = datasets[w.dataset], paths.of(w.dataset)
    return [files.predictions(one, other) for one in plan.selectors for other in plan.classifiers]


def estimate(base, per_byte, rate, of):
    def resource(wildcards, attempt=1):
        size = setting(of)(wildcards)
        return int(base + size * per_byte * (rate(wildcards) if callable(rate) else rate)) * 2 ** (
            attempt - 1
        )

    return resource


def memory(per_byte, of="studied_size"):
    """Megabytes to ask of a cluster, from the memory per byte of raw data. Each retry doubles it."""
    return estimate(1000, 1e-6, per_byte, of)


def minutes(per_gb, of="studied_size"):
    """Minutes to ask of a cluster, from the minutes per gigabyte of raw data. Each retry doubles it."""
    return estimate(10, 1e-9, per_gb, of)


def doubling(first):
    """A resource that does not depend on the data. Each retry doubles it."""
    return lambda wildcards, attempt: first * 2 ** (attempt - 1)


def recipe_selector_code(w):
    return selector_code(each for spec in recipe(w).selectors.values() for each in spec.walk())


def recipe_classifier_code(w):
    return classifier_code(recipe(w).classifiers.values())
