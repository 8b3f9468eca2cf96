"""A review from text to coded findings: tag, code, decide status, and tie to drugs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from medsem.grammar.text import Text, read_text
from medsem.models.folder import ModelFolder
from medsem.records import INDICATION, NOTE, SOURCE, Annotation, Drug, Mention, Record, Relation
from medsem.reviews.attribution import attribute
from medsem.reviews.coding import coded, coded_in_place, finding_codes, vocabulary_terms
from medsem.reviews.names import find_names
from medsem.reviews.ownership import Scorer, find_owners
from medsem.reviews.relations import find_relations
from medsem.reviews.status import with_status
from medsem.reviews.storage import load_scorer, load_tagger
from medsem.reviews.tagger import Tagger
from medsem.thesaurus.cells import drugs_in_cell
from medsem.thesaurus.matchers import starter_matchers

# Other corpora's names for labels that medsem knows.
SHOWN_AS = {"DI": INDICATION, "Finding": NOTE, "SourceInfodrug": SOURCE}


class Annotator:
    def __init__(self, tagger: Tagger, scorer: Scorer | None) -> None:
        self.tagger = tagger
        self._scorer = scorer
        self._head = next(iter(tagger.heads.values()))

    def annotate(self, records: Sequence[Record], texts: Sequence[Text] | None = None) -> list[Annotation]:
        """In a language that the model was not trained for, only the vocabulary's terms are found."""
        pairs = list(zip(records, texts or [read_text(record.text) for record in records], strict=True))
        known = [(record, text) for record, text in pairs if text.language in self._head.languages]
        tagged = iter(self.tagger.tag([record.text for record, _ in known], tokens=[text.tokens for _, text in known]))
        annotations = []
        for record, text in pairs:
            if text.language in self._head.languages:
                mentions = self.complete(record.text, text, next(tagged))
                mentions = [replace(m, label=SHOWN_AS[m.label]) if m.label in SHOWN_AS else m for m in mentions]
            else:
                mentions = vocabulary_terms(record.text, text)
            annotations.append(self._annotation(record, text, mentions))
        return annotations

    def recode(self, record: Record, text: Text, mentions: Sequence[Mention]) -> Annotation:
        """Mentions that were found before, with today's codes. Which drug a finding belongs to depends on those."""
        # Only a model of RuDReC's scheme gives a Note codes.
        notes = [replace(m, codes=finding_codes(m.text)) if m.label == NOTE and m.codes else m for m in mentions]
        return self._annotation(record, text, coded(record.text, text, notes))

    def complete(self, source: str, text: Text, tagged: Sequence[Mention]) -> list[Mention]:
        """The first head's mentions with their codes, values and status."""
        return with_status(text, coded(source, text, tagged), self._head.gives_status)

    def relations_of(self, text: Text, mentions: Sequence[Mention]) -> tuple[Relation, ...]:
        """Between a corpus's own mentions."""
        return self._tied(text, coded_in_place(text, mentions), ())[0]

    def _annotation(self, record: Record, text: Text, mentions: Sequence[Mention]) -> Annotation:
        relations, drugs = self._tied(text, mentions, _stated_drugs(record.drug))
        return Annotation(record.id, record.text, text.language, tuple(mentions), relations, drugs)

    def _tied(
        self, text: Text, mentions: Sequence[Mention], stated: Sequence[Drug]
    ) -> tuple[tuple[Relation, ...], tuple[Drug, ...]]:
        names = find_names(text, mentions)
        owners = find_owners(text, mentions, names, self._scorer)
        return find_relations(mentions, names, owners), attribute(text, mentions, names, owners, stated)


@lru_cache(maxsize=2)
def load_annotator(folder: ModelFolder) -> Annotator:
    """Loaded once in each process."""
    return Annotator(load_tagger(folder), load_scorer(folder))


@lru_cache(maxsize=10_000)
def _stated_drugs(cell: str) -> Sequence[Drug]:
    return drugs_in_cell(starter_matchers().drugs, cell)
