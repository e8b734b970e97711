"""The network as an ONNX file, and back: the file that runs is also the one to train on from."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import onnxscript.optimizer
import torch
from torch import Tensor

from rmdd_common.errors import InputError
from rmdd_common.onnx_model import load_onnx
from rmdd_vision.cabin_net import CabinNet
from rmdd_vision.model_format import INPUT, OUTPUTS, VERSION, VERSION_KEY
from rmdd_vision.training.network import Network

_TOLERANCE = 5e-3


def export(network: Network, path: Path, images: Tensor, notes: Mapping[str, str]) -> float:
    """Write the file if it agrees with torch on `images`, and return the greatest difference."""
    network = network.cpu().eval().to(memory_format=torch.contiguous_format)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        # Unoptimised, the weights keep their names. onnxruntime folds the graph as it loads.
        model = torch.onnx.export(
            network,
            (images[:1],),
            input_names=[INPUT],
            output_names=list(OUTPUTS),
            opset_version=18,
            optimize=False,
            verbose=False,
        ).model_proto
    # The exporter computes zeros for a missing bias, which stops folding.
    for node in model.graph.node:
        if node.op_type == "Conv" and not node.input[-1].endswith((".bias", ".weight")):
            del node.input[2:]
    onnxscript.optimizer.remove_unused_nodes(model)
    graph = model.graph
    for part in (
        graph,
        *graph.node,
        *graph.value_info,
        *graph.initializer,
        *graph.input,
        *graph.output,
    ):
        del part.metadata_props[:]  # stack traces, with this computer's paths
    onnx.helper.set_model_props(model, {VERSION_KEY: str(VERSION), **notes})
    partial = path.with_name(f"{path.name}.part")
    try:
        partial.write_bytes(model.SerializeToString())
        session = load_onnx(partial)
        with torch.no_grad():
            difference = max(
                float(np.abs(ours.numpy() - theirs).max())
                for image in images.split(1)
                for ours, theirs in zip(
                    network(image), session.run(None, {INPUT: image.numpy()}), strict=True
                )
            )
        if not difference < _TOLERANCE:
            raise InputError(
                f"{path}: ONNX and torch differ by {difference:.2g}; upgrade torch and onnx"
            )
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return difference


def restore(path: Path) -> Network:
    CabinNet(path)  # refuses a file of another kind or version
    network = Network(pretrained=False)
    stored = {
        item.name: item for item in onnx.load(path, load_external_data=False).graph.initializer
    }
    state = network.state_dict()
    for name, weights in state.items():
        if weights.is_floating_point():
            if name not in stored or tuple(stored[name].dims) != weights.shape:
                raise InputError(f"{path}: has no {name}; start from a model of `rmdd train`")
            weights.copy_(torch.tensor(onnx.numpy_helper.to_array(stored[name])))
    return network
