"""Reviews a second on one core: medsem's whole pipeline beside two peers that only tag. Also start-up and interfaces.

    python -m benchmarks.speed DATA

Run it on a quiet machine. It needs the train and benchmarks extras, and downloads XLM-R base.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.data import rudrec, save_table

# XLM-R takes too long on all 500. It gets every fifth review, and speeds are compared by characters.
XLMR_EVERY = 5


def medsem_pipeline(table: Path, _: list[str]) -> Callable[[], object]:
    import medsem

    list(medsem.annotate(text="От нурофена тошнило"))
    return lambda: [annotation.to_json() for annotation in medsem.annotate(table, workers=1)]


def xlmr_base(_: Path, texts: list[str]) -> Callable[[], object]:
    """The head is untrained, which costs the same. Batches are sorted by length, as a careful user would have them."""
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base")
    model = transformers.AutoModelForTokenClassification.from_pretrained("FacebookAI/xlm-roberta-base", num_labels=13)

    @torch.inference_mode()
    def tag() -> None:
        windows = tokenizer(texts, truncation=True, max_length=512, return_overflowing_tokens=True)["input_ids"]
        windows.sort(key=len)
        for start in range(0, len(windows), 4):
            model(**tokenizer.pad({"input_ids": windows[start : start + 4]}, return_tensors="pt")).logits.argmax(-1)

    return tag


def slovnet_ner(_: Path, texts: list[str]) -> Callable[[], object]:
    from natasha import NewsEmbedding, NewsNERTagger

    tagger = NewsNERTagger(NewsEmbedding())
    return lambda: list(tagger.map(texts))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*arguments: object) -> float:
    line = [sys.executable, "-m", "medsem", *map(str, arguments)]
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True))


def compare(table: Path, texts: list[str]) -> None:
    from threadpoolctl import threadpool_limits

    average, rates = sum(map(len, texts)) / len(texts), {}
    for system, own in ((medsem_pipeline, texts), (xlmr_base, texts[::XLMR_EVERY]), (slovnet_ner, texts)):
        work = system(table, own)
        # Timed once, so that medsem meets the words with its caches empty.
        with threadpool_limits(1):
            rates[system.__name__] = sum(map(len, own)) / average / seconds(work)
    for name, rate in rates.items():
        print(f"{name:28}{rate:8.1f} reviews/s   medsem is {rates['medsem_pipeline'] / rate:.2f}x")


def interfaces(table: Path) -> None:
    index = table.with_name("index")
    print(f"{'index, all cores':28}{command('index', table, '--into', index):8.2f} s")
    commands = {
        "--help": ["--help"],
        "first annotation": ["annotate", "--text", "От нурофена тошнило"],
        "index again": ["index", table, "--into", index],
        "search": ["search", index, "головная боль"],
        "signals": ["signals", index],
        "report, HTML": ["report", index, "--output", table.with_name("report.html")],
        "report, workbook": ["report", index, "--output", table.with_name("report.xlsx")],
    }
    for name, arguments in commands.items():
        print(f"{name:28}{statistics.median(command(*arguments) for _ in range(7)):8.2f} s")


if __name__ == "__main__":
    reviews = rudrec(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        workbook = save_table(Path(folder, "reviews.xlsx"), [(review.id, review.text) for review in reviews])
        interfaces(workbook)
        compare(workbook, [review.text for review in reviews])
