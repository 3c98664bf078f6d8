"""What is needed to run a study again and to know that it is the same."""

import platform
from collections.abc import Mapping
from typing import Any

from llvmlite.binding import get_host_cpu_name

from featsieve.audit.findings import Audit
from featsieve.config.libraries import library_versions
from featsieve.config.plan import DatasetPlan


def provenance(plans: Mapping[str, DatasetPlan], audits: Mapping[str, Audit]) -> dict[str, Any]:
    return {
        "versions": {"python": platform.python_version(), **library_versions("snakemake", "matplotlib")},
        "platform": f"{platform.system()} {platform.machine()}",
        "cpu": get_host_cpu_name(),  # its instructions decide how sums are rounded
        "datasets": {name: _resolved(plan, audits[name]) for name, plan in plans.items()},
    }


def _resolved(plan: DatasetPlan, audit: Audit) -> dict[str, Any]:
    """Every default is filled in. The seed is under `evaluation`."""
    return {
        "digest": audit.reading.digest,
        "rows_read": audit.rows,
        "rows_used": audit.kept,
        "source": plan.source,
        "text": plan.text if plan.is_text else None,
        "evaluation": plan.evaluation,
        "k": plan.sizes.k,
        "selectors": plan.selectors,
        "not_applicable": plan.not_applicable,
        "classifiers": plan.classifiers,
        "export": plan.export,
    }
