"""One invented thesaurus, written in every format.

    Body > Upper body > Head trouble > Sore head, which replaced the retired Head woe
                      > Aches        > Sore head

A writer fills an existing folder and returns what to point the reader at. SAMPLES says what each format can tell.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import openpyxl

NAMES = {
    "body": "Body",
    "upper": "Upper body",
    "head": "Head trouble",
    "aches": "Aches",
    "sore": "Sore head",
    "old": "Head woe",
}
PARENTS = {"body": [], "upper": ["body"], "head": ["upper"], "aches": ["upper"], "sore": ["head", "aches"], "old": []}
CURRENT = [key for key in NAMES if key != "old"]
LINKS = [(key, parent) for key, parents in PARENTS.items() for parent in parents]
# All are said of "sore".
SYNONYM, RUSSIAN, ICD10 = 'Pounding "drum" head', "Больная голова", "R51"
NOT_A_TERM = "Sore neck"


class Sample(NamedTuple):
    write: Callable[[Path], Path]
    format: str
    system: str
    version: str
    codes: dict[str, str]
    tells: set[str]
    levels: list[str]


SAMPLES: dict[str, Sample] = {}
WRITERS: dict[str, Callable[[Path], Path]] = {}
EVERYTHING = "synonym russian parents reference retired successor"


def sample(name, system, version, codes, tells, levels=""):
    def register(write):
        SAMPLES[name] = Sample(
            write, name.partition("-")[0], system, version, codes, set(tells.split()), levels.split()
        )
        WRITERS[name] = write
        return write

    return register


def coded(pattern):
    return dict(zip(NAMES, pattern.split() if " " in pattern else map(pattern.format, range(1, 7)), strict=True))


def save(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    return path


def save_rows(path, rows, separator, closed=False):
    return save(path, (separator.join(row) + separator * closed for row in rows))


def save_quoted(path, rows, separator=","):
    return save_rows(path, (['"' + cell.replace('"', '""') + '"' for cell in row] for row in rows), separator)


def save_workbook(path, rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path)
    return path


CUI = coded("C900000{}")


def atom(cui, text, language="ENG", status="P", source="TOY", kind="PT", code="1", suppress="N"):
    return [cui, language, status, "L1", "PF", "S1", "Y", "A1", "", "", "", source, kind, code, text, "0", suppress, ""]


@sample("umls", "umls", "2099AA", CUI, EVERYTHING)
def umls(folder):
    meta, sore = folder / "2099AA" / "META", CUI["sore"]
    atoms = [atom(CUI[key], NAMES[key]) for key in CURRENT] + [
        atom(sore, SYNONYM, status="S", source="ICD10", code=ICD10),
        atom(sore, RUSSIAN, "RUS"),
        atom(sore, NOT_A_TERM, status="S", suppress="Y"),
    ]
    relations = [
        [CUI[one], "", "CUI", relation, CUI[other], "", "CUI", "", "R1", "", "TOY", "TOY", "", "", "N", ""]
        for child, parent in LINKS
        for one, relation, other in [(child, "PAR", parent), (parent, "CHD", child), (parent, "RO", child)]
    ]
    tables = {
        "MRCONSO": atoms,
        "MRREL": relations,
        "MRCUI": [[CUI["old"], "2098AB", "SY", "", "", sore, "Y"], ["C9999999", "2099AA", "SUBX", "", "", "", ""]],
        "MRDOC": [["RELEASE", "umls.release.name", "release_info", "2099AA"]],
        "MRFILES": [["MRCONSO.RRF", "Names", "CUI", "18", str(len(atoms)), "1"]],
    }
    for name, rows in tables.items():
        save_rows(meta / f"{name}.RRF", rows, "|", closed=True)
    return folder


SCTID = coded("90000{}009")
FULL_NAME, DESCRIPTION, PREFERRED = "900000000000003001", "900000000000013009", "900000000000548007"
AMERICAN, BRITISH = "900000000000509007", "900000000000508004"
DESCRIPTIONS = "conceptId languageCode typeId term caseSignificanceId"
PREFERENCES = "refsetId referencedComponentId acceptabilityId"
RELATIONSHIPS = "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId"


def save_rf2(folder, name, columns, rows, edition="INT_20990131"):
    """A row is its id, whether it is active, and the table's own columns."""
    rows = [[str(key), edition[-8:], active, "1", *rest] for key, active, *rest in rows]
    return save_rows(
        folder / f"{name}_{edition}.txt", [f"id effectiveTime active moduleId {columns}".split(), *rows], "\t"
    )


@sample("snomed", "snomed", "20990131", SCTID, EVERYTHING)
def snomed(folder):
    core, sets, sore = folder / "Snapshot/Terminology", folder / "Snapshot/Refset", SCTID["sore"]
    concepts = [(code, "01"[key != "old"], "1") for key, code in SCTID.items()]
    english = [(f"1{code}", "1", code, "en", DESCRIPTION, NAMES[key], "1") for key, code in SCTID.items()]
    english += [(f"2{code}", "1", code, "en", FULL_NAME, f"{NAMES[key]} (finding)", "1") for key, code in SCTID.items()]
    english += [(3, "1", sore, "en", DESCRIPTION, SYNONYM, "1"), (4, "0", sore, "en", DESCRIPTION, NOT_A_TERM, "1")]
    preferred = [(f"u{row[0]}", "1", AMERICAN, row[0], PREFERRED) for row in english[:-2]]
    preferred.append(("u3", "1", BRITISH, "3", PREFERRED))
    links = [("1", SCTID[child], SCTID[parent], "0", "116680003") for child, parent in LINKS]
    links += [("0", sore, SCTID["body"], "0", "116680003"), ("1", sore, SCTID["upper"], "0", "363698007")]
    save_rf2(core, "sct2_Concept_Snapshot", "definitionStatusId", concepts)
    save_rf2(core, "sct2_Description_Snapshot-en", DESCRIPTIONS, english)
    save_rf2(core, "sct2_Description_Snapshot-ru", DESCRIPTIONS, [(5, "1", sore, "ru", DESCRIPTION, RUSSIAN, "1")])
    save_rf2(core, "sct2_Relationship_Snapshot", RELATIONSHIPS, [(at, *row, "1", "1") for at, row in enumerate(links)])
    save_rf2(sets / "Language", "der2_cRefset_LanguageSnapshot-en", PREFERENCES, preferred)
    save_rf2(sets / "Language", "der2_cRefset_LanguageSnapshot-ru", PREFERENCES, [("u5", "1", "7", "5", PREFERRED)])
    columns = "refsetId referencedComponentId targetComponentId"
    history = [("a", "1", "900000000000526001", SCTID["old"], sore)]
    save_rf2(sets / "Content", "der2_cRefset_AssociationSnapshot", columns, history)
    columns = "refsetId referencedComponentId mapGroup mapPriority mapRule mapAdvice mapTarget correlationId"
    rules = [("IFA 1 | Child |", "P99"), ("OTHERWISE TRUE", ICD10)]
    maps = [(target, "1", "447562003", sore, "1", "1", rule, "", target, "1") for rule, target in rules]
    save_rf2(sets / "Map", "der2_iisssccRefset_ExtendedMapSnapshot", columns, maps)
    return folder


MEDDRA = coded("1900000{}")


@sample("meddra", "meddra", "99.1", MEDDRA, "parents retired successor", "soc hlgt hlt hlt pt")
def meddra(folder, language="English", names=NAMES):
    body, upper, head, aches, sore, _ = MEDDRA.values()

    def named(width, *keys):
        return [[MEDDRA[key], names[key], *[""] * (width - 2)] for key in keys]

    tables = {
        "soc": named(10, "body"),
        "hlgt": named(9, "upper"),
        "hlt": named(9, "head", "aches"),
        "pt": named(11, "sore"),
        "llt": [[MEDDRA[key], names[key], sore, *[""] * 6, flag, ""] for key, flag in [("sore", "Y"), ("old", "N")]],
        "soc_hlgt": [[body, upper]],
        "hlgt_hlt": [[upper, head], [upper, aches]],
        "hlt_pt": [[head, sore], [aches, sore]],
        "mdhier": [[sore, hlt, upper, body, *[""] * 6, body, flag] for hlt, flag in [(aches, "N"), (head, "Y")]],
        "meddra_release": [["99.1", language, "", "", ""]],
    }
    for name, rows in tables.items():
        save_rows(folder / "MedAscii" / f"{name}.asc", rows, "$", closed=True)
    return folder


OMOP = coded("200000000{}")


def omop_tables():
    dates, sore = ["19700101", "20991231"], OMOP["sore"]
    validity = "valid_start_date valid_end_date invalid_reason"
    columns = "concept_id concept_name domain_id vocabulary_id concept_class_id standard_concept concept_code"
    concepts = [f"{columns} {validity}".split()]
    for key, code in OMOP.items():
        source, source_code = ("ICD10", ICD10) if key == "sore" else ("Toy", key)
        concepts.append([code, NAMES[key], "Condition", source, "Code", "", source_code, *dates, "U" * (key == "old")])
    relations = [f"concept_id_1 concept_id_2 relationship_id {validity}".split()]
    relations += [[OMOP[child], OMOP[parent], "Is a", *dates, ""] for child, parent in LINKS]
    relations += [[sore, OMOP["body"], "Is a", *dates, "D"], [sore, sore, "Maps to", *dates, ""]]
    relations += [[OMOP["old"], sore, relation, *dates, ""] for relation in ("Concept replaced by", "Maps to")]
    return {
        "CONCEPT": concepts,
        "CONCEPT_RELATIONSHIP": relations,
        "CONCEPT_SYNONYM": [["concept_id", "concept_synonym_name", "language_concept_id"], [sore, SYNONYM, "4180186"]],
        "VOCABULARY": [
            "vocabulary_id vocabulary_name vocabulary_reference vocabulary_version vocabulary_concept_id".split(),
            ["None", "All", "", "v5.0 01-JAN-99", "0"],
        ],
    }


@sample("omop", "omop", "v5.0 01-JAN-99", OMOP, "synonym parents reference retired successor")
def omop(folder):
    for name, rows in omop_tables().items():
        save_rows(folder / f"{name}.csv", rows, "\t")
    return folder


@sample("omop-commas", "omop", "v5.0 01-JAN-99", OMOP, "synonym parents reference retired successor")
def omop_commas(folder):
    for name, rows in omop_tables().items():
        save_quoted(folder / f"{name}.csv", rows)
    return folder


ICD = coded("XXX Q90-Q99 Q90 Q91 Q90.1 Q92")
ICD_LEVELS = "chapter block category category subcategory"


def rubric(kind, label, language="en"):
    return f'<Rubric kind="{kind}"><Label xml:lang="{language}">{label}</Label></Rubric>'


def save_claml(folder, lines):
    head = ['<?xml version="1.0" encoding="UTF-8"?>', '<!DOCTYPE ClaML SYSTEM "ClaML.dtd">', '<ClaML version="2.0.0">']
    return save(folder / "toy.xml", [*head, '<Title name="toy" version="2099">Toy</Title>', *lines, "</ClaML>"])


@sample("claml", "icd10", "2099", ICD, "synonym russian parents", ICD_LEVELS)
def claml(folder):
    lines = []
    for key, level in zip(CURRENT, ICD_LEVELS.split(), strict=True):
        lines += [f'<Class code="{ICD[key]}" kind="{level.removeprefix("sub")}">']
        lines += [f'<SuperClass code="{ICD[parent]}"/>' for parent in PARENTS[key]]
        lines += [rubric("preferred", NAMES[key])]
        if key == "sore":
            lines += [rubric("preferred", RUSSIAN, "ru"), rubric("exclusion", NOT_A_TERM)]
            lines += [rubric("inclusion", f"{SYNONYM}<Reference>Q91</Reference>")]
        lines += ["</Class>"]
    return save_claml(folder, lines)


@sample("mkb10", "icd10", "9.99", ICD, "retired", ICD_LEVELS)
def mkb10(folder):
    rows = ["ID REC_CODE MKB_CODE MKB_NAME ID_PARENT ADDL_CODE ACTUAL DATE".split()]
    for key, code in ICD.items():
        parent = "".join(str(list(ICD).index(parent)) for parent in PARENTS[key][:1])
        rows.append([str(len(rows) - 1), "01", code, NAMES[key], parent, "", "01"[key != "old"], ""])
    rows.append(["9", "01", ICD["sore"], NOT_A_TERM, "0", "", "0", "01.01.2098"])
    return save_quoted(folder / "1.2.643.5.1.13.13.11.1005_9.99.csv", rows, ";")


MMS = coded("01 BlockL1-9Z0 9Z00 9Z01 9Z00.0 -")
MMS_LEVELS = "chapter block category category category"


def icd11_rows():
    columns = "Foundation URI,Linearization URI,Code,BlockId,TitleEN,Title,ClassKind,DepthInKind,ChapterNo"
    rows = [[*columns.split(","), "Version:2099 Jan 01"]]
    for key, depth in [("body", 0), ("upper", 1), ("head", 2), ("sore", 3), ("aches", 2)]:
        kind, dashes = ["chapter", "block", "category"][min(depth, 2)], "- " * depth
        code, block = MMS[key] * (kind == "category"), MMS[key] * (kind == "block")
        rows.append(["", "", code, block, dashes + NAMES[key], dashes + RUSSIAN * (key == "sore"), kind, "1", "01"])
    return rows


@sample("icd11", "icd11", "2099 Jan 01", MMS, "russian", MMS_LEVELS)
def icd11(folder):
    return save_quoted(folder / "SimpleTabulation-ICD-11-MMS-ru.txt", icd11_rows(), "\t")


@sample("icd11-xlsx", "icd11", "2099 Jan 01", MMS, "russian", MMS_LEVELS)
def icd11_workbook(folder):
    return save_workbook(folder / "SimpleTabulation-ICD-11-MMS-ru.xlsx", icd11_rows())


ATC = coded("Z Z01 Z01A Z01B Z01AA -")


@sample("atc", "atc", "2099-01-01", ATC, "", "1 2 3 3 4")
def atc(folder):
    rows = [["atc_code", "atc_name", "ddd"], *([ATC[key], NAMES[key], "NA"] for key in CURRENT)]
    return save_rows(folder / "ATC 2099-01-01.csv", rows, ",")


MESH = coded("D90000{}")
TREES = {
    "body": ["Z01"],
    "upper": ["Z01.1"],
    "head": ["Z01.1.1"],
    "aches": ["Z01.1.2"],
    "sore": ["Z01.1.1.5", "Z01.1.2.5"],
}


@sample("mesh", "mesh", "2099", MESH, "synonym parents", "descriptor " * 5)
def mesh(folder):
    lines = ['<?xml version="1.0"?>', '<DescriptorRecordSet LanguageCode="eng">']
    for key, numbers in TREES.items():
        terms = [NAMES[key], SYNONYM] if key == "sore" else [NAMES[key]]
        lines += [
            f"<DescriptorRecord><DescriptorUI>{MESH[key]}</DescriptorUI>",
            f"<DescriptorName><String>{NAMES[key]}</String></DescriptorName>",
            f"<SeeRelatedList><DescriptorName><String>{NOT_A_TERM}</String></DescriptorName></SeeRelatedList>",
            f"<TreeNumberList>{''.join(f'<TreeNumber>{number}</TreeNumber>' for number in numbers)}</TreeNumberList>",
            "<ConceptList><Concept><TermList>",
            *(f"<Term><String>{term}</String></Term>" for term in terms),
            "</TermList></Concept></ConceptList></DescriptorRecord>",
        ]
    return save(folder / "desc2099.xml", [*lines, "</DescriptorRecordSet>"])


@sample("mesh-ascii", "mesh", "2099", MESH, "synonym parents", "descriptor " * 5)
def mesh_ascii(folder):
    lines = []
    for key, numbers in TREES.items():
        lines += ["*NEWRECORD", "RECTYPE = D", f"MH = {NAMES[key]}", *(f"MN = {number}" for number in numbers)]
        lines += [f"ENTRY = {SYNONYM}|T184|EQV|abc", f"FX = {NOT_A_TERM}"] * (key == "sore")
        lines += [f"UI = {MESH[key]}", ""]
    return save(folder / "d2099.bin", lines[:-1])


HP = coded("HP:900000{}")


@sample("obo", "hpo", "2099-01-01", HP, "synonym parents reference retired successor")
def obo(folder):
    lines = ["format-version: 1.2", "data-version: hp/releases/2099-01-01", "ontology: hp.obo"]
    lines += ["", "[Typedef]", "id: part_of", "name: part of"]
    for key, code in HP.items():
        lines += ["", "[Term]", f"id: {code}", f"name: {'obsolete ' * (key == 'old')}{NAMES[key]}"]
        lines += [f'is_a: {HP[parent]} {{source="x"}} ! {NAMES[parent]}' for parent in PARENTS[key]]
        if key == "sore":
            lines += [f"synonym: {json.dumps(SYNONYM)} EXACT []", f'synonym: "{NOT_A_TERM}" RELATED [EXACT:1]']
            lines += [f'xref: ICD-10:{ICD10} "a note"']
    return save(folder / "toy.obo", [*lines, "is_obsolete: true", f"replaced_by: {HP['sore']}"])


@sample("rdf", "hpo", "2099-01-01", HP, EVERYTHING)
def owl(folder):
    address = {key: f"&obo;{code.replace(':', '_')}" for key, code in HP.items()}
    lines = [
        '<?xml version="1.0"?>',
        '<!DOCTYPE rdf:RDF [<!ENTITY obo "http://purl.obolibrary.org/obo/">]>',
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"',
        ' xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:obo="http://purl.obolibrary.org/obo/"',
        ' xmlns:o="http://www.geneontology.org/formats/oboInOwl#">',
        '<owl:Ontology rdf:about="&obo;hp.owl"><owl:versionIRI rdf:resource="&obo;hp/releases/2099-01-01/hp.owl"/>',
        "</owl:Ontology>",
    ]
    for key in NAMES:
        lines += [f'<owl:Class rdf:about="{address[key]}"><rdfs:label xml:lang="en">{NAMES[key]}</rdfs:label>']
        lines += [f'<rdfs:subClassOf rdf:resource="{address[parent]}"/>' for parent in PARENTS[key]]
        if key == "sore":
            lines += [f'<rdfs:label xml:lang="ru">{RUSSIAN}</rdfs:label><o:hasDbXref>ICD10:{ICD10}</o:hasDbXref>']
            lines += [f"<o:hasExactSynonym>{SYNONYM}</o:hasExactSynonym>"]
            lines += [f"<o:hasBroadSynonym>{NOT_A_TERM}</o:hasBroadSynonym>"]
            lines += ["<rdfs:subClassOf><owl:Restriction/></rdfs:subClassOf>"]
        if key == "old":
            lines += [f'<owl:deprecated>true</owl:deprecated><obo:IAO_0100001 rdf:resource="{address["sore"]}"/>']
        lines += ["</owl:Class>"]
    return save(folder / "toy.owl", [*lines, "</rdf:RDF>"])


TOY = coded("00{}")
PREFIXES = [
    "@prefix : <http://example.org/toy/> .",
    "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .",
    "@prefix owl: <http://www.w3.org/2002/07/owl#> .",
    "@prefix dct: <http://purl.org/dc/terms/> .",
]


@sample("rdf-skos", "toy", "9", TOY, EVERYTHING)
def skos(folder):
    lines = [*PREFIXES, ': a skos:ConceptScheme; owl:versionInfo "9" .', ":Kind a owl:Class ."]
    lines += [f":{child} skos:broader :{parent} ." for child, parent in LINKS[1:]]
    lines += [":body skos:narrower :upper .", ":old owl:deprecated true; dct:isReplacedBy :sore ."]
    lines += [f':sore skos:prefLabel "{RUSSIAN}"@ru-RU; skos:altLabel {json.dumps(SYNONYM)}@en .']
    lines += [f":sore skos:broadMatch <http://id.who.int/icd/release/10/2019/{ICD10}> ."]
    lines += [f':{key} a skos:Concept; skos:notation "{TOY[key]}"; skos:prefLabel "{NAMES[key]}"@en .' for key in NAMES]
    return save(folder / "vocabulary.ttl", lines)


@sample("fhir", "toy", "9", TOY, "synonym russian parents retired successor")
def fhir(folder):
    concepts = {key: {"code": TOY[key], "display": NAMES[key]} for key in NAMES}
    for key in CURRENT[1:]:
        concepts[PARENTS[key][0]].setdefault("concept", []).append(concepts[key])
    concepts["sore"]["property"] = [{"code": "under", "valueCode": TOY["aches"]}]
    concepts["sore"]["designation"] = [
        {"value": SYNONYM},
        {"value": RUSSIAN, "language": "ru"},
        {"value": NOT_A_TERM, "use": {"code": "definition"}},
    ]
    concepts["old"]["property"] = [
        {"code": "inactive", "valueBoolean": True},
        {"code": "replacedBy", "valueCoding": {"code": TOY["sore"]}},
    ]
    resource = {"resourceType": "CodeSystem", "id": "toy", "version": "9", "language": "en"}
    resource["property"] = [{"code": "under", "uri": "http://hl7.org/fhir/concept-properties#parent"}]
    resource["concept"] = [concepts["body"], concepts["old"]]
    return save(folder / "CodeSystem-toy.json", [json.dumps(resource, ensure_ascii=False, indent=1)])


def sheet_rows(header):
    rows = [["Our own list"], [], header]
    rows += [[TOY[key], NAMES[key], TOY[PARENTS[key][0]] if PARENTS[key] else "", "en", "", "", ""] for key in CURRENT]
    return [
        *rows,
        [TOY["old"], NAMES["old"], "", "en", "retired", TOY["sore"], ""],
        [TOY["sore"], SYNONYM, TOY["aches"], "en", "", "", ICD10],
        [TOY["sore"], RUSSIAN, "", "русский", "", "", ""],
    ]


@sample("sheet", "toy", "", TOY, EVERYTHING)
def sheet(folder):
    return save_quoted(folder / "Toy.csv", sheet_rows("Code,Term,Parent,Language,Status,Replaced by,ICD-10".split(",")))


@sample("sheet-xlsx", "toy", "", TOY, EVERYTHING)
def sheet_workbook(folder):
    header = "КОД,Наименование,Код родителя,Язык,Статус,Замена,Код МКБ-10".split(",")
    return save_workbook(folder / "Toy.xlsx", sheet_rows(header))
