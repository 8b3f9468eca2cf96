"""A pretrained encoder, cut down to the layers and subwords that the corpus's languages need."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tokenizers import Tokenizer

from medsem.errors import InputError
from medsem.reviews.inputs import SpecialIds

# Subwords are numbered by frequency over a hundred languages, and most of these share the Latin letters.
_COMMONEST_LATIN, _COMMONEST_OTHERS = 12_000, 120_000
_LAST_CYRILLIC = "\u052f"


class Pretrained(NamedTuple):
    body: Any
    embeddings: torch.Tensor
    tokenizer: Tokenizer
    special: SpecialIds


def load_pretrained(name: str, layers: int, forms: Collection[str]) -> Pretrained:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        original = transformers.AutoTokenizer.from_pretrained(name)
        config = transformers.AutoConfig.from_pretrained(name)
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        # Dropout on attention weights is a fifth of the training time on a CPU.
        config.attention_probs_dropout_prob = 0.0
        body = transformers.AutoModel.from_pretrained(name, config=config, add_pooling_layer=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"The encoder {name} cannot be loaded ({error}). Give a BERT-like model's folder or Hugging Face name."
        ) from None
    description = json.loads(original.backend_tokenizer.to_str())
    description |= {"post_processor": None, "truncation": None, "padding": None}
    embeddings = body.get_input_embeddings().weight.detach()
    body.set_input_embeddings(torch.nn.Embedding(1, embeddings.shape[1]).requires_grad_(False))
    if description["model"]["type"] == "Unigram":
        embeddings = embeddings[_prune(description, forms)]
    tokenizer = Tokenizer.from_str(json.dumps(description))
    specials = (original.cls_token, original.sep_token, original.pad_token, original.mask_token)
    ids = tokenizer.get_vocab()
    if not all(token in ids for token in specials):
        raise InputError(f"The encoder {name} lacks a start, end, padding or mask token. Give a BERT-like model.")
    return Pretrained(body, embeddings, tokenizer, SpecialIds(*(ids[token] for token in specials)))


def slim(pretrained: Pretrained, width: int, samples: Sequence[dict[str, NDArray[np.int64]]]) -> None:
    """Keeps in each layer the `width` feed-forward neurons that matter most on the samples."""
    try:
        layers = [(layer.intermediate, layer.output.dense) for layer in pretrained.body.encoder.layer]
    except AttributeError:
        raise InputError("--feed-forward needs an encoder laid out like BERT. Leave the option out.") from None
    seen: list[list[torch.Tensor]] = [[] for _ in layers]
    hooks = [
        inner.register_forward_hook(lambda _, __, output, own=own: own.append(output[0]))
        for (inner, _), own in zip(layers, seen, strict=True)
    ]
    with torch.no_grad():
        for arrays in samples:
            subwords = torch.from_numpy(arrays["subwords"][0][arrays["mask"][0] > 0])
            pretrained.body.eval()(inputs_embeds=pretrained.embeddings[subwords][None])
        for (inner, outer), own, hook in zip(layers, seen, hooks, strict=True):
            hook.remove()
            activity = torch.cat(own).double()
            kept = (activity.std(dim=0) * outer.weight.norm(dim=0)).argsort(descending=True)[:width]
            # The neurons that stay make up for the others as well as a linear fit can.
            centred = activity - activity.mean(dim=0)
            ridge = 0.01 * len(activity) * activity.var(dim=0).mean() * torch.eye(len(kept))
            missing = centred @ outer.weight.double().T - centred[:, kept] @ outer.weight[:, kept].double().T
            change = torch.linalg.solve(centred[:, kept].T @ centred[:, kept] + ridge, centred[:, kept].T @ missing)
            weight, mean = outer.weight[:, kept] + change.T.float(), activity.mean(dim=0).float()
            outer.bias += outer.weight @ mean - weight @ mean[kept]
            outer.weight = torch.nn.Parameter(weight.contiguous())
            inner.dense.weight = torch.nn.Parameter(inner.dense.weight[kept])
            inner.dense.bias = torch.nn.Parameter(inner.dense.bias[kept])


def _prune(description: dict[str, Any], forms: Collection[str]) -> list[int]:
    """Keeps the subwords that the forms use, every letter, and the commonest in their alphabets. Returns their ids."""
    letters = Counter(letter for form in forms for letter in form)
    alphabet = {letter for letter, count in letters.items() if letter.isalpha() and count > letters.total() / 5000}
    whole = Tokenizer.from_str(json.dumps(description))
    used = {number for form in whole.encode_batch([f" {form[:100]}" for form in forms]) for number in form.ids}
    model = description["model"]
    special = {token["content"] for token in description["added_tokens"]}

    def is_needed(number: int, piece: str) -> bool:
        spelling = piece.lstrip("▁")
        if len(spelling) == 1 and (spelling <= _LAST_CYRILLIC or spelling in letters):
            return True
        is_common = number < (_COMMONEST_LATIN if spelling.isascii() else _COMMONEST_OTHERS)
        return number in used or piece in special or (is_common and alphabet.issuperset(spelling))

    kept = [number for number, (piece, _) in enumerate(model["vocab"]) if is_needed(number, piece)]
    model["vocab"] = [model["vocab"][number] for number in kept]
    model["unk_id"] = kept.index(model["unk_id"])
    for token in description["added_tokens"]:
        token["id"] = kept.index(token["id"])
    return kept
