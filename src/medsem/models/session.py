"""ONNX sessions."""

from typing import Any


def open_session(network: bytes) -> Any:
    """One thread a session: separate processes use several cores better than threads inside one."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A memory plan is kept for every input shape, and our shapes hardly repeat.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
