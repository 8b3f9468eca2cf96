"""Terms a second beside two TF-IDF linkers, and the import of three million terms.

    python -m benchmarks.thesaurus_speed DATA

DATA holds `reviews/` and `thesauri/`. Run it on a quiet machine.
"""

import gc
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import medsem
from benchmarks.scale import measure
from benchmarks.speed import ROUNDS, seconds
from medsem.thesaurus.facts import Term
from medsem.thesaurus.keys import words_of
from medsem.thesaurus.releases import read_release
from recipes import linker_data as sources

CONCEPTS, TERMS_EACH, NEIGHBOURS = 750_000, 4, 30
Link = Callable[[Sequence[str]], Sequence[str]]


def medsem_linker(_: Sequence[Term], store: Path) -> Link:
    def link(queries: Sequence[str]) -> list[str]:
        linked = medsem.link(*queries, system="diagnoses", store=store, min_score=0)
        return [one.codes[0].code if one.codes else "" for one in linked]

    link(["аргидол", "боль в чем-то"])
    return link


def tf_idf(terms: Sequence[Term]) -> tuple[Callable, object]:
    """scispaCy's settings, but for its minimum count, which suits only a thesaurus of millions."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype="float32")
    known = vectoriser.fit_transform([term.text for term in terms])
    return vectoriser.transform, known


def approximate_linker(terms: Sequence[Term], _: Path) -> Link:
    import nmslib

    encode, known = tf_idf(terms)
    index = nmslib.init(method="hnsw", space="cosinesimil_sparse", data_type=nmslib.DataType.SPARSE_VECTOR)
    index.addDataPointBatch(known)
    index.createIndex({"M": 100, "efConstruction": 2000, "post": 0})
    index.setQueryTimeParams({"efSearch": 200})
    return lambda queries: [terms[ids[0]].code for ids, _ in index.knnQueryBatch(encode(queries), NEIGHBOURS, 1)]


def exact_linker(terms: Sequence[Term], _: Path) -> Link:
    from sklearn.neighbors import NearestNeighbors

    encode, known = tf_idf(terms)
    index = NearestNeighbors(n_neighbors=NEIGHBOURS, metric="cosine").fit(known)
    return lambda queries: [terms[ids[0]].code for ids in index.kneighbors(encode(queries), return_distance=False)]


def one_pass(
    system: Callable[..., Link], terms: Sequence[Term], store: Path, gold: dict[str, str]
) -> tuple[float, float]:
    from threadpoolctl import threadpool_limits

    link, found = system(terms, store), []
    gc.collect()
    with threadpool_limits(1):
        rate = len(gold) / seconds(lambda: found.extend(link(list(gold))))
    return rate, 100 * statistics.mean(map(str.__eq__, found, gold.values()))


def compare(data: Path, work: Path) -> None:
    """Distinct diagnoses, in a new process. Under another name than icd10, the release gets no help from training."""
    release, store = data / sources.RUSSIAN_ICD10, work / "icd.sqlite"
    medsem.thesaurus.import_release(release, system="diagnoses", store=store)
    terms = [fact for fact in read_release(release).facts if isinstance(fact, Term)]
    gold = {one.term.lower(): one.code for one in sources.ruccod(data, "test")}
    rounds = defaultdict(list)
    for system in [medsem_linker, approximate_linker, exact_linker] * ROUNDS:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rounds[system.__name__].append(pool.submit(one_pass, system, terms, store, gold).result())
    rates = {name: statistics.median(rate for rate, _ in own) for name, own in rounds.items()}
    for name, rate in rates.items():
        print(
            f"{name:20}{rate:8.0f} terms/s   medsem is {rates['medsem_linker'] / rate:.2f}x   "
            f"accuracy {rounds[name][0][1]:.1f}"
        )


def large(data: Path, work: Path) -> None:
    """UMLS's layout, with real words in both languages and a made-up word in each concept."""
    chance = random.Random(0)
    words = sorted({word for one in sources.icd10_terms(data) for word in words_of(one.term)})
    alphabets = [
        ("ENG", [w for w in words if w.isascii()], "abcdeilmnoprstu"),
        ("RUS", [w for w in words if not w.isascii()], "абвгдеиклмнопрсту"),
    ]
    with (path := work / "MRCONSO.RRF").open("w", encoding="utf-8") as release:
        for number in range(CONCEPTS):
            language, own, letters = alphabets[number % 4 == 0]
            name = "".join(chance.choices(letters, k=9))
            for term in range(TERMS_EACH):
                text = " ".join([*chance.choices(own, k=chance.randint(1, 5)), name])
                release.write(
                    f"C{number:07}|{language}|{'S' if term else 'P'}|L1|PF|S1|Y|A1||||MTH|PN|1|{text}|0|N||\n"
                )
    store = ("--store", work / "large.sqlite")
    measure("import", "thesaurus", "import", path, *store)
    print(f"    {store[1].stat().st_size / 1e6:,.0f} MB")
    measure("show", "thesaurus", "show", "umls", "C0000007", *store)
    measure("link", "link", "боль в левом колене", "--system", "umls", *store)
    measure("annotate a sentence", "annotate", "--text", "От нурофена тошнило", *store)
    reviews = data / "reviews/rudrec/rudrec_annotated.json"
    measure("annotate 4,809 more", "annotate", reviews, "--json", "--workers", 2, *store)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(sys.argv[1]), Path(folder))
        large(Path(sys.argv[1]), Path(folder))
