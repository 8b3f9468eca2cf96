"""The manual's examples, run beside the demo's files."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.helpers import run

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(name, kind):
    return "".join(re.findall(rf"```{kind}\n(.*?)```", PAGES[name].read_text("utf-8"), re.DOTALL))


@pytest.fixture
def beside_demo(demo, tmp_path, monkeypatch):
    shutil.copytree(demo.index.parent, tmp_path / "medsem-demo")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_demo")
@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "console")])
def test_commands_print_what_the_page_shows(name):
    for example in re.split(r"^\$ medsem ", blocks(name, "console"), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        command, _, saved = command.partition(" > ")
        result = run(*shlex.split(command))
        if saved:
            Path(saved).write_text(result.stdout, "utf-8")
        pattern = ".*".join(map(re.escape, "".join(shown.split()).split("...")))
        assert result.returncode == 0, result.stderr
        assert re.fullmatch(pattern, "" if saved else "".join(result.stdout.split())), result.stdout


@pytest.mark.usefixtures("beside_demo")
@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "pycon")])
def test_python_examples(name):
    examples = doctest.DocTestParser().get_doctest(blocks(name, "pycon"), {}, name, name, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files(name):
    links = re.findall(r"\]\(([^)#:]+)[)#]", PAGES[name].read_text("utf-8"))
    assert [link for link in links if not (PAGES[name].parent / link).exists()] == []
