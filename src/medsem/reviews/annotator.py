"""A review from text to coded findings: tag, link, decide status, and attribute to drugs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from medsem.grammar.text import Text, read_text
from medsem.models.folder import ModelFolder
from medsem.records import DRUG, INDICATION, NOTE, REACTION, Annotation, Mention, Record, mention_at
from medsem.reviews.attribution import attribute
from medsem.reviews.status import with_status
from medsem.reviews.tagger import load_tagger
from medsem.thesaurus.concepts import Match
from medsem.thesaurus.drugs import LONGEST_NAME
from medsem.thesaurus.linker import codes_of, starter_linker

# RuDReC's names for labels that medsem knows by others.
SHOWN_AS = {"DI": INDICATION, "Finding": NOTE}


class Annotator:
    def __init__(self, folder: ModelFolder) -> None:
        self.languages: Sequence[str] = folder.settings["languages"]
        self._tagger = load_tagger(folder)
        self._linker = starter_linker()
        self._drugs_in_cell = lru_cache(maxsize=10_000)(self._linker.drugs_in_cell)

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
        """Known names that the tagger passed over. An ordinary word ("лирика") is left to its judgement."""
        covered = {at for mention in mentions for span in mention.spans for at in text.covering(span)}
        for at, word in enumerate(text.words):
            if at not in covered and not word.known and word.form[0].isalpha():
                match = self._linker.drugs.name_at(text.tokens[at : at + LONGEST_NAME])
                if match and covered.isdisjoint(place := text.covering((match.start, match.end))):
                    covered.update(place)
                    yield _mention(record, DRUG, match)


@lru_cache(maxsize=2)
def load_annotator(folder: ModelFolder) -> Annotator:
    """Loaded once in each process."""
    return Annotator(folder)


def _mention(record: Record, label: str, match: Match) -> Mention:
    mention = mention_at(record.text, label, ((match.start, match.end),), match.score)
    return replace(mention, codes=codes_of([match]))
