"""The training loop: seeded, with a checkpoint after every epoch. Needs the train extra."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch

from medsem.formats.files import replacing

Batch = TypeVar("Batch")
log = logging.getLogger(__name__)
_WARM_UP = 0.08


def half_precision(device: torch.device) -> torch.autocast:
    """Matrix products in bfloat16 where the hardware has it, which trains up to three times as fast."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native)


def fit(
    network: torch.nn.Module,
    *,
    groups: list[dict[str, Any]],
    batches: Callable[[random.Random], Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor],
    dev_score: Callable[[], str] | None,
    epochs: int,
    seed: int,
    checkpoint: Path,
) -> None:
    """Trains from the checkpoint if there is one. Rates warm up, then fall to zero, so the last epoch is kept."""
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    rates = [group["lr"] for group in groups]
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["epochs"]
        log.info("Resuming after epoch %d from %s", done, checkpoint)
    for epoch in range(done, epochs):
        started, total = time.monotonic(), 0.0
        torch.manual_seed(seed * 1000 + epoch)
        epoch_batches = batches(random.Random(seed * 1000 + epoch))
        network.train()
        for step, batch in enumerate(epoch_batches):
            progress = (epoch + (step + 0.5) / len(epoch_batches)) / epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            optimizer.zero_grad()
            value = loss(batch)
            torch.autograd.backward(value)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            total += value.item()
        network.eval()
        with replacing(checkpoint) as draft:
            torch.save(
                {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "epochs": epoch + 1}, draft
            )
        score = f", dev {dev_score()}" if dev_score else ""
        seconds = time.monotonic() - started
        log.info("Epoch %d of %d: loss %.3f%s, %.0f s", epoch + 1, epochs, total / len(epoch_batches), score, seconds)
    network.eval()
