"""A pretrained encoder, cut down to the layers and subwords that the corpus's language needs."""

import json
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import torch
import transformers
from tokenizers import Tokenizer

from medsem.errors import InputError
from medsem.reviews.inputs import SpecialIds

_COMMONEST_OF_ANY_LANGUAGE = 4000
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


def _prune(description: dict[str, Any], forms: Collection[str]) -> list[int]:
    """Keeps the subwords spelt in the corpus's alphabet, every letter, and the commonest others. Returns their ids."""
    letters = Counter(letter for form in forms for letter in form)
    alphabet = {letter for letter, count in letters.items() if letter.isalpha() and count > letters.total() / 5000}
    if sum(letters[letter] for letter in alphabet if letter.isascii()) < letters.total() / 10:
        alphabet = {letter for letter in alphabet if not letter.isascii()}
    model = description["model"]
    special = {token["content"] for token in description["added_tokens"]}

    def is_needed(number: int, piece: str) -> bool:
        spelling = piece.lstrip("▁")
        if len(spelling) == 1 and (spelling <= _LAST_CYRILLIC or spelling in letters):
            return True
        is_common = number < _COMMONEST_OF_ANY_LANGUAGE and piece == piece.lower()
        return is_common or piece in special or alphabet.issuperset(spelling)

    kept = [number for number, (piece, _) in enumerate(model["vocab"]) if is_needed(number, piece)]
    model["vocab"] = [model["vocab"][number] for number in kept]
    model["unk_id"] = kept.index(model["unk_id"])
    for token in description["added_tokens"]:
        token["id"] = kept.index(token["id"])
    return kept
