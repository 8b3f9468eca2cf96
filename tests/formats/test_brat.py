import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medsem
from medsem.formats.corpora import read_corpus, write_corpus
from medsem.formats.labelled import labelled_text
from medsem.records import STATUSES, Code, Relation, mention_at

PAIN = "pain in neck and back"


def pair(folder, text, lines):
    folder.mkdir(exist_ok=True)
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(lines.encode())
    return folder


@pytest.mark.parametrize(
    ("text", "lines", "found"),
    [
        ("Day one.\r\nDay two.\r\nBad nausea today.", "T1\tADR 24 30\tnausea\n", ["nausea"]),
        ("День один.\rДень два.\r\n\r\n🤢 Тошнит.", "T1\tADR 26 32\tТошнит\n", ["Тошнит"]),
        (PAIN, "T1\tADR 0 7;17 21\tpain in back\nT2\tADR 0 12\tpain in neck\n", ["pain in back", "pain in neck"]),
        ("No labels here.", "", []),
    ],
)
def test_a_pair_is_written_back_unchanged(tmp_path, text, lines, found):
    [review] = read_corpus(pair(tmp_path / "in", text, lines))
    assert [mention.text for mention in review.mentions] == found
    medsem.reviews.convert(medsem.reviews.convert(tmp_path / "in", tmp_path / "a.jsonl"), tmp_path / "out")
    assert [(tmp_path / "out" / name).read_bytes().decode() for name in ("a.txt", "a.ann")] == [text, lines]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T2\tADR 0 4\tneck", "it quotes 'neck', but the text there is 'pain'"),
        ("T2\tADR 17 40\tback", "not inside the text"),
        ("T1\tADR 8 12\tneck", "repeats an id"),
        ("A1\tSeverity T9 high", "no mention 'T9'"),
        ("R1\tCause Arg1:T1 Arg2:T9", "no mention 'T9'"),
        ("A1\tstatus T1 negated", "the status 'negated' is not one of"),
        ("T2\tADR 4 5\t ", "hold no word"),
        ("E1\tCause:T1", "would be lost"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(medsem.InputError, match=f"a.ann, row 2: .*{message}"):
        read_corpus(pair(tmp_path, PAIN, f"T1\tADR 0 4\tpain\n{line}\n"))


def test_convert_overwrites_nothing_and_writes_only_in_its_folder(tmp_path):
    with pytest.raises(medsem.InputError, match="already there"):
        medsem.reviews.convert(pair(tmp_path / "in", PAIN, ""), tmp_path / "in")
    names = ["", "../a", "/b", "x/../../c", "sub/d", "e", "E", "e (2)"]
    write_corpus([labelled_text(name, PAIN, []) for name in names], tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    written = {text.id for text in read_corpus(tmp_path / "out")}
    assert written == {"_", "_./a", "_b", "x/_./_./c", "sub/d", "e", "E (2)", "e (2) (2)"}


def test_hidden_copies_are_passed_over_and_an_unlabelled_text_is_named(tmp_path):
    pair(pair(tmp_path, PAIN, "") / ".ipynb_checkpoints", PAIN, "")
    (tmp_path / "._a.ann").write_bytes(b"\0\5")
    (tmp_path / "b.txt").write_text(PAIN)
    with pytest.warns(medsem.InputWarning, match=r"left out, such as b\.txt"):
        assert [text.id for text in read_corpus(tmp_path)] == ["a"]


@st.composite
def reviews(draw):
    text = "Отзыв: " + "".join(
        draw(st.lists(st.sampled_from(["сыпь", "rash", " ", "\r\n", "\n", "\t", "🤢", "\u2028"])))
    )
    ranges = st.lists(st.integers(0, len(text)), min_size=2, max_size=5, unique=True).map(sorted)
    mentions = [
        replace(
            mention_at(
                text, draw(st.sampled_from(["ADR", "BNE-Pos"])), tuple(zip(ends[::2], ends[1::2], strict=False))
            ),
            status=draw(st.sampled_from(STATUSES)),
            codes=draw(st.sampled_from([(), (Code("icd10", "R21", "Rash, other"),)])),
            attributes=draw(st.sampled_from([{}, {"MedFrom": "Foreign", "Sure": "true"}, {"#Notes": "ask a doctor"}])),
        )
        for ends in draw(st.lists(ranges, max_size=4))
    ]
    mentions = [mention for mention in mentions if mention.text.strip()]
    numbers = st.integers(0, max(len(mentions) - 1, 0))
    links = draw(st.lists(st.builds(Relation, st.just("ADR-Drugname"), numbers, numbers), max_size=len(mentions)))
    return labelled_text("отзыв 1", text, mentions, links)


@given(reviews(), st.sampled_from(["brat", "a.jsonl"]))
def test_any_review_survives_a_round_trip(review, name):
    with tempfile.TemporaryDirectory() as folder:
        write_corpus([review], Path(folder, name))
        assert read_corpus(Path(folder, name)) == [review]
