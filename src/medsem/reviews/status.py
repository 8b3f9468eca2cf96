"""Whether a Russian review affirms a finding, denies it, wonders about it or only passes it on.

Cues are matched on the sentence's normalised words, each followed by a space. The finding in question stands there
as "§", and every other finding as "¤".
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from medsem.grammar.text import Text
from medsem.records import INDICATION, NOTE, REACTION, Mention, Status

_REACH = 40

_WORD = r"(?:(?!(?:но|а|зато|однако|только|кроме|лишь|и|что|из-за|пока) )[\w-]+ )"
_ADJECTIVE = r"(?:[\w-]+(?:ой|их|ых|ого|ей|либо) )?"
_AND = r"(?:(?:,|и|или|либо|ни) )"
_LIST_BEFORE, _LIST_AFTER = rf"(?:¤ {_AND}+)*", rf"(?:{_AND}+(?:\w+ )?¤ )*"
_ABSENT = (
    r"(?:нету?|отсутств\w+|не (?:был[оаи]?|бывает|вызыва\w+|вызвал\w*|появ\w+|возник\w*|наблюда\w+|заме[тч]\w+"
    r"|(?:по)?чувств\w+|ощу[тщ]\w+|испыт\w+|обнаруж\w+|случ\w+|прояв\w+|последовал\w*|страда\w+))"
)
_ANYTHING = r"(?:(?!(?:но|а|зато|однако) )\S+ )*"

_DENIED = re.compile(
    rf"(?<!не обошлось )(?<!не )\b(?:без|ни|никак[ои]\w+) {_ADJECTIVE}{_LIST_BEFORE}§"
    rf"|\bне (?:да(?:ет|ют|вал\w*) )?§"
    rf"|\b{_ABSENT} (?:{_WORD}{{0,3}}(?<!от )(?<!при )(?<!после )|{_WORD}{{0,3}}(?:, )?(?:типа|вроде|в виде) ){_LIST_BEFORE}§"
    rf"|§ {_LIST_AFTER}{_WORD}{{0,5}}{_ABSENT} (?!(?:\w+ )?¤|сил |слов )"
)
# "I never had such nausea" affirms it.
_UNHEARD_OF = re.compile(rf"\bтак(?:ой|ого|их|ую|ая) {_ADJECTIVE}§")
_HEARSAY = re.compile(
    r"(?:(?<!по )(?<!согласно )\b(?:инструкци|аннотаци)\w+|\b(?:вкладыш\w*|написано|указан[оы]?|(?:про|на)?читал\w*"
    r"|пишут|говорят|слышал\w*|(?:на)?пугал\w*|предупре\w+|(?:список|списке|перечень|перечне) побоч\w+)) "
    rf"{_ANYTHING}§"
)
_UNCERTAIN = re.compile(
    r"\b(?:не исключ\w+|(?:может|могут) (?:\w+ ){0,2}(?:быть|вызыва\w+|вызва\w+|появ\w+|возник\w+|нача\w+|привест\w+"
    r"|приводи\w+|развит\w+|наблюда\w+|спровоцир\w+|прояв\w+)|возмож(?:ен|н[аы])|бо(?:юсь|ял\w+)|опаса\w+|риск\w*) "
    rf"(?:: |- )?{_WORD}{{0,3}}{_LIST_BEFORE}§|\b(?:может|могут|возможно) §"
)
_OWN_EXPERIENCE = re.compile(
    r"\b(?:у (?:меня|нас|него|нее|ребенка|сына|дочки|дочери|мужа|мамы|моего|моей)|на себе|появил\w+|начал\w+|получил\w+"
    rf"|возник(?:л\w+)?|стал[аои]?|почувствовал\w*|испытал\w*) {_ANYTHING}§|§ {_LIST_AFTER}у (?:меня|нас) "
)


def with_status(text: Text, mentions: Sequence[Mention]) -> list[Mention]:
    places = {
        mention: text.covering((mention.start, mention.end))
        for mention in mentions
        if mention.label in (REACTION, INDICATION, NOTE)
    }
    firsts = {place.start for place in places.values()}
    inside = {position for place in places.values() for position in place}

    def spelt(positions: range) -> str:
        forms = ("¤" if at in firsts else "" if at in inside else text.words[at].form.strip("§¤") for at in positions)
        return "".join(f"{form} " for form in forms if form)

    def status(place: range) -> Status:
        start = max(text.sentence_at(place.start).start, place.start - _REACH)
        stop = min(text.sentence_at(place[-1]).stop, place.stop + _REACH)
        return _status(f"{spelt(range(start, place.start))}§ {spelt(range(place.stop, stop))}")

    return [replace(mention, status=status(places[mention])) if mention in places else mention for mention in mentions]


def _status(sentence: str) -> Status:
    if _DENIED.search(sentence) and not _UNHEARD_OF.search(sentence):
        return "denied"
    if (cue := _HEARSAY.search(sentence)) and not _OWN_EXPERIENCE.search(sentence, cue.start()):
        return "hearsay"
    return "uncertain" if _UNCERTAIN.search(sentence) else "affirmed"
