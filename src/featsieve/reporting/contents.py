"""Which tables and figures a study has. Importing this loads no numeric library.

They are known before any job runs, so each is an output that Snakemake lists, and remakes if it is lost.
"""

from collections.abc import Mapping
from typing import NamedTuple

from featsieve.config.defaults import BASELINES
from featsieve.config.plan import DatasetPlan
from featsieve.config.study import ReportSettings
from featsieve.selectors.registry import METHODS
from featsieve.target.forms import FORMS

DATASETS_FOR_A_TEST = 5
"""With fewer, mean ranks are shown without a test."""
COLUMN_TABLES = ("columns", "woe")
"""The tables about each column of the data. They can be very long, so only spreadsheets hold them."""
COLUMN_FIGURES = ("spectrum", "effects")
"""The figures that are drawn from the column sheet."""
CURVES = ("roc", "calibration", "decision")
"""The panels of the figure `validation`, each of which can also be drawn alone."""
_TABLES_OF_A_PAPER = "datasets scores focus ablation weights metrics class_f1 label_f1 effects times"
_FIGURES_OF_A_PAPER = "curves sweep validation predicted spectrum ranks"


class Exhibit(NamedTuple):
    """A table or a figure."""

    kind: str
    dataset: str = ""
    """Empty for one that spans the data sets."""
    subject: str = ""
    """The classifier, sweep, ablation or metric that it is about, where there are several of its kind."""
    metric: str = ""
    """Empty for the study's own metric."""

    @property
    def name(self) -> str:
        """Its path below tables/ or figures/, without a suffix."""
        own = "-".join(filter(None, (self.metric or self.kind, self.subject)))
        return f"{self.dataset}/{own}" if self.dataset else own


TablesAndFigures = tuple[list[Exhibit], list[Exhibit]]


def exhibits_of(datasets: Mapping[str, DatasetPlan], report: ReportSettings) -> TablesAndFigures:
    plans = datasets.values()
    tables = [table for plan in plans for table in _tables_of(plan, report)]
    figures = [figure for plan in plans for figure in _figures_of(plan, report)]
    shared = set.intersection(*(set(plan.shown("selector")) for plan in plans))
    if len(plans) > 1 and len(shared) > 1 and shared - set(BASELINES):
        tables += [Exhibit("datasets"), Exhibit("ranks")]
        figures += [Exhibit("ranks")] * (len(plans) >= DATASETS_FOR_A_TEST)
    return tables, figures


def for_a_paper(datasets: Mapping[str, DatasetPlan], report: ReportSettings) -> TablesAndFigures:
    """The tables and figures of the Word file."""
    tables, figures = exhibits_of(datasets, report)
    main = {name: plan.main("classifier") for name, plan in datasets.items()}
    # Scores are for the study's metric and the main classifiers, and gains for the first of those.
    tables = [e for e in tables if e.kind != "scores" or (not e.metric and e.subject in main[e.dataset])]
    tables = [e for e in tables if e.kind != "focus" or e.subject in ("", main[e.dataset][0])]
    tables = [each for kind in _TABLES_OF_A_PAPER.split() for each in tables if each.kind == kind]
    return tables, [each for kind in _FIGURES_OF_A_PAPER.split() for each in figures if each.kind == kind]


def _tables_of(plan: DatasetPlan, report: ReportSettings) -> list[Exhibit]:
    """In the order of a paper's experiments section."""
    name, classifiers, metrics = plan.name, plan.main("classifier"), _other_metrics(plan, report)
    focus_subjects = {"selector": classifiers, "classifier": [""], None: []}[plan.role_of(report.focus)]
    kinds = ["weights"] if plan.compared_weightings else []
    kinds += ["metrics", "best", "comparison", *FORMS[plan.target].tables]
    kinds += ["times", "features", "overlap", "stability", *(["empty"] if plan.is_text else [])]
    kinds += [] if plan.is_sparse else ["effects", *FORMS[plan.target].column_tables]
    return [
        *(Exhibit("scores", name, classifier) for classifier in plan.shown("classifier")),
        *(Exhibit("scores", name, classifier, metric) for metric in metrics for classifier in classifiers),
        *(Exhibit("focus", name, subject) for subject in focus_subjects),
        *(Exhibit("sweep", name, sweep.name) for sweep in plan.sweeps),
        *(Exhibit("ablation", name, ablation.name) for ablation in plan.ablations),
        *(Exhibit(kind, name) for kind in kinds),
    ]


def _figures_of(plan: DatasetPlan, report: ReportSettings) -> list[Exhibit]:
    run = [each for spec in plan.selectors.values() for each in spec.walk(parts=False) if not each.is_users]
    evolves = any(METHODS[each.method].family == "genetic" for each in run)
    own = [kind for kind in FORMS[plan.target].figures if kind != "spectrum" or plan.survey.may_be_spectrum]
    kinds = ["curves", *own, *["effects"] * (not plan.is_sparse), "time", *["convergence"] * evolves]
    kinds += ["choice"] * (len(plan.shown("classifier")) > 1)  # or else it is `curves`
    return [
        *(Exhibit(kind, plan.name) for kind in kinds),
        *(Exhibit("curves", plan.name, metric) for metric in _other_metrics(plan, report)),
        *(Exhibit("sweep", plan.name, sweep.name) for sweep in plan.sweeps),
    ]


def _other_metrics(plan: DatasetPlan, report: ReportSettings) -> list[str]:
    return [each for each in dict.fromkeys(report.metrics) if each != plan.evaluation.metric]
