"""Trains a tiny encoder from scratch on invented texts, through the public interface."""

import json
import random
import shutil
from dataclasses import replace

import pytest

import medsem
from medsem.formats.corpora import write_corpus
from medsem.formats.labelled import labelled_text
from medsem.models.folder import open_model
from medsem.reviews.settings import TrainingSettings
from medsem.reviews.training.data import with_adr_options
from recipes.model_labels import model_written
from tests.helpers import marked, run, save_csv

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
training = pytest.importorskip("medsem.learning.training")

PLACES = ["шее", "спине", "руке", "ноге", "плече"]
DRUGS = ["нурофен", "арбидол", "кагоцел", "глицин"]
FILLERS = ["сегодня", "вчера", "утром", "вечером", "потом", "снова"]


def overlapping(chance):
    """Two reactions share "боль в", and a Note covers them both."""
    one, other = chance.sample(PLACES, 2)
    before = " ".join(chance.choices(FILLERS, k=chance.randint(1, 7))) + " "
    text, start = f"{before}боль в {one} и {other} {chance.choice(FILLERS)}", len(before)
    last = start + len(f"боль в {one} и ")
    mentions = [
        {"label": "ADR", "spans": [[start, last - 3]]},
        {"label": "ADR", "spans": [[start, start + 6], [last, last + len(other)]]},
        {"label": "Note", "spans": [[start, last + len(other)]]},
    ]
    return {"text": text, "mentions": mentions}


def flat(chance):
    before = [*chance.choices(FILLERS, k=chance.randint(1, 7)), "пила"]
    return {"tokens": [*before, chance.choice(DRUGS)], "ner_tags": ["O"] * len(before) + ["B-Drugname"]}


def save(path, items):
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return path


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("training"), random.Random(0)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "боль", "в", "и", "пила", *PLACES, *DRUGS, *FILLERS]
    tokenizer = transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)}, do_lower_case=False)
    tokenizer.save_pretrained(folder / "encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder / "encoder")
    dev = [overlapping(chance) for _ in range(3)]
    save(folder / "dev.jsonl", dev)
    save(folder / "pains.jsonl", [overlapping(chance) for _ in range(300)] + dev)
    save(folder / "drugs.jsonl", [flat(chance) for _ in range(200)])
    save(folder / "drugs-test.jsonl", [flat(chance) for _ in range(20)])
    return folder


def train(work, name, **options):
    corpora = work / "pains.jsonl", work / "drugs.jsonl"
    options = {"encoder": str(work / "encoder"), "epochs": 6, "dev": work / "dev.jsonl", **options}
    return medsem.reviews.train(*corpora, output=work / name, checkpoints=work / f"{name}-checkpoints", **options)


@pytest.fixture(scope="module")
def model(work):
    return train(work, "model", terms="Invented for this test.")


def test_the_exported_model_gives_overlapping_and_multi_range_mentions(model):
    result = run("annotate", "--json", "--model", model, "--text", "вчера боль в шее и спине снова")
    mentions = json.loads(result.stdout)["mentions"]
    assert sorted((mention["label"], mention["spans"]) for mention in mentions) == [
        ("ADR", [[6, 12], [19, 24]]),
        ("ADR", [[6, 16]]),
        ("Note", [[6, 24]]),
    ]


def test_a_corpus_is_scored_with_the_head_of_its_own_scheme(work, model):
    pains, drugs = (medsem.reviews.evaluate(work / name, model=model) for name in ("dev.jsonl", "drugs-test.jsonl"))
    assert (pains["scheme"], pains["f1"], drugs["scheme"], drugs["f1"]) == ("medsem", 100, "rudrec", 100)


def test_the_card_states_data_terms_and_scores_and_no_file_tells_of_this_machine(work, model):
    card = (model / "README.md").read_text("utf-8")
    _, _, _, kept, left_out, *_ = next(line for line in card.splitlines() if "pains.jsonl" in line).split("|")
    assert int(left_out) >= 3
    assert int(kept) + int(left_out) == 303
    assert "Invented for this test." in card
    assert "| dev: dev.jsonl | 3 | 9 | 100.0" in card
    for file in model.iterdir():
        assert str(work).encode() not in file.read_bytes()
        assert b"site-packages" not in file.read_bytes()


def test_a_stopped_run_resumes_to_the_same_weights(work, model, monkeypatch, caplog):
    def stop_after_second_epoch(message, *arguments):
        if message.startswith("Epoch") and arguments[0] == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(training.log, "info", stop_after_second_epoch)
        with pytest.raises(KeyboardInterrupt):
            train(work, "resumed")
    with caplog.at_level("INFO", "medsem"):
        resumed = train(work, "resumed")
    assert "Resuming after epoch 2" in caplog.text
    assert (resumed / "transitions.npy").read_bytes() == (model / "transitions.npy").read_bytes()


def test_a_teacher_labels_new_texts_for_the_student(work, model):
    raw = save(work / "raw.jsonl", [{"text": f"{word} боль в руке и шее очень долго {word} же"} for word in FILLERS])
    card = (train(work, "student", teacher=model, unlabelled=[raw], epochs=1) / "README.md").read_text("utf-8")
    assert "| raw.jsonl, labelled by a teacher model (encoder) | medsem | 6 |" in card


def test_a_folder_of_other_things_is_not_overwritten(work):
    shutil.copytree(work / "encoder", work / "papers")
    with pytest.raises(medsem.InputError, match="holds something other than a model"):
        train(work, "papers")


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "a", "vectors": "vectors.txt", "features": "shape,pos"},
        {"method": "a", "contextual": True},
        {"recurrent": True, "output_per_label": True, "feed_forward": 16, "features": ""},
        {"ensemble": 4},
    ],
    ids=["static", "contextual", "recurrent", "ensemble"],
)
def test_each_design_learns_and_ignores_its_batch(work, tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    lines = (f"{word} {number % 3} {number % 5} {number / 7}\n" for number, word in enumerate(PLACES + FILLERS))
    (tmp_path / "vectors.txt").write_text("11 3\n" + "".join(lines), "utf-8")
    model = train(work, tmp_path.name, **settings)
    assert medsem.reviews.evaluate(work / "dev.jsonl", model=model)["f1"] == 100
    texts = ["боль в шее и ноге " + "потом снова " * count for count in range(0, 40, 3)]
    together = medsem.annotate(save_csv(tmp_path / "a.csv", enumerate(texts)), model=model)
    alone = (one for text in texts for one in medsem.annotate(text=text, model=model))
    assert [one.mentions for one in together] == [one.mentions for one in alone]


def test_attributes_are_learnt_from_brat(work, tmp_path):
    chance = random.Random(0)
    for number in range(200):
        before, drug = " ".join([*chance.choices(FILLERS, k=4), "пила "]), chance.choice(DRUGS)
        lines = f"T1\tDrugname {len(before)} {len(before + drug)}\t{drug}\n"
        (tmp_path / f"{number}.txt").write_text(before + drug, "utf-8")
        (tmp_path / f"{number}.ann").write_text(lines + "A1\tMedFrom T1 Foreign\n" * (drug == "нурофен"), "utf-8")
    options = {"method": "a", "encoder": str(work / "encoder"), "epochs": 20, "checkpoints": work / "brat-checkpoints"}
    model = medsem.reviews.train(tmp_path, output=work / "brat", swap_names=0, **options)
    found = [next(medsem.annotate(text=f"вчера пила {drug}", model=model)).mentions[0] for drug in DRUGS[:2]]
    assert [mention.attributes for mention in found] == [{"MedFrom": "Foreign"}, {}]


def test_folds_score_each_review_once_and_the_curve_grows(work, model):
    scores = medsem.reviews.evaluate(
        work / "drugs.jsonl",
        model=model,
        folds=2,
        curve=True,
        method="a",
        epochs=1,
        encoder=str(work / "encoder"),
        checkpoints=work / "fold-checkpoints",
    )
    assert (scores["reviews"], scores["mentions"], len(scores["folds"]["f1"])) == (200, 200, 2)
    sizes = [point["texts"] for point in scores["curve"]]
    assert sizes == pytest.approx([share * sizes[-1] for share in (0.25, 0.5, 0.75, 1)], abs=1)
    assert 0 < sizes[-1] <= 100
    assert scores["curve"][-1]["f1"] == scores["f1"]


def test_balancing_keeps_every_review_with_an_adr_and_as_many_without():
    corpus = [labelled_text("1", *marked(text)) for text in ["[Сыпь ADR]"] * 2 + ["[Нурофен Drugname]"] * 7]
    kept = with_adr_options(corpus, TrainingSettings(balance_adr=True))
    assert [text.text for text in kept] == ["Сыпь", "Сыпь", "Нурофен", "Нурофен"]
    assert with_adr_options(corpus, TrainingSettings()) == corpus


def test_only_adrs_inside_a_note_are_dropped():
    text, (rash, itch) = marked("Бывает [сыпь ADR]. У меня [зуд ADR].")
    review = labelled_text("1", text, [rash, itch, replace(rash, label="Note", spans=((0, 11),))])
    [kept] = with_adr_options([review], TrainingSettings(drop_adr_in_notes=True))
    assert [(mention.label, mention.start) for mention in kept.mentions] == [("Note", 0), ("ADR", itch.start)]


def test_export_keeps_each_languages_f1_within_a_point_and_the_card_has_the_exported_one(work, tmp_path):
    russian, english = model_written("ru"), model_written("en")
    corpus, *dev = (tmp_path / f"{name}.jsonl" for name in ("train", "ru", "en"))
    for texts, path in zip(
        (russian[100:400] + english[100:400], russian[:100], english[:100]), (corpus, *dev), strict=True
    ):
        write_corpus(texts, path)
    options = {"encoder": str(work / "encoder"), "epochs": 4, "checkpoints": tmp_path}
    model = medsem.reviews.train(corpus, dev=dev, output=tmp_path / "model", **options)
    exported = [medsem.reviews.evaluate(path, model=model)["f1"] for path in dev]
    assert min(exported) > 30
    assert exported == pytest.approx(open_model(model, "reviews").settings["dev_f1_before_export"], abs=1)
    assert all(f" | {f1:.1f} (" in (model / "README.md").read_text("utf-8") for f1 in exported)
