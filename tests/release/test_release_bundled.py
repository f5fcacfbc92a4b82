"""Someone copied the release's bundled models. Those folders load as a user's do, and score as well as they did."""

import shutil
import subprocess
import zipfile

import pytest
from release_support import ONTOGUM_DEV, RELEASE, ROOT, STORED, conll_f1, ontogum_start, read_json, written_key

SCORES = read_json(STORED / "scores.json")
# The int8 graphs round differently from one processor to the next, which can turn a link.
MARGIN = {"written": 3.0, "ontogum": 1.0}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder, git = tmp_path_factory.mktemp("released"), ["git", "-C", ROOT]
    if not shutil.which("git") or subprocess.run([*git, "cat-file", "-e", RELEASE], capture_output=True).returncode:
        pytest.skip(f"the release's models come from commit {RELEASE}, which this checkout lacks")
    subprocess.run([*git, "archive", "-0", "-o", folder / "models.zip", RELEASE, "src/corefer/models"], check=True)
    with zipfile.ZipFile(folder / "models.zip") as archive:
        archive.extractall(folder)
    yield folder / "src/corefer/models"
    shutil.rmtree(folder)


@pytest.mark.parametrize("name", SCORES)
def test_on_written_text(released, name):
    assert conll_f1(released / name, written_key(name), "--raw") >= SCORES[name]["written"] - MARGIN["written"]


@pytest.mark.skipif(not ONTOGUM_DEV.exists(), reason="needs OntoGUM in ../shared/data")
@pytest.mark.parametrize("name", [name for name in SCORES if "ontogum" in SCORES[name]])
def test_on_ontogum(released, name, tmp_path):
    assert conll_f1(released / name, ontogum_start(tmp_path)) >= SCORES[name]["ontogum"] - MARGIN["ontogum"]
