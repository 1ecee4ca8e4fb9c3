"""Fits low-rank adapters and a last layer on the sentence encoder, whose own weights stay as they are."""

import random
from itertools import groupby

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn
from torch.nn import functional

LAYERS, WIDTH, ATTENTION_HEADS, RANK = 6, 384, 12, 12
LINEARS = (
    *(f"attention/self/{name}" for name in ("query", "key", "value")),
    *(f"{name}/dense" for name in ("attention/output", "intermediate", "output")),
)
ADAPTED = tuple(name for name in LINEARS if name != "attention/self/key")
TOKENS_PER_STEP = 640


class Linear(nn.Module):
    def __init__(self, weight, bias, adapted):
        super().__init__()
        self.weight, self.bias = weight.T.contiguous().bfloat16(), bias.bfloat16()
        self.down = nn.Parameter(torch.randn(len(weight), RANK) / len(weight) ** 0.5) if adapted else None
        self.up = nn.Parameter(torch.zeros(RANK, len(bias))) if adapted else None

    def forward(self, states):
        states = states.bfloat16()
        result = functional.linear(states, self.weight, self.bias)
        return result if self.up is None else result + states @ self.down.bfloat16() @ self.up.bfloat16()


class Network(nn.Module):
    """BERT, with the weights of the quantised graph that the judge runs."""

    def __init__(self, encoder_file, outputs):
        super().__init__()
        self.source = encoder_file.read_bytes()
        graph = onnx.load_from_string(self.source).graph
        self.stored = {one.name: torch.tensor(numpy_helper.to_array(one)).float() for one in graph.initializer}
        inputs = {node.name: node.input for node in graph.node}
        self.tables = [
            self._real(f"embeddings.{kind}_embeddings.weight") for kind in ("word", "position", "token_type")
        ]
        self.linears = nn.ModuleDict()
        for layer in range(LAYERS):
            for name in LINEARS:
                weight = inputs[f"/encoder/layer.{layer}/{name}/MatMul_quant"][1].removesuffix("_quantized")
                bias = self.stored[f"encoder.layer.{layer}.{name.replace('/', '.')}.bias"]
                self.linears[f"{layer}/{name}"] = Linear(self._real(weight), bias, name in ADAPTED)
        self.last = nn.Linear(WIDTH, outputs)

    def _real(self, name):
        stored = self.stored
        return (stored[f"{name}_quantized"] - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]

    def _normed(self, states, name):
        weight, bias = (self.stored[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (WIDTH,), weight, bias, 1e-12)

    def forward(self, tokens):
        """For texts of one length, so that nothing is padded."""
        words, places, kinds = self.tables
        states = self._normed(words[tokens] + places[: tokens.shape[1]] + kinds[0], "embeddings")
        states = functional.dropout(states, 0.1, self.training)
        for layer in range(LAYERS):
            *projections, mix, widen, narrow = (self.linears[f"{layer}/{name}"] for name in LINEARS)
            query, key, value = (
                one(states).float().unflatten(2, (ATTENTION_HEADS, -1)).transpose(1, 2) for one in projections
            )
            attention = (query @ key.mT / query.shape[3] ** 0.5).softmax(3)
            attended = (attention @ value).transpose(1, 2).flatten(2)
            states = self._normed(states + mix(attended), f"encoder.layer.{layer}.attention.output")
            states = self._normed(states + narrow(functional.gelu(widen(states))), f"encoder.layer.{layer}.output")
        return self.last(states.mean(1))


def batches(lengths, chance):
    order = sorted(range(len(lengths)), key=lambda at: (lengths[at], chance.random()))
    found = []
    for length, alike in groupby(order, lengths.__getitem__):
        group, size = list(alike), TOKENS_PER_STEP // 2 // length + 1
        found += [group[at : at + size] for at in range(0, len(group), size)]
    chance.shuffle(found)
    return found


def train(network, tokens, targets, weights, rate=3e-3):
    """One pass. `targets` and `weights` have a row for each text and a column for each output."""
    steps = batches(list(map(len, tokens)), random.Random(0))
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, len(steps) // 3 + 1, pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    targets, weights = torch.tensor(targets), torch.tensor(weights)
    network.train()
    for count, batch in enumerate(steps, 1):
        logits = network(torch.tensor([tokens[at] for at in batch]))
        functional.binary_cross_entropy_with_logits(logits, targets[batch], weights[batch], reduction="sum").backward()
        if count % 3 == 0:  # so that each step sees texts of several lengths
            nn.utils.clip_grad_norm_(network.parameters(), 30)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    network.eval()


def graph_of(network):
    """The encoder's graph with our layers added. For the encoder's large weights, it points into the encoder's file."""
    model = onnx.load_from_string(network.source)
    graph = model.graph
    for tensor in graph.initializer:
        if len(tensor.raw_data) > 1024:
            offset = network.source.index(tensor.raw_data)
            onnx.external_data_helper.set_external_data(tensor, "encoder", offset, len(tensor.raw_data))
            tensor.ClearField("raw_data")

    def constant(name, values):
        graph.initializer.append(numpy_helper.from_array(values.detach().numpy().astype(np.float16), f"{name}/half"))
        return helper.make_node("Cast", [f"{name}/half"], [name], to=onnx.TensorProto.FLOAT)

    made_by = {output: node for node in graph.node for output in node.output}
    named = {node.name: node for node in graph.node}
    nodes = []
    for node in graph.node:
        nodes.append(node)
        name = node.name.removeprefix("/encoder/layer.").removesuffix("/Add")
        if name in network.linears and (linear := network.linears[name]).up is not None:
            states = made_by[named[f"/encoder/layer.{name}/MatMul_quant"].input[0]].input[0]
            result, node.output[0] = node.output[0], f"{name}/plain"
            nodes += [
                constant(f"{name}/down", linear.down),
                constant(f"{name}/up", linear.up),
                helper.make_node("MatMul", [states, f"{name}/down"], [f"{name}/narrow"]),
                helper.make_node("MatMul", [f"{name}/narrow", f"{name}/up"], [f"{name}/change"]),
                helper.make_node("Add", [f"{name}/plain", f"{name}/change"], [result]),
            ]
    nodes += [
        constant("last/weight", network.last.weight),
        constant("last/bias", network.last.bias),
        helper.make_node("ReduceMean", [graph.output[0].name], ["pooled"], axes=[1], keepdims=0),
        helper.make_node("Gemm", ["pooled", "last/weight", "last/bias"], ["logits"], transB=1),
    ]
    logits = helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, ["texts", network.last.out_features])
    graph = helper.make_graph(nodes, "tone", graph.input, [logits], graph.initializer)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version).SerializeToString()
