"""All that featsieve uses of Snakemake's inside: its workflow object, its rules, its log and its timers.

None of this is a public interface. `Snakemake` checks at the start that it is all still there, and
pyproject.toml allows only the version that is tested.
"""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, redirect_stderr
from inspect import getclosurevars, signature
from io import StringIO
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import snakemake
from pydantic_core import to_json
from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.utils import update_config
from snakemake_interface_logger_plugins.common import LogEvent

from featsieve.errors import InputError

_ATTRIBUTES = (
    "config_settings.config config_settings.configfiles config_settings.overwrite_config "
    "output_settings.verbose is_main_process executor_plugin dryrun touch local_exec"
)
_INTERRUPTED = "Terminating processes on user request, this might take some time."
_STARTS_TIMERS = "_schedule_reevalutation"  # spelt so in Snakemake
_LATE_ARGUMENTS = {"input", "output", "threads", "resources"}
"""What a param's function may take beside the wildcards. Snakemake knows these only after the key."""


class Declaration(NamedTuple):
    """What a rule declares, worked out for one job. `inputs` leaves out the key file."""

    inputs: list[Any]
    params: dict[str, Any]
    log: Path
    outputs: list[Path]


class Snakemake:
    """A Snakefile's `workflow` and `rules`."""

    def __init__(self, workflow: Any, rules: Any) -> None:
        self._workflow, self._rules = workflow, rules
        for name in _ATTRIBUTES.split():
            try:
                attrgetter(name)(workflow)
            except AttributeError:
                raise unsupported(f"its workflow has no {name}") from None
        if _INTERRUPTED not in JobScheduler.schedule.__code__.co_consts:
            raise unsupported("it words an interrupt differently")
        if not hasattr(JobScheduler, _STARTS_TIMERS):
            raise unsupported("its scheduler starts its timers elsewhere")
        self.is_main_process: bool = workflow.is_main_process
        """False inside a cluster's job."""
        self.config_files = [Path(file) for file in workflow.config_settings.configfiles or ()]

    @property
    def has_executor(self) -> bool:
        """False for --summary, --delete-all-output and the like. Known once the first input is asked for."""
        return self._workflow.executor_plugin is not None

    @property
    def writes(self) -> bool:
        """Whether jobs will be run or touched."""
        return self.has_executor and not self._workflow.dryrun

    @property
    def only_touches(self) -> bool:
        return self._workflow.touch

    @property
    def cores(self) -> int:
        return self._workflow.cores

    @property
    def is_brief(self) -> bool:
        """False with --verbose, or if the jobs go to a cluster."""
        return self._workflow.local_exec and not self._workflow.output_settings.verbose

    def with_file_reread(self, config: Mapping[str, Any], read: Callable[[Path], Any]) -> Mapping[str, Any]:
        """`config` again, with `read` in place of Snakemake's reader, if it came from a single YAML file."""
        given, files = self._workflow.config_settings, self.config_files
        if len(files) == 1 and files[0].suffix != ".json" and config == given.overwrite_config:
            config = read(files[0])
            update_config(config, given.config)
        return config

    def declaration(self, rule_name: str, wildcards: Any) -> Declaration:
        def value(item: Any) -> Any:
            if not callable(item):
                return item
            is_late = _LATE_ARGUMENTS & signature(item).parameters.keys()
            return _definition(item) if is_late else item(wildcards)

        rule = getattr(self._rules, rule_name)
        return Declaration(
            [value(item) for item in rule.input if item is not rule.input.key],
            {name: value(item) for name, item in rule.params.items()},
            fill(rule.log[0], wildcards),
            [fill(each, wildcards) for each in rule.output],
        )

    def cancel_timers(self) -> None:
        """The scheduler leaves timers of a second running, and Python would wait for them to exit."""
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer) and _STARTS_TIMERS in thread.function.__qualname__:
                thread.cancel()


class Events(logging.Handler):
    """What Snakemake's log has said of the run, since `listen` was called."""

    def __init__(self, *, on_interrupt: Callable, on_nothing_to_do: Callable, on_close: Callable) -> None:
        super().__init__()
        self._on_interrupt, self._on_nothing_to_do, self._on_close = on_interrupt, on_nothing_to_do, on_close
        self.done = self.total = 0
        self.interrupted = False
        self.outputs: set[str] = set()
        """Those of the jobs that were started."""
        self.errors: list[str] = []
        """Snakemake's own, as opposed to those of jobs."""

    def listen(self) -> None:
        logger.addHandler(self)

    def silence_console(self) -> None:
        """From here on, Snakemake's own lines go only to its log file."""
        for handler in logger.handlers:
            if isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler):
                handler.addFilter(lambda _: False)

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if event == LogEvent.RUN_INFO:
            self.total = record.stats["total"]
        elif event == LogEvent.PROGRESS:
            self.done = record.done
        elif event == LogEvent.JOB_INFO:
            self.outputs.update(record.output)
        elif record.levelno >= logging.ERROR and event != LogEvent.JOB_ERROR:
            self.errors.append(record.getMessage())
        elif record.msg == NOTHING_TO_BE_DONE_MSG:
            self._on_nothing_to_do()
        elif record.msg == _INTERRUPTED:
            self.interrupted = True
            self._on_interrupt()

    def close(self) -> None:
        """Snakemake closes its log's handlers last, even after a failure of its own."""
        self._on_close()
        super().close()


def run_command(arguments: Sequence[str], quietly: bool) -> bool:
    """Run `snakemake` in this process, or raise InputError. True if, run quietly, it found nothing to do."""
    from snakemake import cli

    said = StringIO()
    try:
        with redirect_stderr(said) if quietly else nullcontext():
            cli.main(arguments)
    except SystemExit as ending:
        if isinstance(ending.code, str):  # from the Snakefile
            raise InputError(ending.code.removeprefix("featsieve: ")) from None
        if ending.code:
            raise InputError(f"Snakemake failed.\n{said.getvalue()[-2000:]}".strip()) from None
    return NOTHING_TO_BE_DONE_MSG in said.getvalue()


def unsupported(difference: str) -> InputError:
    return InputError(
        f"Snakemake {snakemake.__version__} is not the one that featsieve was made for: {difference}. "
        "Install featsieve again, which brings the right one."
    )


def fill(pattern: object, wildcards: Any) -> Path:
    return Path(str(pattern).format_map(dict(wildcards.items())))


def _definition(function: Any) -> bytes:
    """A function's code and the variables that it reads. It stands for a value that is not known yet."""
    code, used = function.__code__, getclosurevars(function)
    parts = [code.co_code.hex(), code.co_consts, code.co_names, used.globals, used.nonlocals]
    return to_json(parts, fallback=lambda each: getattr(each, "__name__", type(each).__name__))
