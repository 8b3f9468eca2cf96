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

_WORD = r"(?:(?!(?:но|а|зато|однако|только|кроме|лишь|и|что|из-за|пока|котор\w+|одн[аои]|один) )[\w-]+ )"
_ADJECTIVE = r"(?:[\w-]+(?:ой|их|ых|ого|ей|ом|либо) ){0,2}"
_AND = r"(?:(?:,|и|или|либо|ни) )"
_LIST_BEFORE, _LIST_AFTER = rf"(?:¤ {_AND}+)*", rf"(?:{_AND}+{_WORD}?¤ )*"
_SAME_THOUGHT = r"(?:(?!(?:но|а|зато|однако) )\S+ )*"
_ABSENT = (
    r"(?:(?<!на )нету?|отсутств\w+|не ?(?:был[оаи]?|бывает|вызыва\w+|вызвал\w*|появ\w+|возник\w*|наблюда\w+|заме[тч]\w+"
    r"|(?:по)?чувств\w+|ощу[тщ]\w+|испыт\w+|обнаруж\w+|случ\w+|прояв\w+|последовал\w*|страда\w+|беспоко\w+))"
)
_BENEFIT = r"(?:эффект(?:а|ивности)\b|результат|толк|польз|улучшен|изменен|облегчен|сил\b|слов\b)"
_SUCH_AS = r"(?:(?:, )?(?:типа|вроде|в виде|таких как)|\() "
_ASIDE = re.compile(r"(?:, )?(?:слава богу|к счастью|как ни странно|конечно|кстати|вроде бы|например) (?:, )?")

_DENIED = re.compile(
    rf"(?<!не обошлось )(?<!не )(?<!ни дня )\b(?:без|ни|никак[ои]\w+) {_ADJECTIVE}{_LIST_BEFORE}§"
    r"|(?<!чуть )(?<!как )\bне (?:да(?:ет|ют|вал\w*) )?§"
    rf"|\b{_ABSENT} (?:(?!{_BENEFIT}|как ){_WORD}){{0,4}}{_LIST_BEFORE}§"
    rf"|\b(?:{_ABSENT}|без|никаких) {_WORD}{{0,3}}{_SUCH_AS}{_LIST_BEFORE}§"
    rf"|§ {_LIST_AFTER}(?:\) |, как {_WORD}{{1,3}}, )?(?:(?!{_BENEFIT}){_WORD}){{0,7}}{_ABSENT} "
    rf"(?!(?:\w+ )?(?:¤|{_BENEFIT}))"
)
# The negation is about something else: "never had such nausea", "for a cold it is no use", "neither ... went away".
_STILL_THERE = re.compile(
    rf"\b(?:от|при|для|против|после|из-за|со?|во время|кроме) {_ADJECTIVE}{_LIST_BEFORE}§"
    rf"|\bтак(?:ой|ого|их|ую|ая) {_ADJECTIVE}§(?! (?:, )?как )"
    rf"|\b{_BENEFIT}\w* (?:никак\w+|{_ABSENT}) (?:\( )?{_LIST_BEFORE}§"
    rf"|(?<!не )\b(?:появил\w+|начал\w+|возник(?:л\w+)?) {_ADJECTIVE}§"
    rf"|§ {_LIST_AFTER}{_WORD}{{0,3}}не (?:про[хш]|пройд|сня|сним|исчез|ушл|уход|умень?ш|ослаб|прекра)"
)
_HEARSAY = re.compile(
    r"(?:(?<!по )(?<!согласно )\b(?:инструкци|аннотаци)\w+|\b(?:вкладыш\w*|написано|указан[оы]?|(?:про|на)?читал\w*"
    r"|пишут|говорят|слышал\w*|(?:на)?пугал\w*|(?<!не )предупре\w+|у (?:некоторых|многих)|(?:спис|переч)\w+ побоч\w+"
    r"|побоч\w+ (?:\w+ )?(?:явля\w+|относ\w+|знач[аи]тся|, (?:таки\w+ как|среди которых))|противопоказан\w*)) "
    rf"{_SAME_THOUGHT}§|§ {_LIST_AFTER}(?:\w+ )?в (?:инструкци|аннотаци)"
)
_OWN_EXPERIENCE = re.compile(
    r"\b(?:у (?:меня|нас|него|нее|ребенка|сына|дочки|дочери|мужа|мамы|моего|моей)|меня|на себе|в итоге|появил\w+"
    r"|начал\w+|начина\w+ся|получил\w+|возник(?:л\w+)?|стал[аои]?|был[аои]?|почувствовал\w*|испытал\w*|увидел\w*"
    rf"|заметил\w*|выпил\w*|принял\w*) {_SAME_THOUGHT}§|§ {_LIST_AFTER}у (?:меня|нас) "
)
_UNCERTAIN = re.compile(
    r"\b(?:не исключ\w+|(?:может|могут|способ(?:ен|н[аоы])) (?:\w+ ){0,2}(?:быть|вызыва\w+|вызва\w+|появ\w+|возник\w+"
    r"|нача\w+|привест\w+|приводи\w+|развит\w+|наблюда\w+|спровоцир\w+|прояв\w+)|возмож(?:ен|н[аы]|ност\w+)"
    r"|(?:бо(?:юсь|ял\w+)|опаса\w+)(?: ,)?(?: что)?|риск\w*|чтобы? не|если (?:\w+ ){0,2}(?:появится|появятся|будет"
    rf"|будут|начнется|возникнет)) (?:: |- )?{_WORD}{{0,3}}{_LIST_BEFORE}§"
    rf"|\b(?:может|могут|возможно) (?:слегка |немного )?{_LIST_BEFORE}§|§ (?:может|могут) (?:быть|появ|возник|нача)"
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
        is_genitive = text.words[place.start].inflection in ("gent", "gen2")
        return _status(f"{spelt(range(start, place.start))}§ {spelt(range(place.stop, stop))}", is_genitive)

    return [replace(mention, status=status(places[mention])) if mention in places else mention for mention in mentions]


def _status(sentence: str, is_genitive: bool) -> Status:
    sentence = _ASIDE.sub("", sentence)
    # A denial reaches back over a comma only to a genitive: "сыпи, зуда не было", but "сыпь, зуда не было".
    reach = sentence if is_genitive else re.sub("§ , .*", "§ ", sentence)
    if _DENIED.search(reach) and not _STILL_THERE.search(sentence):
        return "denied"
    if (cue := _HEARSAY.search(sentence)) and not _OWN_EXPERIENCE.search(sentence, cue.start()):
        return "hearsay"
    return "uncertain" if _UNCERTAIN.search(sentence) else "affirmed"
