"""medsem's names for code systems, from the prefixes, source names, headers and addresses that releases use."""

import re
from functools import lru_cache

from medsem.thesaurus.facts import Closeness, Reference

# Matched against a name in lower case with only its letters and digits. National modifications of ICD-10 have codes
# that WHO's lacks or uses otherwise, so they are systems of their own.
_NAMES = {
    "atc": "(who)?atc|атх|атс",
    "icd10": "icd10(who|ae|dut)?|dmdicd10|мкб(10)?|mkb(10)?",
    "icd10cm": "icd10cm",
    "icd11": "icd11(mms)?|мкб11",
    "icd9cm": "icd9cm",
    "hpo": "hpo?",
    "loinc": "loinc|lnc",
    "meddra": "meddra|mdr([a-z]{3})?",
    "mesh": "mesh|msh([a-z]{3})?",
    "omop": "omop",
    "rxnorm": "rxnorm|rxcui",
    "snomed": r"snomed(ct)?(us)?\d*|sct(id|spa)?",
    "umls": "umls(cui)?|cui",
}
_ADDRESSES = {
    "atc": r"whocc\.no/atc",
    "icd10": r"who\.int/(icd/release/10|browse10)",
    "icd11": r"who\.int/icd/release/11/mms/?$",
    "loinc": r"//loinc\.org",
    "snomed": r"//snomed\.info/",
}
_OBO_ADDRESS = re.compile(r"/obo/([A-Za-z][A-Za-z0-9]*)_(\w+)$")

# SKOS says it of the target, as a Reference does.
MATCHES: dict[str, Closeness] = {
    "exactMatch": "exact",
    "broadMatch": "broader",
    "narrowMatch": "narrower",
    "closeMatch": "related",
    "relatedMatch": "related",
}


@lru_cache(1024)
def known_system(name: str) -> str:
    letters = re.sub(r"[\W_]", "", name.lower())
    return next((system for system, pattern in _NAMES.items() if re.fullmatch(pattern, letters)), "")


def system_name(name: str) -> str:
    return known_system(name) or "-".join(name.lower().split())


def user_system(name: str) -> str:
    """As a user types it: "ICD-10" is icd10, and "My brands" is my-brands."""
    return known_system(name) or "-".join(re.findall(r"\w+", name.lower()))


def system_at(address: str) -> str:
    """The known system that an address belongs to, or ""."""
    named = [system for system, pattern in _ADDRESSES.items() if re.search(pattern, address)]
    return next(filter(None, [*named, *map(known_system, reversed(re.split("[/#:]", address)))]), "")


def ontology_system(name: str) -> str:
    """For an ontology's name or address: "hp.obo" is hpo, and ".../obo/doid/subsets/slim.owl" is doid."""
    path = name.rstrip("/#").rpartition("/obo/")[2]
    word = local_name(path) if ":" in path else path.partition("/")[0]
    return system_name(re.sub(r"\.(obo|owl|rdf|ttl)$", "", word))


def local_name(address: str) -> str:
    """The end of an address, or the prefixed code that an OBO address stands for."""
    if found := _OBO_ADDRESS.search(address):
        return f"{found[1]}:{found[2]}"
    return re.split("[/#]" if "/" in address else "[:#]", address.rstrip("/#"))[-1]


def reference(code: str, target: str, closeness: Closeness = "exact") -> Reference | None:
    """To a prefixed code or an address, with the target spelt as its own release spells it."""
    if "://" in target:
        address, target = target, local_name(target)
        if ":" not in target:
            namespace = address.rstrip("/#").removesuffix(target)
            system = "" if "/icd/release/11/" in address else system_at(namespace)  # Those end in ids, not codes.
            return Reference(code, system or namespace.partition("://")[2].strip("/#"), target, closeness)
    prefix, _, local = target.partition(":")
    if not (prefix.strip() and local.strip()):
        return None
    system = system_name(prefix)
    if system == "hpo":
        return Reference(code, system, f"HP:{local.removeprefix('HP:')}", closeness)
    # Ontologies count the prefix as a part of the code.
    return Reference(code, system, local.strip() if system in _NAMES else target, closeness)
