"""One training run, from labelled texts to a model folder."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from medsem.errors import InputError
from medsem.grammar.tokens import tokenize
from medsem.grammar.words import analyze
from medsem.learning.metrics import total
from medsem.learning.training import fit, half_precision
from medsem.models.folder import ModelFolder, save_model
from medsem.records import LabelledText, text_hash
from medsem.reviews.annotator import Annotator
from medsem.reviews.decoding import Scores
from medsem.reviews.evaluation import compare, exact_counts, labels_of, mention_key, scheme_for, with_labels
from medsem.reviews.inputs import Arrays, Layout, WordEncoder
from medsem.reviews.settings import TrainingSettings
from medsem.reviews.storage import TASK, model_files, tagger_settings
from medsem.reviews.tagger import Heads, Reader, Tagger
from medsem.reviews.tags import OUTSIDE
from medsem.reviews.training.card import BEFORE_EXPORT
from medsem.reviews.training.crf import UNKNOWN, attribute_loss, crf_loss
from medsem.reviews.training.data import with_adr_options
from medsem.reviews.training.encoder import Pretrained, load_pretrained, slim
from medsem.reviews.training.examples import Example, epoch_batches, make_examples
from medsem.reviews.training.export import export
from medsem.reviews.training.lexicon import make_lexicon, read_vectors
from medsem.reviews.training.network import Description, Network, is_word
from medsem.reviews.training.ownership import fit_scorer
from medsem.reviews.training.parts import reduced

_HEAD_RATE, _METHOD_A_RATE, _TRANSITION_RATE = 1.5e-3, 4e-3, 1e-2
_SAMPLE_BATCHES, _CALIBRATION_BATCHES = 300, 24
_VECTOR_WIDTH = 96

Corpora = Mapping[str, Sequence[LabelledText]]


def train_model(
    corpora: Corpora,
    settings: TrainingSettings,
    output: Path,
    checkpoints: Path,
    dev: Sequence[Sequence[LabelledText]] = (),
) -> ModelFolder:
    """`corpora` has the texts of each label scheme. A run on the same texts and settings resumes its checkpoint."""
    corpora = {scheme: with_adr_options(corpus, settings) for scheme, corpus in corpora.items()}
    taggers, exporters = zip(*(_train_tagger(corpora, own, checkpoints, dev) for own in settings.networks), strict=True)
    transitions = np.mean([one.transitions for one in taggers], axis=0)
    tagger = Tagger([one.readers[0] for one in taggers], transitions, taggers[0].heads)
    dev_f1 = _dev_scores(tagger, dev)
    networks = [exporter() for exporter in exporters]
    scorer = fit_scorer(next(iter(corpora.values())), settings.seed)
    seen = {scheme: {mention_key(m) for text in corpus for m in text.mentions} for scheme, corpus in corpora.items()}
    # A shared model should not tell where its files lay on this machine.
    paths = {name: Path(getattr(settings, name)) for name in ("encoder", "vectors")}
    training = asdict(settings) | {name: path.name for name, path in paths.items() if path.exists()}
    files = model_files(tagger, networks, scorer, seen)
    return save_model(output, TASK, tagger_settings(tagger) | {"training": training, BEFORE_EXPORT: dev_f1}, files)


def _train_tagger(
    corpora: Corpora, settings: TrainingSettings, checkpoints: Path, dev: Sequence[Sequence[LabelledText]]
) -> tuple[Tagger, Callable[[], bytes]]:
    """A tagger of one network, and a function that turns the network into ONNX for good."""
    if settings.device.startswith("cuda") and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA device here. Use --device cpu.")
    torch.manual_seed(settings.seed)
    # Probabilities of unlikely tags fall below the normal range of floats, where a CPU is very slow.
    torch.set_flush_denormal(True)
    pretrained, encoder, vectors = _read_words(corpora, settings)
    heads, examples = make_examples(corpora, encoder, settings.output_per_label)
    batches = partial(epoch_batches, examples, encoder, settings.swap_names)
    samples = [
        encoder.arrays([one.words for one in b]) for b in batches(random.Random(settings.seed))[:_SAMPLE_BATCHES]
    ]
    if settings.feed_forward and encoder.layout.has_transformer:
        slim(pretrained, settings.feed_forward, samples)
    description = Description(len(encoder.lexicon.features), vectors)
    network = Network(pretrained, encoder.layout, description, _columns(heads), settings.recurrent).to(settings.device)
    _freeze(network, settings)

    def tagger() -> Tagger:
        return Tagger([Reader(encoder, partial(_run, network))], network.transitions.detach().cpu().numpy(), heads)

    try:
        fit(
            network,
            groups=_parameter_groups(network, settings),
            batches=batches,
            loss=partial(_loss, network, encoder, heads),
            dev_score=(lambda: ", ".join(f"{f1:.1f}" for f1 in _dev_scores(tagger(), dev))) if dev else None,
            epochs=settings.epochs,
            seed=settings.seed,
            checkpoint=checkpoints / f"{text_hash(repr((settings, corpora, encoder.lexicon)))}.pt",
        )
    finally:
        torch.set_flush_denormal(False)
    return tagger(), partial(export, network, samples[:_CALIBRATION_BATCHES])


def _dev_scores(tagger: Tagger, dev: Sequence[Sequence[LabelledText]]) -> list[float]:
    compared = (compare(Annotator(tagger, None), scheme_for(tagger.heads, corpus), corpus) for corpus in dev)
    own_labels = (with_labels(comparison, labels_of(corpus)) for comparison, corpus in zip(compared, dev, strict=True))
    return [total(exact_counts(comparison)).f1 for comparison in own_labels]


def _read_words(corpora: Corpora, settings: TrainingSettings) -> tuple[Pretrained, WordEncoder, torch.Tensor | None]:
    texts = {text.text for corpus in corpora.values() for text in corpus}
    tokens = Counter(token.text for text in texts for token in tokenize(text))
    lexicon, vectors = make_lexicon(tokens, settings.features), None
    if settings.vectors:
        lemmas = {lemma for token in tokens for lemma in analyze(token).lemmas}
        table = read_vectors(Path(settings.vectors), lemmas | set(lexicon.dictionary))
        lexicon = lexicon._replace(vector_words=list(table))
        vectors = reduced(torch.from_numpy(np.stack(list(table.values()))), _VECTOR_WIDTH)
    forms = {analyze(token).form for token in tokens} | set(lexicon.dictionary)
    pretrained = load_pretrained(settings.encoder, settings.layers, forms)
    layout = Layout(list(settings.features), settings.method == "b" or settings.contextual, settings.method == "a")
    return pretrained, WordEncoder(pretrained.tokenizer, pretrained.special, layout, lexicon), vectors


def _columns(heads: Heads) -> list[str]:
    return [
        column
        for head in heads.values()
        for columns in (*(layer.tags for layer in head.layers), *([OUTSIDE] * len(a.values) for a in head.attributes))
        for column in columns
    ]


def _freeze(network: Network, settings: TrainingSettings) -> None:
    if network.transformer and (settings.frozen_layers or settings.contextual):
        body = network.transformer.body
        lowest = [body] if settings.contextual else [body.embeddings, body.encoder.layer[: settings.frozen_layers]]
        for frozen in (*lowest, network.transformer.to_body):
            frozen.requires_grad_(False)


def _parameter_groups(network: Network, settings: TrainingSettings) -> list[dict[str, object]]:
    def rate(name: str) -> float:
        if name.startswith("transformer.body"):
            return settings.learning_rate
        if name == "learned_transitions":
            return _TRANSITION_RATE
        return _METHOD_A_RATE if settings.method == "a" else _HEAD_RATE

    rated = [(rate(name), parameter) for name, parameter in network.named_parameters() if parameter.requires_grad]
    return [{"params": [p for own, p in rated if own == lr], "lr": lr} for lr in sorted({own for own, _ in rated})]


def _loss(network: Network, encoder: WordEncoder, heads: Heads, batch: list[Example]) -> torch.Tensor:
    inputs = _tensors(network, encoder.arrays([example.words for example in batch]))
    with half_precision(network.forbidden.device):
        scores = network(inputs).float()
    tags, values = (
        pad_sequence([torch.from_numpy(table.T) for table in tables], True, UNKNOWN).mT.to(scores.device)
        for tables in zip(*((example.tags, example.values) for example in batch), strict=True)
    )
    loss = crf_loss(scores, network.transitions, [layer for head in heads.values() for layer in head.layers], tags)
    for number, attribute in enumerate(attribute for head in heads.values() for attribute in head.attributes):
        loss = loss + 0.5 * attribute_loss(scores, attribute, values[:, number])
    return loss / is_word(inputs).sum()


def _run(network: Network, arrays: Arrays) -> Scores:
    with torch.inference_mode():
        scores: Scores = network(_tensors(network, arrays)).cpu().numpy()
    return scores


def _tensors(network: Network, arrays: Arrays) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(network.forbidden.device) for name, array in arrays.items()}
