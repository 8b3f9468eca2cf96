"""The trained network as an int8 ONNX file."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime import quantization

from medsem.reviews.training.network import Network

Arrays = dict[str, NDArray[np.int64]]


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, samples: Sequence[Arrays]) -> None:
        self._samples = iter(samples)

    def get_next(self) -> Arrays | None:
        return next(self._samples, None)


def export(network: Network, samples: Sequence[Arrays]) -> bytes:
    """Activation ranges are fixed from `samples`: ranges found at run time would make a result depend on its batch."""
    network.body.set_attn_implementation("eager")
    example = {name: torch.from_numpy(np.concatenate([array, array])) for name, array in samples[0].items()}
    shapes = {name: {0: "texts", 1: "words" if name == "starts" else "subwords"} for name in example}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        logging.disable(logging.WARNING)
        try:
            exact, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
            torch.onnx.export(
                network.cpu(), (), exact, kwargs=example, dynamic_shapes=shapes, opset_version=20, verbose=False
            )
            quantization.quantize_static(
                exact,
                small,
                _Samples(samples),
                nodes_to_quantize=_weight_products(onnx.load(exact))[:-1],
                op_types_to_quantize=["MatMul"],
                activation_type=quantization.QuantType.QUInt8,
                per_channel=True,
                # Seven-bit weights cannot overflow on processors without VNNI.
                reduce_range=True,
                extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"], "DedicatedQDQPair": True},
            )
        finally:
            logging.disable(logging.NOTSET)
        return _without_notes(onnx.load(small))


def _weight_products(model: onnx.ModelProto) -> list[str]:
    weights = {tensor.name for tensor in model.graph.initializer}
    return [node.name for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in weights]


def _without_notes(model: onnx.ModelProto) -> bytes:
    """The exporter notes each node's stack trace, with the paths of the machine that trained it."""
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    content: bytes = model.SerializeToString()
    return content
