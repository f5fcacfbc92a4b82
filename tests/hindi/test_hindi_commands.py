import json
import os
import subprocess

import pytest
from conftest import COMMAND
from hindi_support import hindi, items

import corefer

STORY = "राम आया। उसने खाना खाया।"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_only_the_tags_of_an_emille_file_change(run, tmp_path, encoding):
    def file(first, second):
        return (
            f'\ufeff<cesDoc>\r\n<p>क &amp; <wtag="{first}">इस</w> बात पर  <w tag = "{second}">वे</w> यह</p>\r\n'.encode(
                encoding
            )
        )

    kept = "D, P, D, A, R, H, N, ve, null, null, mine"
    (tmp_path / "a.txt").write_bytes(file("PDIARMP", kept))
    assert run("hindi", "annotate", "a.txt").stdout == file("P,D,I,A,R,M,P,इस,बात,पर,fact", kept)


def test_json_lines_and_conllu_keep_what_they_have(run):
    mine = {"start": 0, "end": 2, "tag": "P,D,N,0,R,H,O,iss,_,_,mine", "note": 1}
    record = {"id": 7, "text": "इस बात पर वह हंसा।", "demonstratives": [mine]}
    out = json.loads(run("hindi", "annotate", "-", "--from", "jsonl", "--to", "jsonl", stdin=json.dumps(record)).out)
    assert out["id"] == 7 and mine.items() <= out["demonstratives"][0].items()
    assert (out["demonstratives"][1]["start"], out["demonstratives"][1]["tag"].count(",")) == (10, 10)
    rows = "# sent_id = 1\n1\tइस\t_\t_\t_\t_\t_\t_\t_\tA=b\n2\tतरह\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    once = run("hindi", "annotate", "-", stdin=rows).out
    assert ",इस,तरह,_,manner|A=b\n" in once and run("hindi", "annotate", "-", stdin=once).out == once


def test_a_linguists_own_rules(run, tmp_path):
    (tmp_path / "rules.toml").write_text('[[rule]]\nname = "mine"\nnoun = "घर"\ncategory = "home"\n', encoding="utf-8")
    (found,) = json.loads(run("hindi", "annotate", "-", "--to", "jsonl", "--rules", "rules.toml", stdin="इस घर में").out)[
        "demonstratives"
    ]
    assert found["rule"] == "mine" and found["tag"].endswith(",home")


def test_warnings_and_the_input_is_safe(run, tmp_path):
    (tmp_path / "a.txt").write_text("Only English")
    assert "no Devanagari" in run("hindi", "annotate", "a.txt").err
    for output in ("a.txt", "."):
        assert "never overwritten" in run("hindi", "annotate", "a.txt", "-o", output, status=1).err


def test_a_folder_is_read_at_any_depth_and_mirrored(tmp_path):
    for name in ("a.txt", "news/a.txt", "news/old/b.txt"):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(STORY, encoding="utf-8")
    for _ in range(2):  # the second run must not read the first one's output
        hindi("annotate", tmp_path / "in", "--to", "jsonl", "-o", tmp_path / "in/out")
    written = sorted(path.relative_to(tmp_path / "in/out").as_posix() for path in tmp_path.rglob("*.jsonl"))
    assert written == ["a.jsonl", "news/a.jsonl", "news/old/b.jsonl"]


@pytest.mark.parametrize(("given", "output"), [("in", "out"), ("in", "out/"), ("in/a.txt", "out/")])
def test_one_file_may_fill_a_folder(tmp_path, given, output):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(STORY, encoding="utf-8")
    hindi("annotate", tmp_path / given, "-o", f"{tmp_path}/{output}")
    assert "<w tag=" in (tmp_path / "out/a.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "opening"), [("o.xml", "राम"), ("o.txt", "राम"), ("o.json", "["), ("o.tsv", "\ufeffconfidence\t")]
)
def test_the_ending_chooses_the_format(tmp_path, name, opening):
    (tmp_path / "a.txt").write_text(STORY, encoding="utf-8")
    hindi("annotate", tmp_path / "a.txt", "-o", tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(opening)


def test_a_spreadsheets_ending_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text(STORY, encoding="utf-8")
    with pytest.raises(corefer.InputError, match="xlsx cannot be written"):
        hindi("annotate", tmp_path / "a.txt", "-o", tmp_path / "out.xlsx")


def test_emilles_header_is_no_running_text(tmp_path):
    header = "<cesHeader><h.title>मोहन</h.title><respName>Lancaster</respName></cesHeader>"
    body = '<text><body><p>राम आया। <w tag="DPDARHN">उसने</w> खाया।</p></body></text>'
    (tmp_path / "a.sgm").write_text(f"<cesDoc>{header}{body}</cesDoc>", encoding="utf-16")
    hindi("annotate", tmp_path / "a.sgm", "-o", tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_bytes())["text"].strip() == "राम आया। उसने खाया।"
    assert [item["antecedent_text"] for item in items(tmp_path / "a.jsonl")] == ["राम"]


def test_a_model_of_another_language_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text(STORY, encoding="utf-8")
    with pytest.raises(corefer.InputError, match="reads 'en', not Hindi"):
        hindi("annotate", tmp_path / "a.txt", "--model", "en-fast")


def test_a_score_is_json_in_any_locale(tmp_path):
    (tmp_path / "a.sgm").write_text('<w tag="P,D,D,A,R,M,N,इस,_,_,_">इस</w> घर', encoding="utf-8")
    command = [*COMMAND, "hindi", "score", "a.sgm", "a.sgm", "--json"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert json.loads(done.stdout)["pronouns"][0]["pronoun"] == "इस"


@pytest.mark.parametrize("to", ["emille", "csv", "jsonl", "pretty"])
def test_no_escape_code_of_a_text_reaches_a_terminal(tmp_path, monkeypatch, capsys, to):
    (tmp_path / "a.sgm").write_text('राम \x1b]0;title\x07 आया। <w tag="DPDARHN">वह</w> गया।', encoding="utf-16")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    hindi("annotate", tmp_path / "a.sgm", "--to", to)
    shown = capsys.readouterr().out
    assert "वह" in shown and "\x1b]" not in shown and "\x07" not in shown
