"""Writing the trained network as an int8 ONNX graph."""

from pathlib import Path

import onnx
from onnx import TensorProto, helper

from dialact.training.bert_graph import PLACES, BertGraph
from dialact.training.encoder.network import Network, Trunk

LARGEST_EMBEDDING = "largest_embedding"
"""A BERT's config may set this for its graph, and a live network made from it inherits it."""


def embedding_graph(network: Trunk, window: int) -> tuple[BertGraph, str, list[onnx.ValueInfoProto]]:
    """A graph that embeds one window's pieces and features: itself, its output and its inputs."""
    weights = {name.removeprefix("bert."): value.numpy() for name, value in network.state_dict().items()}
    weights[PLACES] = weights[PLACES][:window]
    config = network.bert.config
    largest = getattr(config, LARGEST_EMBEDDING, BertGraph.largest_embedding)
    graph = BertGraph(weights, config.num_attention_heads, config.layer_norm_eps, largest_embedding=largest)
    features = graph.float_linear(
        graph.op("Relu", graph.float_linear("features", "features_in")), "features_out"
    )
    inputs = [per_piece("pieces"), per_piece("features", network.features_in.in_features)]
    return graph, graph.embed("pieces", features), inputs


def per_piece(name: str, floats: int = 0) -> onnx.ValueInfoProto:
    """An input or output with this many floats for each piece of a window, or with one whole number."""
    if floats:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "length", floats])
    return helper.make_tensor_value_info(name, TensorProto.INT64, [1, "length"])


def export(network: Network, path: Path, window: int) -> None:
    """`Network.forward` for one window of at most that many pieces, with the three verdicts side by side."""
    graph, embedded, inputs = embedding_graph(network, window)
    states = graph.layers(embedded)
    next_states = graph.op("Gather", states, graph.op("Squeeze", "following", [0]), axis=1)
    pair = graph.op("Relu", graph.linear(graph.op("Concat", states, next_states, axis=-1), "pair"))
    votes, boundary = graph.float_linear(states, "votes"), graph.float_linear(pair, "boundary")
    verdicts = graph.op("Concat", votes, boundary, axis=-1)
    onnx.save(
        graph.model([*inputs, per_piece("following")], per_piece(verdicts, network.votes.out_features + 1)),
        path,
    )
