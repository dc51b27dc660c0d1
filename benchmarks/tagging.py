"""Tagging speed beside int8 DistilBERT. Needs the `train` extra.

The peer is timed at its best: fused, quantized, in length-sorted batches of 32 on every core, and for model
time only. Its head is left out, since its weights don't change its speed. It is timed a second time with
dialact's way around ONNX Runtime's slow fused normalization.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from common import corpus_argument, timed

import dialact
from dialact.corpora import swda
from dialact.evaluation.segmentation import unsegmented
from dialact.parallel import cores
from dialact.tables import table

PEER = "distilbert/distilbert-base-uncased"


def distilbert(texts: list[str], scratch: Path) -> dict[str, Callable[[], object]]:
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(PEER)
    model = AutoModel.from_pretrained(PEER, attn_implementation="eager").eval()
    names, plain, fused, small = (
        ["input_ids", "attention_mask"],
        *(str(scratch / f"{n}.onnx") for n in range(3)),
    )
    example = tokenizer(["a b c", "a"], padding=True, return_tensors="pt")
    axes = {name: {0: "batch", 1: "length"} for name in names}
    torch.onnx.export(
        model,
        (),
        plain,
        kwargs={n: example[n] for n in names},
        input_names=names,
        dynamic_axes=axes,
        dynamo=False,
    )
    optimized = optimize_model(plain, "bert", num_heads=12, hidden_size=768)
    operators = {name: count for name, count in optimized.get_fused_operator_statistics().items() if count}
    click.echo(f"the peer's fused operators: {operators}")
    optimized.save_model_to_file(fused)
    quantize_dynamic(fused, small, extra_options={"DefaultTensorType": 1})

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    texts = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
    batches = [
        tokenizer(texts[i : i + 32], padding=True, return_tensors="np") for i in range(0, len(texts), 32)
    ]

    def run(session: onnxruntime.InferenceSession) -> None:
        for batch in batches:
            session.run(None, {name: batch[name] for name in names})

    graphs = {"int8 DistilBERT, model only": small, "the same, normalization unfused": unfused(small)}
    return {
        name: partial(run, onnxruntime.InferenceSession(graph, options)) for name, graph in graphs.items()
    }


def unfused(path: str) -> bytes:
    import onnx

    model, nodes = onnx.load(path), []
    for node in model.graph.node:
        if node.op_type == "SkipLayerNormalization":
            branch, skip, weight, bias, *offset = node.input
            total = f"{node.output[0]} sum"
            nodes += [
                onnx.helper.make_node("Sum", [branch, skip, *offset], [total]),
                onnx.helper.make_node(
                    "LayerNormalization", [total, weight, bias], node.output[:1], epsilon=1e-12
                ),
            ]
        else:
            nodes.append(node)
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return model.SerializeToString()


def command(*arguments: str | Path) -> Callable[[], object]:
    program = Path(sys.executable).with_name("dialact")
    return partial(subprocess.run, [program, *arguments], stderr=subprocess.DEVNULL, check=True)


@click.command()
@corpus_argument
@click.option("--repeats", default=2, show_default=True, help="The best of these counts.")
def main(corpus: Path, repeats: int) -> None:
    """CORPUS is the swda folder. Its validation calls go into one file, as uncut turns."""
    calls = list(swda.read(corpus, "valid"))
    texts = [utterance.text for call in calls for utterance in call]
    turns, tagger = [unsegmented(call) for call in calls], dialact.load()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        dialact.write(turns, talk := scratch / "talk.jsonl")
        tag = ["tag", talk, "-o", scratch / "tagged.jsonl"]
        jobs = distilbert(texts, scratch) | {
            "dialact tag, whole command": command(*tag),
            "dialact tag -m meeting": command(*tag, "-m", "meeting"),
            "Tagger.tag_all": lambda: list(tagger.tag_all(turns)),
        }
        rounds = [[timed(job).wall for job in jobs.values()] for _ in range(repeats)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    rows = [(job, f"{len(texts) / s:,.0f}", f"{best[0] / s:.2f}") for job, s in zip(jobs, best, strict=True)]
    click.echo(table(rows, [f"{len(texts):,} utterances, {cores()} cores", "utterances/s", "ratio"]))


if __name__ == "__main__":
    main()
