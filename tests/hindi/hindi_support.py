import json

from corefer.cli.hindi import app


def hindi(*arguments):
    """Runs `corefer hindi` in this process, so that an error is an exception."""
    app(list(map(str, arguments)), standalone_mode=False)


def items(path):
    """The demonstratives of a JSON record, each with its antecedent's words."""
    record = json.loads(path.read_bytes())
    return [
        item | {"antecedent_text": record["text"][slice(*item["antecedent"] or (0, 0))]}
        for item in record["demonstratives"]
    ]
