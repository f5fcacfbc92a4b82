import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import corefer
from corefer import migrations
from corefer.linking.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"```python\n(.*?)```", re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(read(page))], ids=lambda page: page.name)
def test_the_examples_run(page):
    done = subprocess.run([sys.executable, "-c", "\n".join(EXAMPLE.findall(read(page)))], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, section in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", EXAMPLE.sub("", read(page))):
        target = page.parent / path if path else page
        assert target.exists()
        if section:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert section in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_key_of_a_model_is_documented():
    documented = read(ROOT / "docs/architecture.md")
    assert [key.name for key in fields(Settings) if f"`{key.name}`" not in documented] == []


def test_every_public_name_is_listed():
    listed = read(ROOT / "docs/python.md")
    assert [name for name in corefer.__all__ if not re.search(rf"`{name}\b", listed)] == []


@pytest.mark.parametrize(
    ("what", "version"),
    [
        ("Model folder", migrations.MODEL_FORMAT),
        ("Job folder", migrations.JOB_FORMAT),
        ("Hindi review sheet", migrations.SHEET_FORMAT),
    ],
)
def test_a_stored_formats_version_is_documented(what, version):
    assert f"| {what} | {version} |" in read(ROOT / "docs/formats.md")
