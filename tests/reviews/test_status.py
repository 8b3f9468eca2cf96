from dataclasses import replace

import pytest

from medsem.grammar.text import read_text
from medsem.reviews.status import with_status
from tests.helpers import marked

CASES = {
    "affirmed": [
        "Мне стало хуже: [невралгия ADR] и [бессонница ADR].",
        "[Тошнота ADR] не проходит.",
        "[Не могу уснуть ADR].",
        "Не обошлось без [тошноты ADR].",
        "Никогда не было такой [сыпи ADR].",
        "Эффекта нет, зато есть [сыпь ADR].",
        "Никакого толку, только [изжога ADR].",
        "От [бессонницы Indication] эффекта нет.",
        "Ни [кашель Indication], ни [насморк Indication] не прошли.",
        "Пила по инструкции, к вечеру [тошнило ADR].",
        "Прочитала инструкцию, выпила, и у меня [сыпь ADR].",
        "Помогло? Нет. [Тошнило ADR] весь день.",
        "[Истерики Indication] сошли на нет.",
        "Меня чуть не [вырвало ADR].",
        "Кроме [тошноты ADR] побочек не было.",
        "Появилась [сыпь ADR] которой раньше не было.",
        "Эффекта нет одна [тошнота ADR].",
        "Эффекта никакого [тошнота ADR] и [рвота ADR].",
        "Ни дня без [тошноты ADR].",
        "Как и написано в инструкции, была [сонливость ADR].",
        "Начиталась отзывов и купила, в итоге [сыпь ADR].",
        "Врач не предупредил, и меня [тошнило ADR] весь день.",
        "Прочитала инструкцию, выпила таблетку, через час [тошнота ADR] и [рвота ADR].",
        "I [could not sleep ADR].",
        "The [nausea ADR] did not go away.",
        "No relief, just [nausea ADR].",
        "I have never had such [headaches ADR].",
        "I never had [cramps ADR] before this.",
        "Not only [nausea ADR] but also [hives ADR].",
        "No side effects except [dry mouth ADR].",
        "I read the leaflet, took one, and I got [hives ADR].",
        "I had no [headaches ADR] until I started this drug.",
        "Before this I never had [heartburn ADR].",
        "I have never had a [headache ADR] that bad.",
        "I could do without the [dry mouth ADR].",
        "Not a day goes by without a [headache ADR].",
        "I'm still not free of the [dizziness ADR].",
        "If only it didn't make me [sleepy ADR].",
        "Be warned, the [nausea ADR] is brutal.",
        "I wish someone had warned me about the [brain zaps ADR].",
        "The leaflet does not mention [hair loss ADR].",
        "I heard a loud [ringing ADR] all night.",
        "It can cause [nausea ADR], and it did for me.",
        "I am scared of the [palpitations ADR] it gives me.",
        "Боялась [сыпи ADR], так и вышло.",
        "Nobody warned me, notable [nausea ADR] all day.",
    ],
    "denied": [
        "[Тошноты ADR] не было.",
        "Ни [сыпи ADR], ни [зуда ADR] у ребёнка не появилось.",
        "[Сыпи ADR], [зуда ADR] и [отёков ADR] не заметила.",
        "Не вызывает [сонливости ADR] и [привыкания ADR].",
        "Успокаивает без [сонливости ADR].",
        "Никакой [аллергии ADR]!",
        "Меня не [тошнило ADR].",
        "Побочных эффектов ([тошноты ADR], [рвоты ADR]) не было.",
        "Побочных эффектов не было ([тошноты ADR], [рвоты ADR]).",
        "Без побочных эффектов в виде [сонливости ADR].",
        "[Тошноты ADR], слава богу, небыло.",
        "[Тошноты ADR] и [рвоты ADR] у ребёнка после приёма этого сиропа не было.",
        "Не вызывает у меня сильной дневной [сонливости ADR].",
        "Такой [сонливости ADR], как от супрастина, нет.",
        "Не было побочных эффектов вроде [тошноты ADR].",
        "Free of [headaches ADR].",
        "I am free of [headaches ADR].",
        "Update: no more [headaches ADR].",
        "No [rash ADR], [itching ADR] or [hives ADR].",
        "I haven’t had any [weight gain ADR].",
        "It works without [drowsiness ADR].",
        "No [nausea ADR] like before.",
        "[Nausea ADR] was never an issue.",
    ],
    "uncertain": [
        "Не исключаю [аллергию ADR].",
        "Может вызвать [сонливость ADR] и [головокружение ADR].",
        "Боялась [привыкания ADR].",
        "Возможна [сыпь ADR].",
        "Боялась, что будет [тошнота ADR], но обошлось.",
        "Если появится [сыпь ADR], нужно отменить препарат.",
        "It can cause [dizziness ADR] and [nausea ADR].",
        "I was afraid of [weight gain ADR].",
        "I can't rule out an [allergy ADR].",
    ],
    "hearsay": [
        "Подруга пугала [рвотой ADR].",
        "У некоторых бывает [тошнота ADR], у меня не было.",
        "В инструкции целый список: [тошнота ADR], [рвота ADR], [сыпь ADR].",
        "Читала, что от него бывает [понос ADR].",
        "The leaflet lists [nausea ADR] and [hives ADR].",
        "Other people report [hair loss ADR].",
        "My sister warned me about [insomnia ADR].",
    ],
}


def statuses(drawn):
    text, mentions = marked(drawn)
    return [mention.status for mention in with_status(read_text(text), mentions)]


@pytest.mark.parametrize(("status", "drawn"), [(status, drawn) for status, cases in CASES.items() for drawn in cases])
def test_status(status, drawn):
    assert set(statuses(drawn)) == {status}


def test_a_cue_reaches_only_its_own_finding():
    assert statuses("[Сыпи ADR] не было, но [тошнило ADR].") == ["denied", "affirmed"]
    assert statuses("[Тошнило ADR], но [сыпи ADR] не было.") == ["affirmed", "denied"]
    assert statuses("[Тошнило ADR], [сыпи ADR] не было.") == ["affirmed", "denied"]
    assert statuses("Появилась [сыпь ADR], [зуда ADR] не было.") == ["affirmed", "denied"]
    assert statuses("Дала сыну сироп, у него [сыпь ADR]. Подруга пугала [рвотой ADR].") == ["affirmed", "hearsay"]
    assert statuses("No [rash ADR], but [nausea ADR].") == ["denied", "affirmed"]
    assert statuses("No [rash ADR], [nausea ADR] all day.") == ["denied", "affirmed"]


@pytest.mark.parametrize(
    ("drawn", "cue"),
    [
        ("🤢 [Тошноты ADR], слава богу, НЕ БЫЛО.", "НЕ БЫЛО"),
        ("Не исключаю [аллергию ADR].", "Не исключаю"),
        ("Подруга пугала [рвотой ADR].", "пугала"),
        ("I am free of [headaches ADR].", "free of"),
        ("Update: no more [headaches ADR].", "no more"),
        ("[Голова не кружилась ADR].", "не"),
        ("[Тошнило ADR] весь день.", None),
    ],
)
def test_the_cue_is_quoted(drawn, cue):
    text, mentions = marked(drawn)
    [mention] = with_status(read_text(text), mentions)
    assert (mention.cue and text[slice(*mention.cue)]) == cue


@pytest.mark.parametrize(
    ("drawn", "expected"), [("На форуме всё про [сыпь ADR].", "hearsay"), ("К вечеру [сыпь ADR].", "affirmed")]
)
def test_the_taggers_status_stands_only_with_a_cue(drawn, expected):
    text, [mention] = marked(drawn)
    assert with_status(read_text(text), [replace(mention, status="hearsay")], True)[0].status == expected
