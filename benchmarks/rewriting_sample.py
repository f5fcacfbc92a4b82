"""Prints every default edit of some real documents in its sentence, for a reader to judge.

Usage: python benchmarks/rewriting_sample.py [--model en] [FILE...]

With no file, it reads the Markdown READMEs that these installed packages carry.
"""

import argparse
from importlib.metadata import metadata
from pathlib import Path

import common  # noqa: F401

import corefer
from corefer.text.markup import markup_of_file

PACKAGES = """
    spacy thinc transformers tokenizers huggingface-hub torch typer rich httpx fastapi uvicorn ruff onnx
    tiktoken""".split()
BEFORE, AFTER = 130, 40  # characters shown


def documents(files):
    for path in files:
        yield path.name, path.read_text(encoding="utf-8-sig"), markup_of_file(path.name)
    for package in () if files else PACKAGES:
        yield package, metadata(package).json["description"], "markdown"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    resolver = corefer.load(options.model, threads=1)
    for name, text, markup in documents(options.files):
        for edit in resolver.resolve(text, markup=markup).rewrite().edits:
            before, after = text[max(edit.start - BEFORE, 0) : edit.start], text[edit.end : edit.end + AFTER]
            shown = f"{before}⟦{text[edit.start : edit.end]} → {edit.replacement}⟧{after}"
            print(name, edit.start, f"{edit.confidence:.2f}", " ".join(shown.split()), sep="\t")


if __name__ == "__main__":
    main()
