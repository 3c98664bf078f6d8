"""model_card.md: what to expect of a model, what it is, and what it holds, in the study's language."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from featsieve.audit.explanation import explain
from featsieve.audit.findings import Finding
from featsieve.config.variants import Titles
from featsieve.evaluation.choice import Choice, Exported
from featsieve.model.inputs import Terms
from featsieve.model.predictor import Model
from featsieve.reporting.answer import Answer, Keeps
from featsieve.reporting.formats.markdown import escape, pipe_table
from featsieve.reporting.words import Words, feature, file_size
from featsieve.selectors.selection import Projection

_SHOWN = 20
_THRESHOLD_ROWS = {"the scores that set it": "card.validation", "the test part": "card.test"}


def model_card(
    model: Model, choice: Choice, exported: Exported, findings: Sequence[Finding], titles: Titles
) -> str:
    about = model.about
    words = Words(about["language"], titles=titles, target=model.head.target.kind)
    answer = Answer(choice, exported, words, _keeps(model), about.get("set_aside", ()))
    audit = explain(findings, words.language, choice.is_near_perfect)
    expectation = [answer.expectation, answer.by_metric, answer.sampling, answer.against_all, answer.cut]
    expectation += [answer.not_predicted, audit.verdict, answer.how_chosen]
    sections: dict[str, Iterable[str]] = {
        words("card.expect"): [f"**{escape(answer.headline)}**", *map(escape, filter(None, expectation))],
        **{each.heading: [f"- {escape(note)}" for note in each.notes] for each in audit.sections},
        words("card.description"): _description(model, answer, words),
        words("card.size"): _sizes(answer, about["dataset"], words),
        words("card.coverage"): (_coverage if model.classes else _intervals)(about, words),
        words("card.threshold"): _threshold(model, words),
        words("card.training"): _training(about, words),
        words("card.contents"): _contents(model, words),
        words("card.use"): _use(words),
    }
    blocks = ["# " + words("card.title", dataset=escape(about["dataset"]))]
    for title, paragraphs in sections.items():
        if body := list(paragraphs):
            blocks += [f"## {title}", *body]
    return "\n\n".join(blocks) + "\n"


def _keeps(model: Model) -> Keeps:
    if isinstance(model.pipeline.transform, Projection):
        return "components"
    return "all" if model.about["selector_method"] == "all" else "some"


def _description(model: Model, answer: Answer, words: Words) -> Iterator[str]:
    about, transform = model.about, model.pipeline.transform
    key = "card.terms" if isinstance(model.inputs, Terms) else "card.columns"
    reads = words(key, n=len(answer.exported.features))
    if isinstance(transform, Projection):
        reads = words("card.as_components", reads=reads, n=transform.axes.shape[1])
    options = [f"{key} = {value}" for key, value in about["classifier_options"].items()]
    facts = {
        "predicts": words.some(model.layout.label_columns, _SHOWN) or model.layout.label_column,
        "selector": _named(words.selector(about["selector"]), about["selector_method"], []),
        "reads": reads,
        "first_features": words.some([feature(name) for name, _ in answer.ranked_features], _SHOWN),
        "classifier": _named(words.classifier(about["classifier"]), about["method"], options),
        "seed": str(about["seed"]),
        "made_by": f"featsieve {about['featsieve']}",
    }
    yield _table(("", ""), [(words(f"card.{key}"), fact) for key, fact in facts.items() if fact])
    yield from map(escape, about["selector_notes"])


def _named(name: str, method: str, options: list[str]) -> str:
    details = options if method == name else [method, *options]
    return f"{name} ({', '.join(details)})" if details else name


def _sizes(answer: Answer, dataset: str, words: Words) -> Iterator[str]:
    yield words("answer.size", size=file_size(answer.exported.n_bytes))
    if rows := answer.trade_offs:
        yield _table([words("answer.smaller"), words("card.against_this"), words("card.setting")], rows)
        yield words("answer.how_to_export", dataset=escape(dataset))


def _coverage(about: dict[str, Any], words: Words) -> Iterator[str]:
    if levels := about.get("coverage"):
        yield words("card.min_confidence")
        rows = [
            (f"{it['confidence']:g}", f"{it['coverage']:.1%}", words("card.right_of", **it)) for it in levels
        ]
        yield _table([words(f"card.{key}") for key in ("confidence", "labelled", "right")], rows)


def _intervals(about: dict[str, Any], words: Words) -> Iterator[str]:
    yield words("card.intervals")
    rows = [(f"{each['coverage']:.0%}", words.by("rmse").number(each["width"])) for each in about["coverage"]]
    yield _table([words("card.covers"), words("card.width")], rows)


def _threshold(model: Model, words: Words) -> Iterator[str]:
    if model.threshold is None:
        return
    facts, positive = model.about["threshold"], escape(model.positive)
    yield words("card.threshold_set", positive=positive, threshold=model.threshold, goal=facts["goal"])
    rows = [(words(_THRESHOLD_ROWS[on]), *map("{:.2%}".format, it)) for on, it in facts["rates"].items()]
    yield _table([words(f"card.{key}") for key in ("measured_on", "false_alarms", "misses")], rows)


def _training(about: dict[str, Any], words: Words) -> Iterator[str]:
    if values := about.get("target_summary"):
        shown = {name: words.by("rmse").number(value) for name, value in values.items()}
        yield words("card.values", **shown | {"rows": values["rows"]})
    else:
        commonest = dict(Counter(sizes := about["class_sizes"]).most_common(2 * _SHOWN))
        rows = [(name, f"{n:,}") for name, n in sizes.items() if name in commonest]
        yield _table((words("card.class"), words("card.training_rows")), rows)
        if len(sizes) > len(rows):
            yield words("card.commonest", n=len(rows), of=len(sizes))
    if about["max_rows"]:
        yield words("card.sampled", n=about["max_rows"])
    for key, sentence in (("credit", "card.credit"), ("terms", "card.terms_of_use")):
        if about[key]:
            yield words(sentence, text=escape(about[key]))


def _contents(model: Model, words: Words) -> Iterator[str]:
    held = model.pipeline.classifier.rows_held
    rows = words("card.holds_rows" if held else "card.holds_no_rows", n=held)
    yield words.sentences(rows, words("card.needs"))
    yield words("card.errors")
    if model.about["tables"]:
        yield words("card.tables")


def _use(words: Words) -> Iterator[str]:
    commands = [
        "predict MODEL INPUT --out labels.csv",
        f"predict MODEL INPUT {words('card.predict_option')}",
        "evaluate MODEL labelled.csv",
    ]
    yield words("card.this_folder")
    yield "\n".join(["```console", *(f"$ featsieve {each}" for each in commands), "```"])
    yield words("card.always_answers")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return pipe_table([header, ["---"] * len(header), *(map(escape, row) for row in rows)])
