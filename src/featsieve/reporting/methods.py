"""What was done to a data set: a paragraph for a paper, and the remarks that qualify the results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from featsieve.audit.explanation import explain
from featsieve.audit.findings import Audit
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.defaults import BASELINES
from featsieve.config.plan import DatasetPlan
from featsieve.config.variants import Role, displayed, shown
from featsieve.reporting.data_quality import unused
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words
from featsieve.selectors.registry import METHODS
from featsieve.selectors.registry.method import Kind
from featsieve.selectors.spec import Spec, options_of
from featsieve.target.forms import FORMS


def paragraph(plan: DatasetPlan, summary: Summary, audit: Audit, words: Words) -> str:
    dropped = unused(audit, words, but="outside_sample")
    sizes = {"rows": audit.kept, "classes": len(summary.classes), "d": summary.n_features}
    done = [each for each in audit.findings if each.handled or each.kind == "safeguards_off"]
    return words.sentences(
        words(f"methods.{audit.kind}", **sizes),
        words("methods.sampled", n=audit.rows) if audit.unused.get("outside_sample") else "",
        words("methods.dropped", counts=words.series(dropped)) if dropped else "",
        words("methods.set_aside", n=len(summary.set_aside)) if summary.set_aside else "",
        *(note.brief for section in explain(done, words.language).sections for note in section.notes),
        *(_preparation(plan, words) if plan.is_text else []),
        _splitting(plan, summary, audit, words),
        words("methods.no_leak"),
        *(_comparison(plan, summary, audit, words) if summary.results else []),
        words("methods.software", version=version("featsieve")),
    )


def _comparison(plan: DatasetPlan, summary: Summary, audit: Audit, words: Words) -> Iterator[str]:
    """The selectors, the classifiers, and how they were scored."""
    ran = {name: plan.selectors[name] for name in summary.shown_selectors}
    selectors = [
        _describe_selector(label, ran[name], plan, words, swept)
        for label, (name, swept) in _listed(plan, "selector", ran, words).items()
        if ran[name].method not in BASELINES
    ]
    classifiers = [
        _describe_classifier(label, plan.classifiers[name], summary, words, swept)
        for label, (name, swept) in _listed(plan, "classifier", plan.shown("classifier"), words).items()
    ]
    lists: dict[str, Sequence[object]] = {
        "selectors": selectors,
        "sizes": [summary.size_name(k) for k in sorted({r.cell.k for r in summary.results if r.cell.k})],
        "baselines": [_describe_baseline(name, plan, words) for name in ran if ran[name].method in BASELINES],
        "reconstructed": [words.selector(name) for name, spec in ran.items() if _is_reconstructed(spec)],
        "classifiers": classifiers,
    }
    yield from (words(f"methods.{key}", names=words.series(names)) for key, names in lists.items() if names)
    yield from _weighting(plan, words) if plan.is_sparse else _encoding(plan, audit, words)
    yield from _variants(summary, words)
    metrics = [words.metric(each) for each in (summary.metric, *summary.other_metrics)]
    yield words("methods.metric", metric=words.series(metrics))
    if len(ran) > 1:
        yield words("methods.tests", test=words(f"test.{summary.test}"))
    if summary.n_inner_folds:
        yield words("methods.inner_folds", n=summary.n_inner_folds)
    if cell := summary.choice.cell:
        aucs = words("join.clauses").join(words.auc(*each) for each in summary.curves.items())
        yield words("methods.recommended", cell=words.cell(cell)) * summary.choice.beats_guessing
        yield from () if plan.is_sparse else (words("methods.evidence"), words("methods.effects"))
        yield words("methods.curves", aucs=aucs) if aucs and summary.positive is not None else ""


def _listed(plan: DatasetPlan, role: Role, names: Iterable[str], words: Words) -> dict[str, tuple]:
    """By title, each method's name and its swept options. A sweep is listed once, by its first run."""
    sweeps = {run: sweep for sweep in plan.sweeps if sweep.role == role for run in sweep.members}
    listed: dict[str, tuple] = {}
    for name in names:
        title, swept = (s.title, s.options) if (s := sweeps.get(name)) else (words.title(role, name), ())
        listed.setdefault(title, (name, swept))
    return listed


def _variants(summary: Summary, words: Words) -> Iterator[str]:
    for sweep in (each.sweep for each in summary.sweeps):
        for at, (option, symbol) in enumerate(zip(sweep.options, sweep.symbols, strict=True)):
            values = dict.fromkeys(displayed(option, each[at]) for each in sweep.members.values())
            yield words("methods.swept", method=sweep.title, option=symbol, values=words.series([*values]))
    if summary.sweeps:
        yield words("methods.picked_by_inner_folds" if summary.n_inner_folds else "methods.picked")
    for ablation in (each.ablation for each in summary.ablations):
        labels = words.series([f"“{label}”" for label in ablation.variants])
        yield words("methods.ablated", method=words.title(ablation.role, ablation.whole), labels=labels)


def _weighting(plan: DatasetPlan, words: Words) -> Iterator[str]:
    users: dict[str, list[str]] = {}
    for name in plan.shown("classifier"):
        weighting = words(f"weighting.{plan.classifiers[name].weighting}")
        users.setdefault(weighting, []).append(words.classifier(name))
    each = [words("methods.weighted_for", weighting=key, names=words.series(users[key])) for key in users]
    yield words("methods.weighted", weighting=words("join.clauses").join(each if len(each) > 1 else users))


def _encoding(plan: DatasetPlan, audit: Audit, words: Words) -> Iterator[str]:
    """What the selectors and each classifier saw of a table."""
    if audit.missing:
        yield words("methods.filled")
    raw = {name: plan.classifiers[name].entry.takes_raw_cells for name in plan.shown("classifier")}
    for key, is_raw in (("encoded", False), ("raw_cells", True)):
        if titles := [words.classifier(name) for name in raw if raw[name] == is_raw]:
            yield words(f"methods.{key}", names=words.series(titles))


def remarks(plan: DatasetPlan, summary: Summary, words: Words) -> Iterator[tuple[str, str]]:
    """Remarks on how the methods ran, each after the selector or classifier that it is about."""
    for name, spec in plan.selectors.items():
        if name in summary.selectors:
            applies = {"reconstructed": _is_reconstructed(spec), "components": spec.components}
            applies["rival"] = bool(spec.rival)
            notes = [words(f"remark.{key}") for key in applies if applies[key]]
            notes += [note[words.language] for note in summary.selectors[name].notes]
            if text := words.sentences(*notes):
                yield words.selector(name), text
    for name, classifier in plan.classifiers.items():
        if _is_sampled(classifier, summary):
            yield words.classifier(name), words("remark.sampled", n=classifier.max_rows, rows=summary.n_train)


def _describe_baseline(name: str, plan: DatasetPlan, words: Words) -> str:
    spec, rival = plan.selectors[name], plan.teaching.rivals.get(name)
    given = rival and Path(rival.given).name
    return words(f"methods.{spec.rival or spec.method}", name=name, given=given)


def _is_reconstructed(spec: Spec) -> bool:
    return any(METHODS[each.method].reconstructed for each in spec.walk() if not each.is_users)


def _preparation(plan: DatasetPlan, words: Words) -> Iterator[str]:
    text = plan.text
    yield words("methods.drop_lines") if text.drop_lines or text.drop_text else ""
    yield words("methods.simplify") if text.simplify else ""
    yield words(f"tokens.{text.tokens}", low=text.ngrams[0], high=text.ngrams[1])
    if text.tokens not in ("mixed", "chars") and text.ngrams != (1, 1):
        yield words("tokens.word_ngrams", low=text.ngrams[0], high=text.ngrams[1])
    yield words("methods.user_dict") if text.user_dict else ""
    yield words("methods.pos", tags=words.listed(text.pos)) if text.pos else ""
    yield words("methods.min_length", n=text.min_length) if text.min_length > 1 else ""
    yield words("methods.stop_words" if text.stop_words else "methods.no_stop_words")
    yield words("methods.min_df", n=text.min_df)


def _splitting(plan: DatasetPlan, summary: Summary, audit: Audit, words: Words) -> str:
    evaluation = plan.evaluation
    key = "given" if audit.reading.parts.get("test") else "hold_out" if evaluation.holds_out else "folds"
    is_drawn = key != "given" and not audit.reading.time_column
    if key != "given" and not is_drawn:
        key = f"time_{key}"
    sizes = {"train": summary.n_train, "test": summary.n_test, "n": summary.n_splits}
    split = words(f"methods.{key}", **sizes, **dict(evaluation), column=audit.reading.time_column)
    repeated = words("methods.repeats", n=evaluation.repeats) if is_drawn and evaluation.repeats > 1 else ""
    return words.sentences(split, repeated, words("methods.groups") * (key != "given" and audit.grouped))


def _describe_selector(
    name: str, spec: Spec, plan: DatasetPlan, words: Words, swept: Sequence[str] = ()
) -> str:
    """A selector in words, with its parts, and the options that are neither defaults nor `swept`."""

    def inner(each: Spec) -> str:
        own = Path(each.method).name
        label = words.translated(f"selector.{own}", own) if own == name else own  # not its name twice
        return _describe_selector(label, each, plan, words)

    if spec.then:
        pool, then = inner(spec.parts[0].spec), inner(spec.then)
        size = spec.options["pool_size"]
        chain = words("methods.chain" if size else "methods.open_chain", pool=pool, then=then, n=size)
        return _described(name, chain, {}, words)
    options = {key: value for key, value in spec.options.items() if key not in swept}
    if not spec.is_users:
        kind: Kind = "counts" if plan.is_sparse else "table"
        defaults = {key: each.default_for(kind) for key, each in options_of(METHODS[spec.method]).items()}
        options = {key: value for key, value in options.items() if (key, value) not in defaults.items()}
    options |= {key: value for key in ("keep", "max_features") if (value := getattr(spec, key))}
    if spec.parts:
        options["parts"] = " + ".join(inner(each.spec) for each in spec.parts)
    if spec.is_taught and plan.teaching.teacher:
        options["teacher"] = Path(plan.teaching.teacher).name
    if spec.of:
        options["of"] = inner(spec.of)
    method = words.translated(f"selector.{spec.method}", Path(spec.method).name)
    return _described(name, method, options, words)


def _describe_classifier(
    label: str, spec: ClassifierSpec, summary: Summary, words: Words, swept: Sequence[str]
) -> str:
    options = spec.options | ({"max_rows": spec.max_rows} if _is_sampled(spec, summary) else {})
    method = words.translated(f"{FORMS[spec.target].learner}.{spec.method}", Path(spec.method).name)
    return _described(label, method, {key: options[key] for key in options if key not in swept}, words)


def _described(name: str, method: str, options: Mapping[str, Any], words: Words) -> str:
    details = [method] * (method != name) + [f"{key} = {shown(value)}" for key, value in options.items()]
    joined = words("join.clauses").join(details)
    return words("methods.described", name=name, details=joined) if details else name


def _is_sampled(classifier: ClassifierSpec, summary: Summary) -> bool:
    return classifier.max_rows is not None and summary.n_train > classifier.max_rows
