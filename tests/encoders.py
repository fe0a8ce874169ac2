"""A tiny real ONNX encoder, so that tests need no download. It knows a few topics."""

import string

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.team import ACCOUNT

QUERIES = list(ACCOUNT)
WANTED = np.array([not {"jobs", "free", "diy"} & set(text.split()) for text in QUERIES])
TOPICS = (
    "buy sale order purchase delivery price",
    "jobs careers vacancy hiring salary",
    "free gratis plans diy repair",
    "desk chair table shelf bench stool cabinet wardrobe bed sofa furniture",
    "oak pine walnut",
    "pizza pasta recipe dinner",
)


def make_encoder(folder, dimensions=24):
    """Words of one topic get nearby vectors; any other word is the faint sum of its letters."""
    random = np.random.default_rng(dimensions)
    letters = string.ascii_lowercase + string.digits
    pieces = ["[UNK]", *letters, *(f"##{letter}" for letter in letters)]
    table = list(random.normal(0, 0.3, (len(pieces), dimensions)))
    for topic in TOPICS:
        centre = random.normal(size=dimensions)
        pieces += topic.split()
        table += [centre + random.normal(0, 0.35, dimensions) for _ in topic.split()]

    (folder / "onnx").mkdir(parents=True)
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [None, None, dimensions])],
        [numpy_helper.from_array(np.array(table, np.float32), "table")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    save(model, folder / "onnx" / "model.onnx")
    return folder


def make_hub_cache(folder, name):
    """A hub cache in which the tiny encoder goes by this name."""
    repository, commit = folder / f"models--{name.replace('/', '--')}", "0" * 40
    make_encoder(repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    return folder
