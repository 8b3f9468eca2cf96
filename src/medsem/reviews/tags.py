"""Mentions as one tag a word, and back.

Labels that never overlap share a layer and compete in it; labels that do overlap get layers of their own. A tag is O,
or B (begin) or I (inside) with the kind of piece and the label. A piece is a whole mention, a head that several
mentions share, or a mention's own part. In "pain in neck and back", "pain in" is the head; "neck" and "back" are parts.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

OUTSIDE = "O"
_WHOLE, _HEAD, _PART = "whole", "head", "part"
# Pieces further apart than this many words are never one mention.
_WIDEST_GAP = 12
# Two labels that collide less often than this are annotation slips, not a scheme that overlaps.
_RARE_OVERLAP = 0.02


class WordMention(NamedTuple):
    label: str
    words: tuple[int, ...]


class _Piece(NamedTuple):
    kind: str
    label: str
    words: tuple[int, ...]


def plan_layers(texts: Iterable[Sequence[WordMention]]) -> list[list[str]]:
    """Groups the labels, commonest first, so that those which overlap in the texts stand in different layers."""
    counts: Counter[str] = Counter()
    overlaps: Counter[frozenset[str]] = Counter()
    for mentions in texts:
        counts.update(mention.label for mention in mentions)
        overlaps.update(
            frozenset((one.label, other.label))
            for one, other in combinations(mentions, 2)
            if not set(one.words).isdisjoint(other.words)
        )
    layers: list[list[str]] = []
    for label, count in counts.most_common():
        for layer in layers:
            if all(overlaps[frozenset((label, other))] <= _RARE_OVERLAP * count for other in layer):
                layer.append(label)
                break
        else:
            layers.append([label])
    return layers


def to_tags(mentions: Iterable[WordMention], length: int) -> list[str]:
    """Tags for one layer. Of mentions that the tags cannot tell apart, the longer is kept."""
    mentions = sorted(set(mentions), key=lambda mention: (-len(mention.words), mention))
    uses = Counter((mention.label, word) for mention in mentions for word in mention.words)
    in_several_ranges = {(m.label, word) for m in mentions if len(runs(m.words)) > 1 for word in m.words}
    tags = [OUTSIDE] * length
    for label, words in mentions:
        pieces = [(_WHOLE, words)]
        if any((label, word) in in_several_ranges for word in words):
            shared = [word for word in words if uses[label, word] > 1]
            own = [word for word in words if uses[label, word] == 1]
            pieces = [(_HEAD, run) for run in runs(shared)] + [(_PART, run) for run in runs(own)]
        for kind, run in pieces:
            if all(tags[word] == OUTSIDE for word in run):
                for word in run:
                    tags[word] = f"{'B' if word == run[0] else 'I'}:{kind}:{label}"
    return tags


def from_tags(tags: Sequence[str]) -> list[WordMention]:
    return from_tagged_words([(word, tag) for word, tag in enumerate(tags) if tag != OUTSIDE])


def from_tagged_words(tagged: Iterable[tuple[int, str]]) -> list[WordMention]:
    """`tagged` has the position and tag of each word that is in a mention."""
    pieces = _pieces(tagged)
    mentions = [WordMention(piece.label, piece.words) for piece in pieces if piece.kind == _WHOLE]
    for label in {piece.label for piece in pieces if piece.kind != _WHOLE}:
        heads = [piece.words for piece in pieces if piece.label == label and piece.kind == _HEAD]
        parts = [piece.words for piece in pieces if piece.label == label and piece.kind == _PART]
        mentions += [WordMention(label, words) for words in _assemble(heads, parts)]
    return sorted(mentions, key=lambda mention: mention.words)


def may_follow(before: str, tag: str) -> bool:
    return tag[0] != "I" or before[1:] == tag[1:]


def runs(words: Sequence[int]) -> list[tuple[int, ...]]:
    """Splits rising positions wherever one is skipped."""
    if words and words[-1] - words[0] < len(words):
        return [tuple(words)]
    return [tuple(word for _, word in run) for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0])]


def _pieces(tagged: Iterable[tuple[int, str]]) -> list[_Piece]:
    pieces: list[tuple[str, list[int]]] = []
    for word, tag in tagged:
        if tag[0] == "B":
            pieces.append((tag, [word]))
        else:
            pieces[-1][1].append(word)
    return [_Piece(tag.split(":")[1], tag.split(":", 2)[2], tuple(words)) for tag, words in pieces]


def _assemble(heads: list[tuple[int, ...]], parts: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """A part joins the nearest head; parts with no head near them pair up in order."""
    joined, lone, unused = [], [], set(heads)
    for part in parts:
        head = min(heads, key=lambda head: _gap(head, part), default=None)
        if head and _gap(head, part) <= _WIDEST_GAP:
            joined.append(tuple(sorted(head + part)))
            unused.discard(head)
        else:
            lone.append(part)
    while lone:
        part = lone.pop(0)
        joined.append(part + lone.pop(0) if lone and _gap(part, lone[0]) <= _WIDEST_GAP else part)
    return joined + sorted(unused)


def _gap(one: tuple[int, ...], other: tuple[int, ...]) -> int:
    return max(one[0] - other[-1], other[0] - one[-1]) - 1
