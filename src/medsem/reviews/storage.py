"""A tagger and its scorer of relations in a model folder."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers import Tokenizer

from medsem.models.folder import ModelFolder, array_bytes
from medsem.models.session import open_session
from medsem.reviews.inputs import Layout, Lexicon, SpecialIds, WordEncoder
from medsem.reviews.ownership import Scorer
from medsem.reviews.tagger import Attribute, Head, Heads, Layer, Reader, Tagger

TASK = "reviews"
_NETWORK, _SUBWORDS, _LEXICON, _TRANSITIONS = "network.onnx", "subwords.json", "lexicon.json", "transitions.npy"
_SEEN = "seen.json"
_SCORER = ("relation-clues.npy", "relation-output.npy")


def load_tagger(folder: ModelFolder) -> Tagger:
    stored = [folder.settings] if folder.format == 1 else folder.settings["readers"]
    readers = [_load_reader(folder, number, own) for number, own in enumerate(stored, 1)]
    return Tagger(readers, folder.array(_TRANSITIONS), load_heads(folder))


def load_heads(folder: ModelFolder) -> Heads:
    return {scheme: _head(folder, scheme) for scheme in folder.settings["heads"]}


def annotating_labels(folder: ModelFolder) -> list[str]:
    return sorted(next(iter(load_heads(folder).values())).labels)


def load_scorer(folder: ModelFolder) -> Scorer | None:
    """A model trained without relations has none."""
    return Scorer(*(folder.array(name) for name in _SCORER)) if _SCORER[0] in folder.checksums else None


def load_seen(folder: ModelFolder) -> dict[str, set[str]] | None:
    """For each scheme, the keys of the phrases that training saw. Format 1 did not keep them."""
    if _SEEN not in folder.checksums:
        return None
    return {scheme: set(keys.split()) for scheme, keys in json.loads(folder.read(_SEEN)).items()}


def tagger_settings(tagger: Tagger) -> dict[str, Any]:
    return {
        "languages": next(iter(tagger.heads.values())).languages,
        "readers": [
            {"layout": reader.encoder.layout._asdict(), "special_ids": reader.encoder.special._asdict()}
            for reader in tagger.readers
        ],
        "heads": {
            scheme: {
                "languages": head.languages,
                "layers": [layer._asdict() for layer in head.layers],
                "attributes": [attribute._asdict() for attribute in head.attributes],
            }
            for scheme, head in tagger.heads.items()
        },
    }


def model_files(
    tagger: Tagger, networks: Sequence[bytes], scorer: Scorer | None, seen: Mapping[str, set[str]]
) -> dict[str, bytes]:
    return {
        **{
            _numbered(name, number): content
            for number, (reader, network) in enumerate(zip(tagger.readers, networks, strict=True), 1)
            for name, content in _reader_files(reader.encoder, network).items()
        },
        _SEEN: json.dumps({scheme: " ".join(sorted(keys)) for scheme, keys in seen.items()}).encode(),
        _TRANSITIONS: array_bytes(tagger.transitions),
        **{name: array_bytes(array) for name, array in zip(_SCORER, scorer or (), strict=False)},
    }


def _load_reader(folder: ModelFolder, number: int, stored: Mapping[str, Any]) -> Reader:
    def read(name: str) -> bytes:
        return folder.read(_numbered(name, number))

    # Format 1 had one design of network, and three kinds of feature.
    if folder.format == 1:
        layout, lexicon = Layout(["lemma", "pos", "shape"]), Lexicon(json.loads(read("features.json")), {})
    else:
        layout, lexicon = Layout(**stored["layout"]), Lexicon(**json.loads(read(_LEXICON)))
    encoder = WordEncoder(Tokenizer.from_buffer(read(_SUBWORDS)), SpecialIds(**stored["special_ids"]), layout, lexicon)
    session = open_session(read(_NETWORK))
    return Reader(encoder, lambda arrays: session.run(None, arrays)[0])


def _reader_files(encoder: WordEncoder, network: bytes) -> dict[str, bytes]:
    lexicon = json.dumps(encoder.lexicon._asdict(), ensure_ascii=False, separators=(",", ":"))
    return {_NETWORK: network, _SUBWORDS: encoder.tokenizer.to_str().encode(), _LEXICON: lexicon.encode()}


def _numbered(name: str, reader: int) -> str:
    return name if reader == 1 else name.replace(".", f"-{reader}.")


def _head(folder: ModelFolder, scheme: str) -> Head:
    stored = folder.settings["heads"][scheme]
    if folder.format == 1:
        stored = {"layers": stored, "attributes": [], "languages": folder.settings["languages"]}
    layers, attributes = [Layer(**one) for one in stored["layers"]], [Attribute(**one) for one in stored["attributes"]]
    return Head(layers, attributes, stored["languages"])
