import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from medsem.errors import InputError
from medsem.formats.corpora import read_corpus
from medsem.formats.labelled import from_bio


def read(tmp_path, content, encoding="utf-8"):
    (tmp_path / "a.conll").write_bytes(content.encode(encoding))
    return [(text.text, [(m.label, m.text) for m in text.mentions]) for text in read_corpus(tmp_path / "a.conll")]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("Болит\tB-ADR\nголова\tI-ADR\n\n#\tO\nНурофен\tB-Drugname\n", "utf-8"),
        ("# a comment\r\nБолит V B-ADR\r\nголова N E-ADR\r\n\r\n\r\n# X O\r\nНурофен N S-Drugname", "utf-16"),
        ("# text = витамин B-12\n1\tБолит голова\tB-ADR\n\n1\t#\tO\n2\tНурофен\tU-Drugname\n", "utf-8"),
    ],
)
def test_each_sentence_is_a_text(tmp_path, content, encoding):
    assert read(tmp_path, content, encoding) == [
        ("Болит голова", [("ADR", "Болит голова")]),
        ("# Нурофен", [("Drugname", "Нурофен")]),
    ]


def test_document_marks_group_sentences_into_reviews(tmp_path):
    content = "-DOCSTART- O\n\nrash B-ADR\n\nhives B-ADR\n-DOCSTART- O\n\nfine O\n"
    assert read(tmp_path, content) == [("rash hives", [("ADR", "rash"), ("ADR", "hives")]), ("fine", [])]


def test_a_bad_tag_is_named_by_row(tmp_path):
    with pytest.raises(InputError, match=r"a\.conll, row 2: the tag 'ADR'"):
        read(tmp_path, "a\tO\nrash\tADR\n")


@given(st.lists(st.sampled_from(["O", "B-ADR", "I-ADR", "B-BNE-Pos", "I-BNE-Pos"]), min_size=1, max_size=12))
def test_tags_are_read_as_seqeval_reads_them(tags):
    mentions = from_bio("1", ["w"] * len(tags), tags).mentions
    assert [(m.label, m.start // 2, m.end // 2) for m in mentions] == get_entities(tags)
