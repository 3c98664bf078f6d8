"""featsieve installed outside the checkout."""

import shutil
import sys
import sysconfig

import pytest
from studies import CHECKOUT, call, scores, write_corpus, write_study


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_runs_a_study_in_any_folder(tmp_path, monkeypatch, origin):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    if not (uv := shutil.which("uv")) or not (CHECKOUT / ".git").exists():
        pytest.skip("needs uv and a git checkout")
    if origin == "wheel":
        call([uv, "build", "--wheel", "--out-dir", tmp_path], CHECKOUT)
    package = next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{CHECKOUT.as_uri()}"
    home = tmp_path / "env"
    call([uv, "venv", "--python", sys.executable, home], tmp_path)
    # The wheel proves that the lowest declared versions suffice. The other borrows what is installed.
    if origin == "wheel":
        lowest = ["--resolution", "lowest-direct", "--requirement", CHECKOUT / "pyproject.toml"]
        call([uv, "pip", "install", "--python", home, *lowest], tmp_path)
    call([uv, "pip", "install", "--python", home, package, "--no-deps"], tmp_path)
    borrowed = next(home.glob("lib/*/site-packages")) / "borrowed.pth"
    if origin == "git":
        borrowed.write_text(sysconfig.get_path("purelib"))

    folder = tmp_path / "我的 研究 (1)"
    write_corpus(folder / "新闻 语料")
    write_study(folder, datasets={"新闻": "新闻 语料"}, k=[30], language="zh")
    where = call([home / "bin/python", "-c", "import featsieve; print(featsieve.__file__)"], folder).stdout
    assert where.startswith(str(home))
    assert "report.html" in call([home / "bin/featsieve", "run", "study.yaml"], folder).stdout
    assert scores(folder).accuracy.mean() > 0.5
    assert "Job stats" in call([home / "bin/featsieve", "run", "paper:g1_fusion", "--", "-n"], folder).stdout

    if origin == "wheel":  # the readers and writers of files, which call most of the libraries
        borrowed.write_text(sysconfig.get_path("purelib"))  # for pytest. The lowest versions come first
        tests = [
            "tests/datasets",
            "tests/reporting/test_tables.py",
            "--disable-plugin-autoload",
            "-p",
            "xdist.plugin",
            "-p",
            "no:cacheprovider",
        ]
        call([home / "bin/python", "-m", "pytest", *tests], CHECKOUT, FEATSIEVE_DATA=tmp_path)
