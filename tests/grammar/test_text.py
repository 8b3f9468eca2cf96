import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsem.grammar.text import read_text
from medsem.grammar.tokens import normalize, tokenize
from medsem.grammar.words import analyze


@pytest.mark.parametrize(
    "drawn",
    [
        "Пила|Но-шпу|,|помогло|!!!",
        "до|38,5|.|Потом",
        "ИРС-19|-|спрей",
        "то\u0301шнота|.",
        "тош\u00adнота|)))",
        "don't|!",
    ],
)
def test_token_boundaries(drawn):
    text = drawn.replace("до|", "до ").replace("Пила|", "Пила ").replace("|-|", " - ").replace("|", "")
    assert [token.text for token in tokenize(text)] == drawn.split("|")


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("аяё -.,\n\u200b\u0301🤢1")))
def test_tokens_are_ordered_slices_that_miss_no_letter_and_sentences_cover_them(text):
    read = read_text(text)
    assert all(text[start:end] == token for token, start, end in read.tokens)
    covered = [at for _, start, end in read.tokens for at in range(start, end)]
    assert covered == sorted(set(covered))
    assert {at for at, character in enumerate(text) if character.isalnum()} <= set(covered)
    assert [at for sentence in read.sentences for at in sentence] == list(range(len(read.tokens)))
    assert all(word.form and word.lemmas for word in read.words)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ОТЁКИ", "отеки"),
        ("оте\u0308ки", "отеки"),
        ("больнои\u0306", "больной"),
        ("тошнота\u0301", "тошнота"),
        ("т\u006fшн\u006fта", "тошнота"),
        ("Nur\u043efen", "nurofen"),
        ("Nurofen", "nurofen"),
        ("Но\u2011шпа", "но-шпа"),
        ("ВИЧ-test", "вич-test"),
    ],
)
def test_spelling(typed, plain):
    assert normalize(typed) == plain


@pytest.mark.parametrize(
    ("form", "lemma"), [("отеки", "отек"), ("сна", "сон"), ("кагоцелом", "кагоцел"), ("rashes", "rash")]
)
def test_lemmas(form, lemma):
    assert lemma in analyze(form).lemmas


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Тошнило", "ru"),
        ("Nurofen Express Forte помог", "ru"),
        ("Felt sick", "en"),
        ("I took Нурофен for a week and it gave me a rash", "en"),
        ("Після цих ліків у дитини з'явився висип", "und"),
        ("Nach der zweiten Tablette bekam ich starke Kopfschmerzen und Übelkeit", "und"),
        ("吃了以后头疼", "und"),
        ("5+", "und"),
    ],
)
def test_language(text, language):
    assert read_text(text).language == language
