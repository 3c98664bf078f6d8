import re
import runpy

import pytest
from studies import CHECKOUT

PAGES = [*CHECKOUT.glob("*.md"), *(CHECKOUT / "docs").rglob("*.md")]


def test_the_reference_matches_the_code():
    for path, text in runpy.run_path(str(CHECKOUT / "docs" / "generate.py"))["generated"]().items():
        assert path.read_text("utf-8") == text, "run python docs/generate.py"


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """Each link within the project, as the file and the anchor that it names."""
    found = re.findall(r"\]\(([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [
        ((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in found if "://" not in file
    ]


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_two_indexes_lead_to_every_page():
    indexes = [CHECKOUT / "docs/README.md", CHECKOUT / "docs/methods/README.md"]
    listed = {file for index in indexes for file, _ in links(index)}
    assert {page.resolve() for page in (CHECKOUT / "docs").rglob("*.md")} - listed == {indexes[0].resolve()}
