"""The small layers of the tagger's network."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class FrozenTable(nn.Module):
    """Vectors that are not trained, so that training can use the very int8 values that ship."""

    codes: Tensor
    scales: Tensor

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.width = vectors.shape[1]
        scales = vectors.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("codes", (vectors / scales).round().to(torch.int8), persistent=False)
        self.register_buffer("scales", scales, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.codes).float() * functional.embedding(ids, self.scales)


class CharacterCNN(nn.Module):
    width = 32

    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(256, 16)
        self.trigrams = nn.Linear(3 * 16, self.width)

    def forward(self, letters: Tensor) -> Tensor:
        trigrams = torch.stack([letters[:, :-2], letters[:, 1:-1], letters[:, 2:]], dim=2)
        pooled: Tensor = self.trigrams(self.letters(trigrams).flatten(2)).amax(dim=1)
        return pooled


class Convolutions(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(2))
        self.dropout = nn.Dropout(0.25)

    def forward(self, words: Tensor, is_word: Tensor) -> Tensor:
        for layer in self.layers:
            # Written as a product of matrices, which int8 speeds up as it does the rest.
            padded = functional.pad(self.dropout(words) * is_word[:, :, None], (0, 0, 1, 1))
            words = words + layer(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], dim=2)).relu()
        return words


class BiLSTM(nn.Module):
    """Two one-way LSTMs, because PyTorch's packed sequences are several times slower on a CPU."""

    packed_inputs: Tensor
    packed_states: Tensor
    packed_biases: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = 3 * width
        self.onward, self.backward = (nn.LSTM(width, width, batch_first=True) for _ in range(2))
        self.dropout = nn.Dropout(0.15)

    def forward(self, words: Tensor, is_word: Tensor) -> Tensor:
        lengths, inputs = is_word.sum(dim=1), self.dropout(words)
        if torch.onnx.is_in_onnx_export():
            return torch.cat([self._as_one_operator(inputs, lengths), words], dim=2)
        places = torch.arange(words.shape[1], device=words.device)
        flip = torch.where(is_word, lengths[:, None] - 1 - places, places)[:, :, None].expand_as(words)
        return torch.cat([self.onward(inputs)[0], self.backward(inputs.gather(1, flip))[0].gather(1, flip), words], 2)

    def pack_weights(self) -> None:
        """ONNX stacks the directions, and orders the gates input, output, forget, cell."""

        def packed(name: str) -> Tensor:
            gates = (lstm.get_parameter(f"{name}_l0").detach().chunk(4) for lstm in (self.onward, self.backward))
            return torch.stack([torch.cat([entry, out, forget, cell]) for entry, forget, cell, out in gates])

        self.register_buffer("packed_inputs", packed("weight_ih"))
        self.register_buffer("packed_states", packed("weight_hh"))
        self.register_buffer("packed_biases", torch.cat([packed("bias_ih"), packed("bias_hh")], dim=1))

    def _as_one_operator(self, words: Tensor, lengths: Tensor) -> Tensor:
        texts, steps, width = words.shape
        states: Tensor = torch.onnx.ops.symbolic(
            "LSTM",
            [words.transpose(0, 1), self.packed_inputs, self.packed_states, self.packed_biases, lengths.int()],
            {"direction": "bidirectional", "hidden_size": width},
            dtype=words.dtype,
            shape=(steps, 2, texts, width),
        )
        return states.permute(2, 0, 1, 3).flatten(2)


def dropped(ids: Tensor, share: float, replacement: int = 0) -> Tensor:
    return ids.masked_fill(torch.rand(ids.shape, device=ids.device) < share, replacement) if share else ids


def reduced(vectors: Tensor, width: int) -> Tensor:
    """The main principal components, scaled to the size of the other inputs."""
    centred = functional.normalize(vectors - vectors.mean(dim=0), dim=1)
    _, axes = torch.linalg.eigh(centred.T @ centred)
    # An eigenvector's sign is arbitrary, and a resumed run needs the same one.
    projected: Tensor = centred @ (axes * axes.sum(dim=0).sign())[:, -width:]
    return 0.7 * projected / projected.std().clamp(min=1e-8)
