"""The drugs that a review names, and what the words around each name say of it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from medsem.grammar.text import Text
from medsem.records import DRUG, OWN_SYSTEM, REACTION, Drug, Mention
from medsem.thesaurus.cells import uncoded_drug


def _lemmas(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TAKING = _lemmas(
    "пить выпить попить пропить пропивать принимать принять прием давать дать колоть проколоть мазать намазать капать "
    "закапать ставить поставить назначить назначать прописать выписать помочь помогать перейти использовать применять "
    "пользоваться пробовать попробовать купить покупать лечить лечиться "
    "take took taken taking on use used using try tried prescribed started starting given gave helped help work worked"
)
_CAUSE = _lemmas("от после из-за на фон from after on with since")
_BETWEEN = _lemmas("прием курс применение таблетка укол сироп препарат этот первый taking starting using the my")
_SWITCHING = _lemmas("перейти переходить перевести заменить поменять сменить менять switch switched changed moved")
_ONTO = _lemmas("на to")
_REMEDY = _lemmas(
    "препарат лекарство средство таблетка капсула сироп капля свеча мазь спрей drug med medicine medication pill stuff"
)
_THIS = _lemmas("этот данный this these")
_CAUSES = _lemmas("вызвать вызывать спровоцировать caused cause gave give made make left")
_IN_PASSING = _lemmas(
    "состав вещество компонент содержать входить аналог отличие вместо чем сравнение похожий "
    "than unlike instead compared similar contain ingredient generic"
)
_EARLIER = _lemmas("раньше ранее прежде когда-то previously before ago past prior")
_SURE = 0.7
_NEAR = 5
NEIGHBOURS = 6
_POSITION = attrgetter("at")


class Name(NamedTuple):
    """A drug's mention, with its tokens and its sentence's number."""

    number: int
    at: int
    stop: int
    sentence: int
    drug: Drug
    is_taken: bool
    is_blamed: bool
    is_in_passing: bool
    is_earlier: bool
    is_credible: bool


class Names(NamedTuple):
    """`serious` leaves out doubtful and passing names; those `in_focus` are what "it" may mean further on.

    `this_drug` has the positions of "этот препарат", "this medicine" and the like.
    """

    every: Sequence[Name]
    serious: Sequence[Name]
    in_focus: Sequence[Name]
    main: str | None
    this_drug: Sequence[int]


def find_names(text: Text, mentions: Sequence[Mention]) -> Names:
    every = [_name(text, number, mention) for number, mention in enumerate(mentions) if mention.label == DRUG]
    credible = [name for name in every if name.is_credible]
    serious = [name for name in credible if not name.is_in_passing] or credible
    main = _main(serious)
    in_focus = [name for name in serious if name.drug.key == main or (name.is_taken and not name.is_earlier)]
    pointing = [at for at, word in enumerate(text.words[:-1]) if word.lemmas[0] in _THIS] if every else []
    return Names(every, serious, in_focus, main, [at for at in pointing if text.has_lemma([at + 1], _REMEDY)])


def nearest_owner(text: Text, label: str, at: int, names: Names) -> Name | None:
    """The drug that a mention at the token `at` belongs to, by rule."""
    if not names.serious:
        return None
    sentence, clause, split = text.sentence_number(at), text.clause_at(at), count_before(names.serious, at)
    before = [one for one in reversed(names.serious[max(split - NEIGHBOURS, 0) : split]) if one.sentence == sentence]
    # A drug named after a reaction is often its cure ("началась сыпь, дали супрастин"), unless it is blamed.
    after = [
        one
        for one in names.serious[split : split + NEIGHBOURS]
        if one.sentence == sentence and (one.is_blamed or label != REACTION)
    ]
    if near := before + after:
        return min((one for one in near if one.at in clause), key=lambda one: abs(one.at - at), default=near[0])
    return names.in_focus[max(count_before(names.in_focus, at) - 1, 0)]


def count_before(names: Sequence[Name], at: int) -> int:
    return bisect_left(names, at, key=_POSITION)


def _name(text: Text, number: int, mention: Mention) -> Name:
    place = text.covering((mention.start, mention.end))
    clause, sentence = text.clause_at(place.start), text.sentence_at(place.start)
    before = range(max(sentence.start, place.start - _NEAR), place.start)
    after = range(place.stop, min(clause.stop, place.stop + _NEAR))
    nearest = [at for at in before if at >= clause.start and text.words[at].form[0].isalnum()]
    # "после приёма таблеток X" blames X, but "от простуды пью X" does not.
    governing = next(([at] for at in reversed(nearest) if not text.has_lemma([at], _BETWEEN)), [])
    is_switched_to = text.has_lemma(governing, _ONTO) and text.has_lemma(nearest, _SWITCHING)
    is_taken = is_switched_to or text.has_lemma([*nearest, *after], _TAKING)
    is_blamed = (text.has_lemma(governing, _CAUSE) and not is_switched_to) or text.has_lemma(after, _CAUSES)
    own = next((code for code in mention.codes if code.system == OWN_SYSTEM), None)
    return Name(
        number,
        place.start,
        place.stop,
        text.sentence_number(place.start),
        Drug(own.code, own.name, (), (mention.text,), mention.codes) if own else uncoded_drug(mention.text),
        is_taken,
        is_blamed,
        is_in_passing=text.has_lemma(before, _IN_PASSING) and not text.has_lemma(nearest[-1:], _TAKING),
        is_earlier=text.has_lemma(before, _EARLIER),
        # The tagger takes many a rare word for a drug, so an uncoded one must look like a name, or be taken.
        is_credible=bool(own) or (mention.score >= _SURE and (is_taken or is_blamed or not mention.text.islower())),
    )


def _main(names: Sequence[Name]) -> str | None:
    """The drug named most often; among equals a known one, then a present one, then the first."""
    counts = Counter(one.drug.key for one in names)
    best = max(names, key=lambda one: (counts[one.drug.key], bool(one.drug.concept), not one.is_earlier), default=None)
    return best.drug.key if best else None
