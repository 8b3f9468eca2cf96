"""One training run, from labelled texts to a model folder."""

import io
import json
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from medsem.errors import InputError
from medsem.grammar.language import detect_language
from medsem.grammar.tokens import tokenize
from medsem.grammar.words import analyze
from medsem.learning.training import fit
from medsem.models.folder import ModelFolder, save_model
from medsem.records import LabelledText, text_hash
from medsem.reviews import tagger as files
from medsem.reviews.decoding import Scores
from medsem.reviews.evaluation import evaluate
from medsem.reviews.inputs import WordEncoder, word_features
from medsem.reviews.settings import TrainingSettings
from medsem.reviews.tagger import Heads, Tagger
from medsem.reviews.training.encoder import load_pretrained
from medsem.reviews.training.examples import Example, epoch_batches, make_examples
from medsem.reviews.training.export import export
from medsem.reviews.training.network import Network

_HEAD_RATE = 1.5e-3
_TRANSITION_RATE = 1e-2
_CALIBRATION_BATCHES = 24


def train_tagger(
    corpora: Mapping[str, Sequence[LabelledText]],
    dev: Sequence[LabelledText],
    settings: TrainingSettings,
    output: Path,
    checkpoints: Path,
) -> ModelFolder:
    """`corpora` has the texts of each label scheme. A run on the same texts and settings resumes its checkpoint."""
    if settings.device.startswith("cuda") and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA device here. Use --device cpu.")
    torch.manual_seed(settings.seed)
    texts = [[token.text for token in tokenize(text.text)] for corpus in corpora.values() for text in corpus]
    tokens = [token for text in texts for token in text]
    pretrained = load_pretrained(settings.encoder, settings.layers, {analyze(token).form for token in tokens})
    counts = Counter(feature for token in tokens for feature in word_features(token))
    features = sorted(feature for feature, count in counts.items() if count >= 3)
    encoder = WordEncoder(pretrained.tokenizer, pretrained.special, features)
    heads, examples = make_examples(corpora, encoder)
    tags = [tag for layers in heads.values() for layer in layers for tag in layer.tags]
    network = Network(pretrained, len(features), tags).to(settings.device)
    if settings.frozen_layers:
        for frozen in (network.body.embeddings, network.body.encoder.layer[: settings.frozen_layers]):
            frozen.requires_grad_(False)
        network.features_to_body.requires_grad_(False)

    def dev_score() -> float:
        return float(evaluate(Tagger(encoder, partial(_run, network), _transitions(network), heads), dev)["f1"])

    fit(
        network,
        groups=_parameter_groups(network, settings.learning_rate),
        batches=partial(epoch_batches, examples),
        loss=partial(_loss, network, encoder, heads),
        dev_score=dev_score if dev else None,
        epochs=settings.epochs,
        seed=settings.seed,
        checkpoint=checkpoints / f"{text_hash(repr((settings, corpora)))}.pt",
    )
    samples = epoch_batches(examples, random.Random(settings.seed))[:_CALIBRATION_BATCHES]
    np.save(transitions := io.BytesIO(), _transitions(network))
    languages = Counter(detect_language([analyze(token) for token in text]) for text in texts)
    # A shared model should not tell where its encoder lay on this machine.
    encoder_name = Path(settings.encoder).name if Path(settings.encoder).exists() else settings.encoder
    return save_model(
        output,
        files.TASK,
        {
            "languages": sorted(language for language, count in languages.items() if 10 * count >= len(texts)),
            "heads": {scheme: [layer._asdict() for layer in layers] for scheme, layers in heads.items()},
            "special_ids": encoder.special._asdict(),
            "training": asdict(settings) | {"encoder": encoder_name},
        },
        {
            files.NETWORK: export(network, [encoder.arrays([part.words for part in batch]) for batch in samples]),
            files.SUBWORDS: encoder.tokenizer.to_str().encode(),
            files.FEATURES: json.dumps(features, ensure_ascii=False).encode(),
            files.TRANSITIONS: transitions.getvalue(),
        },
    )


def _parameter_groups(network: Network, encoder_rate: float) -> list[dict[str, object]]:
    rates = {"body": encoder_rate, "learned_transitions": _TRANSITION_RATE}
    return [
        {"params": [parameter], "lr": rates.get(name.partition(".")[0], _HEAD_RATE)}
        for name, parameter in network.named_parameters()
        if parameter.requires_grad
    ]


def _loss(network: Network, encoder: WordEncoder, heads: Heads, batch: list[Example]) -> torch.Tensor:
    inputs = _tensors(network, encoder.arrays([example.words for example in batch]))
    scores, is_word = network(**inputs), inputs["starts"] > 0
    losses = []
    for number, layer in enumerate(heads[batch[0].scheme]):
        tags = torch.nn.utils.rnn.pad_sequence([torch.tensor(example.tags[number]) for example in batch], True)
        losses.append(network.crf_loss(scores, layer, tags.to(scores.device), is_word))
    return torch.stack(losses).sum() / is_word.sum()


def _run(network: Network, arrays: dict[str, NDArray[np.int64]]) -> Scores:
    with torch.inference_mode():
        scores: Scores = network(**_tensors(network, arrays)).cpu().numpy()
    return scores


def _tensors(network: Network, arrays: dict[str, NDArray[np.int64]]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(network.codes.device) for name, array in arrays.items()}


def _transitions(network: Network) -> Scores:
    return network.transitions.detach().cpu().numpy()
