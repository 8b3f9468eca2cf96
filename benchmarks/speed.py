"""Reviews a second on one core: medsem's whole pipeline beside two peers that only tag. Also start-up and interfaces.

    python -m benchmarks.speed DATA

Run it on a quiet machine. It needs the train and benchmarks extras, and downloads XLM-R base.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks.data import rudrec, save_table

# XLM-R takes too long on all 500. It gets every tenth review, and speeds are compared by characters.
XLMR_EVERY = 10
ROUNDS = 3


def medsem_pipeline(model: str, table: Path, _: list[str]) -> Callable[[], object]:
    import medsem

    # An unknown name and a free wording make it load all that it loads on demand.
    list(medsem.annotate(text="От препарата Хренофлоксин появилось странное жжение где-то внутри", model=model))
    return lambda: sum(len(one.to_json()) for one in medsem.annotate(table, model=model, workers=1))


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


def passes(system: Callable[..., Callable[[], object]], table: Path, texts: list[str], count: int) -> list[float]:
    """Characters a second in each pass."""
    from threadpoolctl import threadpool_limits

    work = system(table, texts)
    with threadpool_limits(1):
        return [sum(map(len, texts)) / seconds(work) for _ in range(count)]


def compare(table: Path, texts: list[str]) -> None:
    """Each system starts in a new process, so that in its first pass medsem has met none of the words."""
    systems = {
        "medsem default": (partial(medsem_pipeline, "default"), table, texts, 2),
        "medsem fast": (partial(medsem_pipeline, "fast"), table, texts, 2),
        "slovnet's NER": (slovnet_ner, table, texts, 2),
        "XLM-R base": (xlmr_base, table, texts[::XLMR_EVERY], 1),
    }
    rounds = defaultdict(list)
    for name, arguments in [*systems.items()] * ROUNDS:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rounds[name].append(pool.submit(passes, *arguments).result())
    average = statistics.mean(map(len, texts))
    rates = {
        name: [statistics.median(own) / average for own in zip(*runs, strict=True)] for name, runs in rounds.items()
    }
    for name, own in rates.items():
        ratios = ", ".join(f"{own[0] / rates[peer][0]:.2f}x {peer}" for peer in list(systems)[2:])
        print(f"{name:16}{own[0]:7.1f} reviews/s ({ratios}); last pass {own[-1]:.1f}")


def interfaces(table: Path) -> None:
    index = table.with_name("index")
    print(f"{'index, all cores':28}{command('index', table, '--into', index):8.2f} s")
    commands = {
        "--help": ["--help"],
        "first annotation": ["annotate", "--text", "От нурофена тошнило"],
        "first annotation, fast": ["annotate", "--model", "fast", "--text", "От нурофена тошнило"],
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
