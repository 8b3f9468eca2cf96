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
    ],
    "denied": [
        "[Тошноты ADR] не было.",
        "Ни [сыпи ADR], ни [зуда ADR] у ребёнка не появилось.",
        "[Сыпи ADR], [зуда ADR] и [отёков ADR] не заметила.",
        "Не вызывает [сонливости ADR] и [привыкания ADR].",
        "Успокаивает без [сонливости ADR].",
        "Никакой [аллергии ADR]!",
        "Меня не [тошнило ADR].",
        "Не было побочных эффектов вроде [тошноты ADR].",
    ],
    "uncertain": [
        "Не исключаю [аллергию ADR].",
        "Может вызвать [сонливость ADR] и [головокружение ADR].",
        "Боялась [привыкания ADR].",
        "Возможна [сыпь ADR].",
    ],
    "hearsay": [
        "Подруга пугала [рвотой ADR].",
        "В инструкции целый список: [тошнота ADR], [рвота ADR], [сыпь ADR].",
        "Читала, что от него бывает [понос ADR].",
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
    assert statuses("Появилась [сыпь ADR], [зуда ADR] не было.") == ["affirmed", "denied"]
    assert statuses("Дала сыну сироп, у него [сыпь ADR]. Подруга пугала [рвотой ADR].") == ["affirmed", "hearsay"]
