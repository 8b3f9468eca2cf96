"""Which drugs a review is about, and which of them each reaction and complaint belongs to."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from medsem.grammar.text import Text
from medsem.records import DRUG, INDICATION, REACTION, Drug, Mention, Relation
from medsem.thesaurus.cells import uncoded_drug


def _lemmas(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TAKING = _lemmas(
    "пить выпить попить пропить пропивать принимать принять прием давать дать колоть проколоть мазать намазать капать "
    "закапать ставить поставить назначить назначать прописать выписать помочь помогать перейти использовать применять "
    "пользоваться пробовать попробовать купить покупать лечить лечиться"
)
_CAUSE = _lemmas("от после из-за на фон")
_BETWEEN = _lemmas("прием курс применение таблетка укол сироп препарат этот первый")
_SWITCHING = _lemmas("перейти переходить перевести заменить поменять сменить менять")
_REMEDY = _lemmas("препарат лекарство средство таблетка капсула сироп капля свеча мазь спрей")
_THIS = _lemmas("этот данный")
_CAUSES = _lemmas("вызвать вызывать спровоцировать")
_IN_PASSING = _lemmas("состав вещество компонент содержать входить аналог отличие вместо чем сравнение похожий")
_EARLIER = _lemmas("раньше ранее прежде когда-то")
_SURE = 0.7
_NEAR = 5
_NEIGHBOURS = 6


class _Named(NamedTuple):
    """A drug's mention, with its first token and what the words around it say."""

    number: int
    at: int
    drug: Drug
    is_taken: bool
    is_blamed: bool
    is_in_passing: bool
    is_earlier: bool


def attribute(
    text: Text, mentions: Sequence[Mention], stated: Sequence[Drug]
) -> tuple[tuple[Drug, ...], tuple[Relation, ...]]:
    """`stated` are the drugs of the drug column. Without them, a review is about those it says were taken."""
    named = [_named(text, number, mention) for number, mention in enumerate(mentions) if mention.label == DRUG]
    named = [one for one in named if one.drug.concept or _is_credible(one, mentions[one.number])]
    named = [one for one in named if not one.is_in_passing] or named
    main = _main(named)
    in_focus = [one for one in named if one.drug.key == main or (one.is_taken and not one.is_earlier)]
    owners = {
        number: _owner(text, mention, named, in_focus)
        for number, mention in enumerate(mentions)
        if mention.label in (REACTION, INDICATION)
    }
    if stated:
        drugs = _with_stated_findings(text, mentions, stated, named, owners)
    else:
        taken = (one for one in named if one.is_taken or one.drug.key == main)
        about = {one.drug.key: one.drug for one in (*taken, *owners.values()) if one}
        drugs = [
            replace(drug, findings=tuple(number for number, one in owners.items() if one and one.drug.key == key))
            for key, drug in about.items()
        ]
    relations = (
        Relation(f"{REACTION}-{DRUG}", number, owner.number)
        for number, owner in owners.items()
        if owner and mentions[number].label == REACTION
    )
    return tuple(drugs), tuple(relations)


def _with_stated_findings(
    text: Text,
    mentions: Sequence[Mention],
    stated: Sequence[Drug],
    named: Sequence[_Named],
    owners: Mapping[int, _Named | None],
) -> list[Drug]:
    """The cell's drugs share every finding, but for a reaction that the text blames on one of them, or on a rival."""
    keys = {drug.key for drug in stated}
    blamed = {number: one.drug for number, one in owners.items() if one and _blames(text, mentions[number], one)}
    # The text overrules the cell only where it sets a known drug against the cell's own.
    is_comparison = bool(blamed) and (any(one.drug.key in keys for one in named) or _says_this_drug(text))
    only = {number: drug.key for number, drug in blamed.items() if drug.key in keys or (is_comparison and drug.concept)}
    return [replace(drug, findings=tuple(n for n in owners if only.get(n, drug.key) == drug.key)) for drug in stated]


def _named(text: Text, number: int, mention: Mention) -> _Named:
    place = text.covering((mention.start, mention.end))
    clause, sentence = text.clause_at(place.start), text.sentence_at(place.start)
    before = range(max(sentence.start, place.start - _NEAR), place.start)
    after = range(place.stop, min(clause.stop, place.stop + _NEAR))
    nearest = [at for at in before if text.words[at].form[0].isalnum() and at >= clause.start]
    # "после приёма таблеток X" blames X, but "от простуды пью X" does not.
    governing = [at for at in nearest if not text.has_lemma([at], _BETWEEN)][-1:]
    is_switched_to = text.has_lemma(governing, _lemmas("на")) and text.has_lemma(nearest, _SWITCHING)
    own = next((code for code in mention.codes if code.code in mention.concepts), None)
    return _Named(
        number,
        place.start,
        Drug(own.code, own.name) if own else uncoded_drug(mention.text),
        is_taken=is_switched_to or text.has_lemma([*nearest, *after], _TAKING),
        is_blamed=(text.has_lemma(governing, _CAUSE) and not is_switched_to) or text.has_lemma(after, _CAUSES),
        is_in_passing=text.has_lemma(before, _IN_PASSING) and not text.has_lemma(nearest[-1:], _TAKING),
        is_earlier=text.has_lemma(before, _EARLIER),
    )


def _is_credible(uncoded: _Named, mention: Mention) -> bool:
    """The tagger takes many a rare word for a drug, so an uncoded one must look like a name, or be taken."""
    return mention.score >= _SURE and (uncoded.is_taken or uncoded.is_blamed or not mention.text.islower())


def _says_this_drug(text: Text) -> bool:
    """Whether it says "этот препарат", "эти капсулы" or the like."""
    return any(text.has_lemma([at - 1], _THIS) and text.has_lemma([at], _REMEDY) for at in range(1, len(text.words)))


def _main(named: Sequence[_Named]) -> str | None:
    """The drug named most often; among equals a known one, then a present one, then the first."""
    counts = Counter(one.drug.key for one in named)
    best = max(named, key=lambda one: (counts[one.drug.key], bool(one.drug.concept), not one.is_earlier), default=None)
    return best.drug.key if best else None


def _owner(text: Text, finding: Mention, named: Sequence[_Named], in_focus: Sequence[_Named]) -> _Named | None:
    at = text.covering(finding.spans[0]).start
    sentence, clause = text.sentence_at(at), text.clause_at(at)
    split = bisect_left(named, at, key=lambda one: one.at)
    before = [one for one in reversed(named[max(split - _NEIGHBOURS, 0) : split]) if one.at in sentence]
    after = [one for one in named[split : split + _NEIGHBOURS] if one.at in sentence]
    # A drug named after a reaction is often its cure ("началась сыпь, дали супрастин"), unless it is blamed.
    if finding.label == REACTION:
        after = [one for one in after if one.is_blamed]
    in_clause = sorted((one for one in before + after if one.at in clause), key=lambda one: abs(one.at - at))
    latest = max(bisect_left(in_focus, at, key=lambda one: one.at) - 1, 0)
    return next(iter([*in_clause, *before, *after, *in_focus[latest : latest + 1]]), None)


def _blames(text: Text, finding: Mention, owner: _Named) -> bool:
    is_near = owner.at in text.sentence_at(text.covering(finding.spans[0]).start)
    return finding.label == REACTION and owner.is_blamed and is_near
