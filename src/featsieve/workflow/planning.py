"""Turning a study into its plan: filling in every default and checking every name, before any job runs."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from featsieve.classifiers.registry import LEARNERS
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.advice import setting
from featsieve.config.defaults import BASELINES, DEFAULT_SELECTORS, default_learners
from featsieve.config.paths import RESULT_FOLDERS, Paths
from featsieve.config.plan import DOWNLOADS, DatasetPlan, Plan
from featsieve.config.sizes import Sizes
from featsieve.config.source import THREE_FOLD_BYTES, Source
from featsieve.config.study import Comparison, EvaluationSettings, ExportSettings, ReportSettings, Study
from featsieve.config.variants import Titles
from featsieve.datasets.survey import survey
from featsieve.errors import InputError, suggest, within
from featsieve.selectors.registry import METHODS
from featsieve.selectors.registry.method import Kind
from featsieve.selectors.spec import NotApplicable, Spec, resolve
from featsieve.target.forms import FORMS, TargetKind
from featsieve.target.metrics import METRICS
from featsieve.translation import errors_in
from featsieve.workflow.checks import candidates_of
from featsieve.workflow.method_list import MethodList, checked_names, checked_title
from featsieve.workflow.teaching_plan import plan_teaching, rival_specs


def make_plan(config: Mapping[str, Any], folder: Path) -> Plan:
    """`folder` holds the study file."""
    with errors_in(config.get("language")):
        return _plan_study(config, folder)


def _plan_study(config: Mapping[str, Any], folder: Path) -> Plan:
    study = Study.parse(config)
    folder = folder / study.folder.expanduser()
    root = Path.cwd() / "results" if study.output is None else folder / study.output.expanduser()
    root = Path(os.path.normpath(root.absolute()))
    datasets = {}
    shared = {key: value for key, value in config.items() if key in Comparison.model_fields}
    for name, given in zip(checked_names(study.datasets, "datasets"), study.datasets.values(), strict=True):
        with within(f"datasets.{name}"):
            datasets[name] = _plan_dataset(name, given, shared, study, folder)
            _check_apart(root, datasets[name].survey.paths)
        candidates_of(datasets[name])
    _check_learners_apply(shared, [plan.target for plan in datasets.values()])
    _check_report(study.report, datasets.values())
    # Relative where possible, because that is how users name a single target.
    root = root.relative_to(Path.cwd()) if root.is_relative_to(Path.cwd()) else root
    if re.search("[{}]", str(root)):
        raise InputError(
            f"output: Snakemake reads the braces in {root} as a wildcard. Choose another folder."
        )
    return Plan(study, Paths(root), datasets)


def _plan_dataset(
    name: str, given: Any, shared: Mapping[str, Any], study: Study, folder: Path
) -> DatasetPlan:
    source_keys, own = _separate(given)
    source = Source.parse({"encoding": study.encoding, **source_keys}).relative_to(folder)
    surveyed = survey(source, DOWNLOADS)
    if surveyed.kind == "table" and own.get("text"):
        raise InputError(
            "`text` has no effect, since this is a table of features. "
            "Remove it, or name the column of text with `text: {column: ...}`."
        )
    for key in own.keys() & {"unlabelled", "teacher"} if surveyed.kind == "table" else ():
        raise InputError(f"`{key}` is for texts, and this is a table of features. Remove it.")
    source = source.model_copy(update={"sparse": True}) if surveyed.is_sparse else source
    kind = "text" if source.sparse else surveyed.kind  # which says what methods it gets
    # With few labels, even a term in one text helps. A study that names its selectors keeps its protocol.
    has_few_labels = surveyed.has_few_labels and not (own.get("selectors") or shared.get("selectors"))
    comparison = _overlay(shared, own, ({"min_df": 1} if has_few_labels else {}) | surveyed.text_defaults)
    teaching = plan_teaching(comparison, surveyed, folder)
    files = {key: (folder / path.expanduser()).absolute() for key, path in comparison.text.files.items()}
    text = comparison.text.model_copy(update=files)
    for key, path in text.files.items():
        if not path.is_file():
            raise InputError(f"text.{key}: {path} does not exist. Paths are relative to the study file.")

    target, key = surveyed.target, _learners_key(surveyed.target)
    _check_learners_apply(own, [target])
    evaluation, pinned = _with_metric(comparison.evaluation, target), comparison.export or ExportSettings()
    is_large_corpus = surveyed.kind == "text" and surveyed.size > THREE_FOLD_BYTES
    if is_large_corpus and "folds" not in evaluation.model_fields_set:
        evaluation = evaluation.model_copy(update={"folds": 3})
    data_kind: Kind = "counts" if kind == "text" else "table"
    selecting = MethodList.read(comparison.selectors or DEFAULT_SELECTORS[target][kind], "selector", folder)
    if not comparison.selectors and pinned.selector in METHODS:
        selecting.add_default(pinned.selector)
    is_asked = teaching.unlabelled or teaching.teacher
    if is_asked or (surveyed.has_unlabelled and not comparison.selectors):
        selecting.add_default("taught")
    for baseline in BASELINES if comparison.baselines else ():
        selecting.add_default(baseline)
    selectors, not_applicable = _resolve_selectors(selecting.options, data_kind, target)
    for label, spec in selectors.items():
        if not spec.components:
            selectors[label] = spec.model_copy(update={"keep": (*dict.fromkeys(source.keep + spec.keep),)})
    selectors |= rival_specs(teaching, selectors, bool(is_asked or surveyed.has_unlabelled))

    learners, classifiers = getattr(comparison, key), {}
    defaults = default_learners(kind, target, evaluation.metric, has_few_labels)
    if "weighting" in evaluation.model_fields_set:
        defaults = [each | {"weighting": evaluation.weighting} for each in defaults]
    classifying = MethodList.read(learners or defaults, "classifier", folder, key)
    if not learners and pinned.classifier in LEARNERS[target]:
        classifying.add_default(pinned.classifier)
    for label, entry in classifying.options.items():
        with within(f"{key}.{label}"):
            classifiers[label] = ClassifierSpec.resolve(entry, evaluation.weighting, target, data_kind)
    sweeps = [it for it in selecting.sweeps if it.members.keys() <= selectors.keys()] + classifying.sweeps
    ablations = [each for each in selecting.ablations if each.whole in selectors] + classifying.ablations
    checked_names((each.name for each in sweeps), "sweeps")  # each names a table's file
    checked_names((each.name for each in ablations), "ablations")
    sizes = _sizes(comparison, kind, selectors.values(), FORMS[target].usual_share)
    title, translated = _dataset_titles(given, study.language)
    return DatasetPlan(
        name=name,
        source=source,
        survey=surveyed,
        text=text,
        evaluation=evaluation,
        export=comparison.export,
        sizes=replace(sizes, has_few_labels=has_few_labels or "taught" in selectors),
        selectors=selectors,
        classifiers=classifiers,
        not_applicable=not_applicable,
        titles=Titles(
            dataset=title or name,
            dataset_translated=translated,
            selectors=selecting.titles,
            classifiers=classifying.titles,
        ),
        teaching=teaching,
        sweeps=tuple(sweeps),
        ablations=tuple(ablations),
    )


def _learners_key(target: TargetKind) -> str:
    return f"{FORMS[target].learner}s"


def _check_learners_apply(keys: Mapping[str, Any], targets: list[TargetKind]) -> None:
    """Refuse a list of classifiers or of regressors that no data set would use."""
    for unused in sorted({*map(_learners_key, FORMS)} - {*map(_learners_key, targets)}):
        if keys.get(unused):
            raise InputError(
                f"`{unused}` has no effect, since the target is {FORMS[targets[0]].noun}. "
                f"Use `{_learners_key(targets[0])}`, or set {setting('target')} if the labels were misread."
            )


def _with_metric(evaluation: EvaluationSettings, target: TargetKind) -> EvaluationSettings:
    if "metric" not in evaluation.model_fields_set:
        return evaluation.model_copy(update={"metric": FORMS[target].metric})
    if target not in METRICS[evaluation.metric].targets:
        fitting = [name for name, each in METRICS.items() if target in each.targets and each.can_choose]
        raise InputError(
            f"evaluation.metric: {evaluation.metric} does not apply to {FORMS[target].noun}. "
            f"Give this data set one of {', '.join(fitting)}, or set {setting('target')}."
        )
    return evaluation


def _dataset_titles(given: Any, language: str) -> tuple[str, str]:
    """A data set's title in the study's language, and in the other if it is given as {en: ..., zh: ...}."""
    title = given.get("title") if isinstance(given, Mapping) else None
    if isinstance(title, Mapping) and set(title) == {"en", "zh"}:
        return checked_title(title[language]), checked_title(title["zh" if language == "en" else "en"])
    return checked_title(title), ""


def _separate(given: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """A data set's keys for reading, and those that override the study's."""
    if isinstance(given, str):
        return {"path": given}, {}
    if not isinstance(given, Mapping):
        raise InputError("say where the data is, as in {path: corpora/news}.")
    Source.check_keys(given, also=[*Comparison.model_fields, "title"])
    keys = {key: value for key, value in given.items() if key != "title"}
    # `text` names the column, or is the block of text settings, which then names it with `column`.
    text = keys.pop("text", None)
    own = {key: keys.pop(key) for key in Comparison.model_fields if key in keys}
    if isinstance(text, Mapping):
        own["text"] = {key: value for key, value in text.items() if key != "column"}
        text = text.get("column")
    return keys | ({} if text is None else {"text": text}), own


def _overlay(
    shared: Mapping[str, Any], own: Mapping[str, Any], text_defaults: Mapping[str, Any]
) -> Comparison:
    """The catalog's text settings, then the study's keys, then the data set's. Blocks merge by key."""
    merged = dict(shared)
    for key, value in own.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = {**merged[key], **value} if both and key in ("text", "evaluation", "export") else value
    merged["text"] = {**text_defaults, **(merged.get("text") or {})}
    comparison = Comparison.parse(merged)
    # A user's own patterns must not bring back the leaks that the catalog removes; an empty list does.
    patterns = {
        key: tuple(dict.fromkeys([*text_defaults.get(key, ()), *given]))
        for key in ("drop_lines", "drop_text")
        if (given := getattr(comparison.text, key))
    }
    return comparison.model_copy(update={"text": comparison.text.model_copy(update=patterns)})


def _resolve_selectors(
    entries: Mapping[str, Any], kind: Kind, target: TargetKind
) -> tuple[dict[str, Spec], dict[str, str]]:
    selectors, not_applicable = {}, {}
    for name in entries:
        with within(f"selectors.{name}"):
            try:
                selectors[name] = resolve(name, kind, entries, target=target)
            except NotApplicable as reason:
                not_applicable[name] = str(reason)
    if not_applicable and set(selectors) <= set(BASELINES):
        raise InputError(
            f"none of the selectors applies to it: {next(iter(not_applicable.values()))} "
            "Give this data set selectors of its own."
        )
    return selectors, not_applicable


def _sizes(
    comparison: Comparison, kind: Literal["text", "table"], specs: Collection[Spec], usual_share: float | None
) -> Sizes:
    export = comparison.export or ExportSettings()
    asked = set(comparison.k or filter(None, (export.max_features, export.k)))
    if export.k and any(isinstance(k, str) for k in asked):  # a percentage's number is not known yet
        asked.add(export.k)
    numbers, most_kept = sorted(k for k in asked if isinstance(k, int)), 0
    for spec in specs:
        count = len({name for each in spec.walk(parts=False) for name in each.keep})
        most_kept = max(most_kept, count)
        limits = [] if spec.sizing == "own" else numbers
        if count > (least := min([*limits, export.max_features or count])):
            raise InputError(f"keep names {count} features, more than the {least} that k or export allows.")
    ordered = (*numbers, *sorted(asked - {*numbers}))
    return Sizes(ordered, None if comparison.k else kind, most_kept, usual_share)


def _check_report(report: ReportSettings, plans: Collection[DatasetPlan]) -> None:
    """Each name under `report` must be found in at least one data set."""
    sweeps = [sweep for plan in plans for sweep in plan.sweeps]
    selectors = {name for plan in plans for name in plan.selectors}
    selectors |= {sweep.name for sweep in sweeps if sweep.role == "selector"}
    methods = selectors | {name for plan in plans for name in plan.classifiers} | {s.name for s in sweeps}
    for key, names, known in (("focus", [report.focus], methods), ("selectors", report.selectors, selectors)):
        for name in filter(None, names):
            if name not in known:
                raise InputError(f"report.{key}: the study has no {name!r}. {suggest(name, sorted(known))}")
    if report.k and not any(plan.sizes.follows_data or report.k in plan.sizes.k for plan in plans):
        raise InputError(f"report.k: the study does not try {report.k}. Add it to k.")


def _check_apart(root: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if root.resolve().is_relative_to(path.resolve()):
            raise InputError(
                f"the results would be written inside the data, in {root}. "
                "Run from another folder, or set output."
            )
        for folder in (*RESULT_FOLDERS, "logs"):
            if path.resolve().is_relative_to(root.resolve() / folder):
                raise InputError(
                    f"{path} lies among the results, where it could be overwritten. Move it out."
                )
