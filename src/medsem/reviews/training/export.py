"""The trained network as an int8 ONNX file."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization

from medsem.reviews.inputs import Arrays
from medsem.reviews.training.network import Network

_AXES = {
    **dict.fromkeys(("subwords", "mask", "features"), ("texts", "subwords")),
    **dict.fromkeys(("starts", "places"), ("texts", "words")),
    "words": ("distinct",),
}


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, samples: Sequence[Arrays]) -> None:
        self._samples = iter(samples)

    def get_next(self) -> Arrays | None:
        return next(self._samples, None)


def export(network: Network, samples: Sequence[Arrays]) -> bytes:
    """Activation ranges are fixed from `samples`: ranges found at run time would make a result depend on its batch."""
    network.cpu().prepare_for_export()
    # The exporter takes an axis of one for a constant.
    longest = max(samples, key=lambda arrays: min(array.shape[1] for array in arrays.values()))
    example = {name: torch.cat(2 * [torch.from_numpy(array)]) for name, array in longest.items()}
    shapes = {"inputs": {name: dict(enumerate(_AXES[name])) for name in example}}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        logging.disable(logging.WARNING)
        try:
            exact, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
            torch.onnx.export(
                network,
                (),
                exact,
                kwargs={"inputs": example},
                input_names=list(example),
                dynamic_shapes=shapes,
                opset_version=20,
                verbose=False,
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
