"""Short reviews made from model-written templates, for training only.

RuDReC is mostly about colds and nerves, so from it alone a tagger learns that a cough is always a complaint and
heartburn never a reaction. Here each symptom stands in both roles, beside drugs of every class, so context decides.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import pymorphy3

from medsem.formats.labelled import labelled_text
from medsem.records import (
    BRAND,
    DISEASE,
    DRUG,
    HELPED,
    INDICATION,
    NO_EFFECT,
    REACTION,
    SOURCE,
    LabelledText,
    mention_at,
)
from medsem.thesaurus.concepts import starter_thesaurus

# Words after a slash do not change with case.
SYMPTOMS = """изжога, тошнота, рвота, отрыжка, запор, понос, диарея, метеоризм, вздутие/живота, горечь/во рту,
    сухость/во рту, тяжесть/в желудке, боль/в желудке, боль/в животе, боль/в суставах, боль/в мышцах, боль/в груди,
    боль/в пояснице, головная боль, мигрень, головокружение, слабость, сонливость, бессонница, тревожность, апатия,
    депрессия, раздражительность, тремор, судороги, онемение/рук, шум/в ушах, тахикардия, аритмия, одышка, кашель,
    сухой кашель, першение/в горле, заложенность/носа, насморк, сыпь, зуд, крапивница, аллергия, жжение, покраснение,
    шелушение, сухость/кожи, раздражение, прыщи, отёки, отёк/лица, потливость, приливы, выпадение/волос, молочница,
    кровотечение, носовое кровотечение, мажущие выделения, спазмы, колики, озноб, слезотечение, резь/в глазах,
    высокое давление, низкое давление, скачки/давления, снижение/либидо, потеря/аппетита, панические атаки, стоматит"""
DISEASES = """гастрит, панкреатит, холецистит, язва/желудка, геморрой, дисбактериоз, отравление, цистит, пиелонефрит,
    простатит, эндометриоз, мастопатия, климакс, гипертония, стенокардия, варикоз, анемия, диабет, гипотиреоз, подагра,
    артрит, артроз, остеохондроз, радикулит, невралгия, эпилепсия, астма, бронхит, пневмония, гайморит, отит, фарингит,
    конъюнктивит, поллиноз, дерматит, экзема, псориаз, грибок/ногтей, ожог, ушиб"""
# How a symptom is told with a verb: in the past, and after "начало" or "стала".
VERBS = """тошнило/тошнить, мутило/мутить, подташнивало/подташнивать, рвало/рвать, знобило/знобить, трясло/трясти,
    пучило/пучить, шатало/шатать, клонило в сон/клонить в сон, бросало в жар/бросать в жар, крутило живот/крутить живот,
    болела голова/болеть голова, кружилась голова/кружиться голова, болел желудок/болеть желудок, болит живот,
    тошнит, мутит, болит голова, вырвало, стошнило, обсыпало, пронесло, хотелось спать, отекли ноги/отекать ноги,
    чесалась кожа/чесаться кожа, выпадали волосы/выпадать волосы, дрожали руки/дрожать руки, пропал аппетит,
    упало давление/падать давление, подскочило давление/скакать давление, колотилось сердце/колотиться сердце,
    слезились глаза/слезиться глаза, сводило ноги/сводить ноги, пропал сон, набрала вес/расти вес"""

# {A:gent} is a reaction in the genitive and {I:loct} a complaint in the locative; :verb and :infn tell them by a verb.
# {N}, {U} and {H} are reactions that are denied, uncertain and hearsay.
# {D} is a drug, {V:появиться} a past tense that agrees with the next finding, and (a|b) a choice.
# In square brackets stand a form (f), a source (s), and an effect that is good (+) or absent (0).
REACTION_TEMPLATES = """(От|После) {D:gent} (|меня |сильно |весь день |всю ночь ){A:verb}
    (От|После) (него|неё|этих [fтаблеток]|[fмази]|каждого приёма|первой же дозы) (|ужасно |постоянно ){A:verb}
    (От|После|На фоне|Из-за) {D:gent} (|у меня |у мамы |у мужа ){V:появиться} {A}
    (От|После) (препарата|него|[fкапсул]|курса|приёма) (|у меня |у ребёнка ){V:начаться} {A}(| и {A})
    (У меня|У жены|У нас) от (него|них|этого лекарства|{D:gent}) (|постоянно |только ){A}
    (Через неделю|Через месяц|Спустя пару дней) (приёма|лечения) {V:появиться} {A}(|, {A} и {A})
    (Через час после приёма|От {D:gent}|На фоне лечения) (начало|стало|начала) {A:infn}
    (Препарат|Он|{D}) (вызвал|вызывает|дал|спровоцировал) (|у меня ){A:accs}(| и {A:accs})
    (Из побочных эффектов|Из побочек|Побочное действие|Из минусов|Недостатки)(:| -| только) {A}(|, {A})
    (Пришлось отменить|Бросила пить|Перестал принимать) (|{D:accs} )из-за {A:gent}
    [+(Эффект есть|Действует|Помогло|Работает)], (но|зато|правда) ({V:замучить} {A}|{A:verb})
    (Дала сыну|Давали дочке|Купила маме) ({D:accs}|[fсироп]|[fкапли]), (к вечеру|и теперь|а наутро) {A}
    (Выпила|Принял|Попробовала) {D:accs}(, и|, после чего|, к ночи) ({V:возникнуть} {A}|{A:verb}(| и {A:verb}))
    (От него|От {D:gent}|После неё) (|только |сразу ){A}
    (Принимаю|Пьём) (его|{D:accs}), (|и |но )({A} (не проходит|не отпускает)|{N:gent} (нет|не было|не замечала))
    (Никаких побочек|Переношу нормально)(:|,) (ни {N:gent}, ни {N:gent}|без {N:gent}|не {N:verb})
    ((Боялась|Опасаюсь) {U:gent}|(Может вызвать|Не исключено, что даёт) {U:accs})
    ((Знакомые|В отзывах) (жалуются на|пишут про) {H:accs}|В аннотации (есть|значится) {H})"""
COMPLAINT_TEMPLATES = """\
    (Пью|Принимаю|Купила|Использую|[sНазначили]|[sВрач выписал]) {D:accs} (от {I:gent}|при {I:loct})
    (От {I:gent}|При {I:loct}) (|мне |всегда )([+помогает]|[+спасает]|[+выручает]|пью|беру|[0не помог]) (|{D})
    {D} [+(|быстро |хорошо )(снимает|снял|убрал|убирает|вылечил|облегчает) {I:accs}]
    [+{I:accs} (снял|убрал|снимает)] (сразу|за день|ненадолго)
    (Недорогое|Проверенное|Известное) (средство|лекарство) (от|против) {I:gent}(| и {I:gent})
    (Ношу с собой|Храню дома|Купили) (|{D:accs} )(на случай|для лечения) {I:gent}
    (Купила|Начал принимать|Стала пить|[sМне назначили]) {D:accs} из-за {I:gent}
    (Много лет|Давно|С детства) (страдаю|мучаюсь) {I:ablt}
    (Обратилась к врачу|Попал в больницу|Лежала) с {I:ablt}(|, [sпрописали] {D:accs})
    (После {D:gent}|После первой [fтаблетки]|Через два дня) [+{V:пройти} {I}]
    (|Пью {D:accs}, а |Лечимся, но )[0{I} (|всё |так и |никак )не (проходит|уходит|слабеет|отступает)]
    (|После курса |За неделю )[0(так и не|не) {V:пройти} {I}]
    {D} [0(|совсем |даже )не (снимает|снял|убрал|убирает|вылечил) {I:accs}]
    (Когда|Если) ({I:verb}|{V:начаться} {I}), (пила|[+выручал]|[+помогал]) {D}"""
MIXED_TEMPLATES = """\
    (Пила|Принимал) {D:accs} от {I:gent}, (а получила {A:accs}|в итоге {V:добавиться} {A}|от него {A:verb})
    [+{I:accs} (снял|убрал|вылечил)], (но|зато) (вызвал {A:accs}|{V:появиться} {A})
    От {D:gent} {A:verb}, (а {D} [+подошёл]|перешла на {D:accs})"""
_BRACKETS = {"f": "Drugform", "s": SOURCE, "+": HELPED, "0": NO_EFFECT}
_STATUSES = {"N": "denied", "U": "uncertain", "H": "hearsay"}

_morphology = cache(pymorphy3.MorphAnalyzer)


def invented_reviews(count: int) -> Iterator[LabelledText]:
    chance = random.Random(0)
    brands = [term for drug in starter_thesaurus().of_kind("drug") for term in drug.terms]
    brands = [brand for brand in brands if re.fullmatch("[А-Яа-я][а-я]{3,}[бвдзклмнпрстфцаое]", brand)]
    reactions, complaints, mixed = (
        [line.strip() for line in templates.splitlines()]
        for templates in (REACTION_TEMPLATES, COMPLAINT_TEMPLATES, MIXED_TEMPLATES)
    )
    for _ in range(count):
        kinds = chance.choice([[reactions], [reactions], [complaints], [mixed], [complaints, reactions]])
        template = ". ".join(_choose(chance.choice(kind), chance) for kind in kinds)
        yield _fill(template + chance.choice(["", ".", ".", "!"]), brands, chance)


def _choose(template: str, chance: random.Random) -> str:
    while choice := re.search(r"\(([^()]*)\)", template):
        template = template[: choice.start()] + chance.choice(choice[1].split("|")) + template[choice.end() :]
    return template.strip()


def _fill(template: str, brands: list[str], chance: random.Random) -> LabelledText:
    text, found, verb, opened = "", [], None, ("", "affirmed", 0)
    for before, bracket, slot, form in re.findall(r"([^][{]*)(?:(\[.|])|\{(\w):?(\w*)\}|$)", template):
        text += before
        if bracket == "]":
            found.append((*opened, len(text)))
        elif bracket:
            opened = _BRACKETS[bracket[1]], "affirmed", len(text)
        elif slot == "V":
            verb = form
        elif slot:
            name = chance.choice(brands)
            words = _drug(name, form, chance) if slot == "D" else _finding(slot, form, chance)
            if verb:
                text, verb = f"{text[:-1]}{_agreeing(verb, words)} ", None
            status = _STATUSES.get(slot, "affirmed")
            found += [(label, status, len(text), len(text) + len(words)) for label in _labels(slot, name, words)]
            text += words
    text = re.sub(r"(?:^|(?<=\. ))\w", lambda first: first[0].upper(), text)
    mentions = [replace(mention_at(text, label, (tuple(span),)), status=status) for label, status, *span in found]
    mentions = [replace(m, attributes={"source": "doctor"}) if m.label == SOURCE else m for m in mentions]
    return labelled_text("invented", text, mentions)


def _labels(slot: str, drug: str, words: str) -> list[str]:
    if slot == "D":
        return [DRUG, BRAND] if drug[0].isupper() else [DRUG]
    is_disease = words.startswith(tuple(name.partition("/")[0][:-1] for name in _entries(DISEASES)))
    return [REACTION if slot != "I" else DISEASE if is_disease else INDICATION]


def _drug(name: str, case: str, chance: random.Random) -> str:
    name = name.capitalize() if chance.random() < 0.5 else name.lower()
    if name[-1] == "а":
        return name[:-1] + {"gent": "и" if name[-2] in "кгх" else "ы", "accs": "у"}.get(case, "а")
    return name + "а" if case == "gent" and name[-1] not in "ое" else name


def _finding(slot: str, form: str, chance: random.Random) -> str:
    if form in ("verb", "infn"):
        told = [entry.split("/") for entry in _entries(VERBS)]
        return chance.choice(told)[0] if form == "verb" else chance.choice([pair for pair in told if pair[1:]])[1]
    declined, _, fixed = chance.choice(_entries(SYMPTOMS) + _entries(DISEASES) * (slot == "I")).partition("/")
    words = []
    for word in declined.split():
        parse = _nominative(word)
        # No symptom is animate, so only a feminine one differs in the accusative.
        is_unchanged = not form or (form == "accs" and parse.tag.gender != "femn")
        words.append(word if is_unchanged else parse.inflect({form}).word)
    return " ".join([*words, fixed]).strip()


def _agreeing(verb: str, subject: str) -> str:
    tag = _nominative(subject.split()[0]).tag
    infinitive = next(parse for parse in _morphology().parse(verb) if "INFN" in parse.tag)
    return infinitive.inflect({"VERB", "past", "plur" if tag.number == "plur" else tag.gender or "masc"}).word


def _nominative(word: str) -> Any:
    parses = _morphology().parse(word)
    return next(parse for parse in parses if "nomn" in parse.tag)


def _entries(listing: str) -> list[str]:
    return [entry.strip() for entry in listing.split(",")]
