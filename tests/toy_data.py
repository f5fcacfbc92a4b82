"""A folder with every corpus that the recipes read, each a few written sentences, and a tiny encoder."""

import gzip
import json
import random
from dataclasses import replace
from itertools import permutations

import torch
import transformers
from conftest import toy_document
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from corefer.formats.conllu import to_conllu

_FINE_TAGS = {"PROPN": "NNP", "VERB": "VBD", "DET": "DT", "NOUN": "NN", "PUNCT": ".", "PRON": "PRP"}
_GAP_HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
_GAP_ROW = "1\tAnn met Bob. She smiled.\tShe\t13\tAnn\t0\tTRUE\tBob\t8\tFALSE\n"
_NAME_COUNTS = [
    "ann !\t1\t90\t0\t0",
    "eve !\t1\t90\t0\t0",
    "bob !\t90\t1\t0\t0",
    "! lee\t50\t50\t0\t0",
    "fern\t1\t1\t900\t1",
]
_ARTICLES = ("Eve Lee\nEve Lee (born 1950) is a pilot.\nLife.\nEve met Ann in Rome. She flew home.",)
_TALK = {"text": "I met Ann.\n\nIs she well?", "speakers": [[0, 10, "user"], [12, 24, "assistant"]]}
_PROSE = ("wikipedia-2021", "wikipedia-2015", "pratham-stories", "peps", "wikinews", "openstax-us-history")
_DEMOCRAT = """#begin document (toy); part 000
toy 0 0 Luc (1)
toy 0 1 sort -
toy 0 2 de -
toy 0 3 le (2
toy 0 4 jardin 2)
toy 0 5 et -
toy 0 6 il (1)
toy 0 7 promet -
toy 0 8 de -
toy 0 9 le (2)
toy 0 10 fermer -

#end document
"""
HINDI_STORIES = [
    f"{first} ने {second} को बुलाया। उसने एक छोटा घर देखा। वह घर पुराना था। वह गांव गया।"
    for first, second in permutations(["राम", "मोहन", "सोहन", "अमित", "राकेश"], 2)
]
_HINDI_TREEBANK = "वह/DET घर/NOUN बड़ा/ADJ है/AUX ।/PUNCT वह/PRON गया/VERB ।/PUNCT राम/PROPN ने/ADP देखा/VERB ।/PUNCT"
_HINDI_NAMES = "राम/B-PERSON ने/O दिल्ली/B-LOCATION में/O भाजपा/B-ORGANIZATION को/O देखा।/O"


def documents(count=4):
    rng = random.Random(0)
    for number in range(count):
        document = toy_document(number, rng)
        typed = [[m._replace(attributes=(("etype", "person"),)) for m in cluster] for cluster in document.clusters]
        fine_tags = [_FINE_TAGS[tag] for tag in document.tags]
        morphology = ["Number=Sing"] * len(fine_tags)
        yield replace(document, fine_tags=fine_tags, morphology=morphology, clusters=typed).with_text()


def _record(document):
    spans = [[(document.offsets[m.start][0], document.offsets[m.end - 1][1]) for m in c] for c in document.clusters]
    return {"text": document.text, "clusters": spans, "blocks": [[0, len(document.text)]]}


def hindi_contents():
    tagged = enumerate((word.split("/") for word in _HINDI_TREEBANK.split()), 1)
    rows = [f"{k}\t{form}\t_\t{tag}\t_\t_\t{k - 1}\t{'dep' if k > 1 else 'root'}\t_\t_\n" for k, (form, tag) in tagged]
    stories = "".join(json.dumps({"text": text}) + "\n" for text in HINDI_STORIES)
    return {
        "ud-hindi-pud/pud.conllu": "".join(rows) + "\n",
        "hiner/dev.conll": _HINDI_NAMES.replace("/", "\t").replace(" ", "\n"),
        "prose-hi/pratham-stories.jsonl": stories,
        "prose-hi/xquad.jsonl": json.dumps({"text": "घर पुराना था।"}) + "\n" + stories,
    }


def write_files(folder, contents):
    for name, text in contents.items():
        path = folder / f"{name}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()))
    return folder


def write_data(folder):
    conllu = "".join(to_conllu(document, number) for number, document in enumerate(documents()))
    records = "".join(json.dumps(_record(document)) + "\n" for document in documents())
    problem = {"text": "Ann beat Eve because _ was fast.", "options": ["Ann", "Eve"], "answer": 0}
    couple = {"text": "Ann married Bob in June. They bought a boat. It sank."}
    treebanks = "ontogum/train ontogum/dev gum/train gum/dev ud-english-ewt/train ud-pt-bosque/train ud-de-gsd/dev"
    corpora = (
        "tne/train craft/train fantasycoref/train ancora-es/train ancora-es/dev gerdracor-de/train litbank-fr/train "
        "litbank-quotes/train litbank-quotes/dev fantasycoref/dev gicoref/train meantime/en novels-en/novels "
        "gerdracor-de/dev meantime/nl meantime/it"
    )
    contents = {
        **{f"{name}.conllu": conllu for name in treebanks.split()},
        **{f"{name}.jsonl": records for name in corpora.split()},
        **{f"prose-en/{name}.jsonl": records + json.dumps(couple) for name in _PROSE},
        "prose-en/wikipedia-2021.jsonl": records + "".join(json.dumps({"text": text}) + "\n" for text in _ARTICLES),
        **{f"talk-en/{name}.jsonl": json.dumps(_TALK) for name in ("schema-guided", "topical-chat", "stackexchange")},
        "gap/development.tsv": _GAP_HEADER + _GAP_ROW,
        "gender/counts.tsv": "\n".join(["phrase\tm\tf\tn\tp", *_NAME_COUNTS]),
        "winogrande/train.jsonl": json.dumps(problem),
        "democrat-fr/dev.conll": _DEMOCRAT,
        **hindi_contents(),
    }
    return write_files(folder, contents)


def write_encoder(folder, seed=0):
    """An untrained BERT that knows the toy words."""
    words = sorted({word for document in documents(30) for word in document.words})
    vocabulary = {word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
