"""A review from text to coded findings: tag, link, decide status, and attribute to drugs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from medsem.grammar.text import Text, read_text
from medsem.models.folder import ModelFolder
from medsem.records import DRUG, INDICATION, NOTE, REACTION, Annotation, Mention, Record, mention_at
from medsem.reviews.attribution import attribute
from medsem.reviews.status import with_status
from medsem.reviews.tagger import load_tagger
from medsem.thesaurus.cells import drugs_in_cell
from medsem.thesaurus.concepts import Match
from medsem.thesaurus.drugs import LONGEST_NAME
from medsem.thesaurus.linker import codes_of, starter_linker

# RuDReC's names for labels that medsem knows by others.
SHOWN_AS = {"DI": INDICATION, "Finding": NOTE}
_MISTAKEN_FOR_DRUGS = ("Drugform", "Drugclass")
# A dictionary word this long that spells a drug is one ("аспирин"); a shorter one may not be ("лирика").
_SURELY_A_NAME = 7


class Annotator:
    def __init__(self, folder: ModelFolder) -> None:
        self.languages: Sequence[str] = folder.settings["languages"]
        self._tagger = load_tagger(folder)
        self._linker = starter_linker()
        self._drugs_in_cell = lru_cache(maxsize=10_000)(partial(drugs_in_cell, self._linker.drugs))

    def annotate(self, records: Sequence[Record], texts: Sequence[Text] | None = None) -> list[Annotation]:
        """In a language that the model was not trained for, only the vocabulary's terms are found."""
        pairs = list(zip(records, texts or [read_text(record.text) for record in records], strict=True))
        known = [(record, text) for record, text in pairs if text.language in self.languages]
        tagged = iter(self._tagger.tag([record.text for record, _ in known], tokens=[text.tokens for _, text in known]))
        return [
            self._complete(record, text, next(tagged) if text.language in self.languages else None)
            for record, text in pairs
        ]

    def _complete(self, record: Record, text: Text, tagged: list[Mention] | None) -> Annotation:
        if tagged is None:
            # Without the tagger a reaction cannot be told from a complaint, so neither is claimed.
            mentions = [_mention(record, NOTE, match) for match in self._linker.findings.find(text.tokens)]
            mentions = [replace(mention, status="uncertain") for mention in mentions]
        else:
            mentions = with_status(
                text, [linked for mention in tagged for linked in self._linked(record, text, mention)]
            )
        mentions = sorted([*mentions, *self._missed_drugs(record, text, mentions)], key=lambda mention: mention.spans)
        drugs, relations = attribute(text, mentions, self._drugs_in_cell(record.drug))
        return Annotation(record.id, record.text, text.language, tuple(mentions), relations, drugs)

    def _linked(self, record: Record, text: Text, mention: Mention) -> list[Mention]:
        label = SHOWN_AS.get(mention.label, mention.label)
        matches: Sequence[Match] = ()
        if label in _MISTAKEN_FOR_DRUGS and self._drug_at(text, text.covering(mention.spans[0]).start):
            label = DRUG
        if label == DRUG:
            # The next word is read too, since it may make the name another product's.
            place = text.covering((mention.start, mention.end))
            found = self._linker.drugs.find(text.tokens[place.start : place.stop + 2])
            matches = [match for match in found if match.start < mention.end]
            if len({match.concept for match in matches}) > 1:
                return [replace(_mention(record, DRUG, match), score=mention.score) for match in matches]
        elif label in (REACTION, INDICATION, NOTE):
            matches = self._linker.findings.link(text.tokens_in(mention.spans))
        return [replace(mention, label=label, codes=codes_of(matches))]

    def _missed_drugs(self, record: Record, text: Text, mentions: Sequence[Mention]) -> Iterator[Mention]:
        """Known names that the tagger passed over."""
        covered = {at for mention in mentions for span in mention.spans for at in text.covering(span)}
        for at in range(len(text.words)):
            match = at not in covered and self._drug_at(text, at)
            if match and covered.isdisjoint(place := text.covering((match.start, match.end))):
                covered.update(place)
                yield _mention(record, DRUG, match)

    def _drug_at(self, text: Text, at: int) -> Match | None:
        word = text.words[at]
        if not word.form[0].isalpha() or (word.known and len(word.lemmas[0]) < _SURELY_A_NAME):
            return None
        return self._linker.drugs.name_at(text.tokens[at : at + LONGEST_NAME])


@lru_cache(maxsize=2)
def load_annotator(folder: ModelFolder) -> Annotator:
    """Loaded once in each process."""
    return Annotator(folder)


def _mention(record: Record, label: str, match: Match) -> Mention:
    mention = mention_at(record.text, label, ((match.start, match.end),), match.score)
    return replace(mention, codes=codes_of([match]))
