import json
import os
import subprocess
import sys

import pytest

from tests.helpers import run, save_csv

COMMANDS = [
    "demo",
    "annotate",
    "index",
    "search",
    "signals",
    "report",
    *(f"reviews {name}" for name in ("train", "evaluate", "stats", "convert")),
]


def objects(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def modules_after(code, folder):
    script = f"import sys, medsem, medsem.cli.main\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True, cwd=folder).split())


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    assert f"Example: medsem {command}" in run(*command.split(), "--help").stdout


def test_starting_loads_nothing_heavy(tmp_path):
    assert modules_after("", tmp_path).isdisjoint({"numpy", "onnxruntime", "pymorphy3", "jinja2", "sqlite3"})


def test_the_main_job_needs_neither_pytorch_nor_the_network(tmp_path):
    no_sockets = "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))"
    loaded = modules_after(f"{no_sockets}\nmedsem.demo()", tmp_path)
    assert "onnxruntime" in loaded
    assert loaded.isdisjoint({"torch", "transformers", "huggingface_hub"})


def test_the_main_job_as_json(tmp_path):
    source = save_csv(
        tmp_path / "a.csv", [("007", "От нурофена тошнило\u2028"), ("8", "Арбидол помог")], ("k", "мнение")
    )
    index, columns = tmp_path / "index", ("--id-column", "k", "--text-column", "мнение")
    assert [line["id"] for line in objects(run("annotate", source, *columns, "--json"))] == ["007", "8"]
    [account] = objects(run("index", source, "--into", index, *columns, "--json"))
    assert (account["read"], account["indexed"]) == (2, 2)
    assert [line["id"] for line in objects(run("search", index, "нурофен", "--json"))] == ["007"]
    [signal] = objects(run("signals", index, "--json"))
    assert [signal[key] for key in ("drug", "reaction", "a", "b", "c", "d")] == ["ibuprofen", "nausea", 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("annotate", "Give either a file or --text"),
        ("annotate nothing.xlsx", "no such file"),
        ("annotate --text Сыпь --model nothing", "is not a model"),
        ("search nothing.medsem сыпь", "no such index"),
        ("signals .", "cannot be used"),
        ("report nothing.medsem --output a.pdf", ".html or an .xlsx"),
        ("reviews evaluate nothing.jsonl", "no such file"),
        ("reviews evaluate nothing.jsonl --errors a.pdf", "ends in .html"),
        ("reviews stats .", "holds no texts"),
        ("reviews convert nothing.jsonl --output a.conll", ".jsonl or as a brat folder"),
        ("reviews train nothing.jsonl --output model --method c", "Give a (BiLSTM) or b"),
    ],
)
def test_mendable_input_exits_with_2_and_no_traceback(tmp_path, command, message):
    result = run(*command.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_reviews_markup_and_escape_codes_do_not_act_on_the_terminal(tmp_path):
    source = save_csv(tmp_path / "a.csv", [("[red]\x1b[2J", "Тошнило [/bold] \x1b[31m весь день")])
    run("index", source, "--into", tmp_path / "index")
    for result in (run("search", tmp_path / "index", "тошнит"), run("annotate", source)):
        assert "[red]" in result.stdout
        assert "\x1b" not in result.stdout


def test_output_is_utf8_whatever_the_locale(demo):
    result = run("search", demo.index, "изжога", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "изжога" in result.stdout
