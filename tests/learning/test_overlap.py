from medsem.learning.overlap import without_copies
from medsem.records import LabelledText

REVIEW = "Пила этот препарат две недели, ещё и мужу давала. Толку никакого, зато появилась сыпь на руках."


def test_a_copy_is_found_under_another_id_header_and_tokenisation():
    copy = LabelledText("1", REVIEW.replace(",", " ,").replace("ё", "е").upper())
    other = LabelledText("2", "Пила этот препарат две недели и осталась очень довольна, всем его теперь советую.")
    assert without_copies([copy, other], [LabelledText("2", f"TITLE\nОтзыв\nTEXT\n{REVIEW}\nRATING\n1")]) == [other]
