"""Planning a data set's unlabelled texts, its teacher and its rivals."""

from importlib.util import find_spec
from pathlib import Path

from featsieve.config.advice import setting
from featsieve.config.plan import Survey, Teaching
from featsieve.config.study import Comparison, Rival
from featsieve.datasets.corpus.files import on_disk
from featsieve.datasets.survey import measure
from featsieve.errors import InputError, within
from featsieve.selectors.spec import Spec
from featsieve.workflow.method_list import checked_names


def plan_teaching(keys: Comparison, survey: Survey, folder: Path) -> Teaching:
    """Make the paths absolute, and check that what is named is there. A teacher is a rival too."""
    digests: dict[str, str] = {}

    def found(key: str, given: str | Path, is_encoder: bool = False) -> str:
        path = (folder / Path(given).expanduser()).absolute()
        if is_encoder and not find_spec("sentence_transformers"):
            raise InputError(
                f"{key}: an encoder needs the extra `teacher`. In featsieve's folder, run "
                'pip install ".[teacher]"'
            )
        if is_encoder and not path.is_dir():
            return str(given)  # a name on the hub
        if not path.exists():
            raise InputError(f"{key}: {path} does not exist. Paths are relative to the study file.")
        files = [each for each in (path, *sorted(path.rglob("*"))) if each.is_file()]
        digests[str(path)] = measure([on_disk(each.name, each) for each in files])[1]
        return str(path)

    is_text, rivals = survey.kind == "text", {}
    unlabelled = Path(found("unlabelled", keys.unlabelled)) if is_text and keys.unlabelled else None
    teacher = found("teacher", keys.teacher, True) if is_text and keys.teacher else None
    if teacher and not (unlabelled or survey.has_unlabelled):
        raise InputError(
            f"a teacher needs texts to label. Give {setting('unlabelled')}, or rows with an empty label. "
            "To only compare with the encoder, name it under `rivals`."
        )
    for name, rival in zip(checked_names((e.name for e in keys.rivals), "rivals"), keys.rivals, strict=True):
        with within(f"rivals.{name}"):
            if not (is_text or rival.file):
                raise InputError("an encoder reads texts, and this is a table. Give vectors in a .npy file.")
            key = "predictions" if rival.predictions else "embeddings"
            rivals[name] = rival.model_copy(update={key: found(key, rival.given, not rival.file)})
    if teacher and all(each.embeddings != teacher for each in rivals.values()):
        rivals.setdefault("teacher", Rival(name="teacher", embeddings=teacher))
    return Teaching(unlabelled, teacher, rivals, digests)


def rival_specs(teaching: Teaching, selectors: dict[str, Spec], has_pool: bool) -> dict[str, Spec]:
    """The rivals' entries among the selectors, once these are seen to use `taught` as it can be used."""
    checked_names([*selectors, *teaching.rivals], "rivals")
    for name, spec in selectors.items():
        if any(each.is_taught for each in spec.walk() if each is not spec):
            raise InputError(f"selectors.{name}: taught must be outermost. Give it the others as its `of`.")
        if spec.is_taught and not has_pool:
            raise InputError(f"selectors.{name}: taught needs texts. Give {setting('unlabelled')}.")
    return {
        name: Spec(method="all", sizing="own", rival="predictions" if each.predictions else "embeddings")
        for name, each in teaching.rivals.items()
    }
