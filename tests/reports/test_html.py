import shutil

import pytest

import medsem
from medsem.reports import html
from tests.helpers import save_corpus, save_csv


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("install Chromium to test the report in a browser")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    page, troubles = browser.new_page(), []
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or troubles.append(request.url))

    def go(path):
        page.goto(path.as_uri())
        return page

    yield go
    page.close()
    assert troubles == []


CLICK_EVERY_COUNT = """async () => {
    const dialog = document.querySelector("dialog"), results = [];
    for (const button of document.querySelectorAll("button[data-show]")) {
        button.click();
        while (!dialog.open) await new Promise((resolve) => setTimeout(resolve));
        while (!document.getElementById("further").hidden) document.getElementById("further").click();
        const count = (selector) => dialog.querySelectorAll(selector).length;
        results.push([button.dataset.show, Number(button.textContent), count("li"), count("li:has(mark.evidence)")]);
        dialog.close();
    }
    return results;
}"""


@pytest.mark.parametrize("is_compressed", [False, True])
def test_every_count_opens_that_many_quotations(demo, visit, tmp_path, monkeypatch, is_compressed):
    if is_compressed:
        monkeypatch.setattr(html, "_PLAIN_CHARACTERS", 0)
    awkward = [
        ("Нурофен", "От аспирина появилась сыпь. Нурофен подошёл."),
        ("", "От этих таблеток появилась сыпь."),
        ("", "От нурофена появилась сыпь, а парацетамол пью без проблем."),
    ]
    index = shutil.copy(demo.index, tmp_path)
    medsem.index(save_csv(tmp_path / "a.csv", awkward, ("drug", "text")), into=index)
    results = visit(medsem.report(index, tmp_path / "a.html")).evaluate(CLICK_EVERY_COUNT)
    assert {show for show, *_ in results} >= {"all", "no drug", "any reaction", "drug", "topic", "a", "b", "c", "d"}
    for show, count, listed, highlighted in results:
        assert listed == count
        assert highlighted == (count if show in ("any reaction", "topic", "a", "c") else 0)


def test_long_tables_open_in_full(demo, visit):
    page = visit(demo.html)
    page.click("#signals .more")
    assert page.locator("#signals tbody tr:visible").count() == len(medsem.signals(demo.index))


def test_the_highlight_is_exact_after_emoji(awkward_index, visit, tmp_path):
    page = visit(medsem.report(awkward_index, tmp_path / "a.html"))
    page.locator("#reactions tr", has_text="nausea").locator("button").click()
    assert page.inner_text("dialog mark.evidence") == "тошнота"


def test_users_text_stays_text(awkward_index, visit, tmp_path):
    page = visit(medsem.report(awkward_index, tmp_path / "a.html", title="<i>Title</i>"))
    page.click("[data-show=all]")
    assert '</script><img src=x onerror="document.title=1">' in page.inner_text("dialog[open]")
    assert page.inner_text("h1") == "<i>Title</i>"
    assert page.locator("img, td > b").count() == 0


def test_other_columns_and_folders_travel_only_on_request(awkward_index, visit, tmp_path):
    page = medsem.report(awkward_index, tmp_path / "a.html").read_text("utf-8")
    assert "Иванова" not in page
    assert awkward_index.parent.name not in page
    page = visit(medsem.report(awkward_index, tmp_path / "a.html", include_columns=["пациент"]))
    page.click("[data-show=all]")
    assert "Пациент: Иванова" in page.inner_text("dialog[open]")
    with pytest.raises(medsem.InputError, match='no column "Врач"'):
        medsem.report(awkward_index, tmp_path / "a.html", include_columns=["Врач"])


def test_an_index_with_no_reviews_still_reports_its_rows(visit, tmp_path):
    medsem.index(
        save_csv(tmp_path / "a.csv", [(1, "Ich habe danach einen schlimmen Ausschlag auf beiden Armen bekommen")]),
        into=tmp_path / "index",
    )
    page = visit(medsem.report(tmp_path / "index", tmp_path / "a.html"))
    assert "Other language (language not recognised): row 2" in page.inner_text("#rows")
    assert medsem.report(tmp_path / "index", tmp_path / "a.xlsx").exists()


def test_the_view_of_errors_shows_each_kind_and_keeps_text_as_text(visit, tmp_path):
    corpus = save_corpus(
        tmp_path / "a.jsonl",
        "<img src=x> От [нурофена Drugname] [появилась сыпь ADR].",
        "[Вчера ADR] началась тошнота.",
    )
    medsem.reviews.evaluate(corpus, labels=["ADR"], errors=tmp_path / "errors.html")
    page = visit(tmp_path / "errors.html")
    assert sorted(page.locator("td mark.found").all_inner_texts()) == ["сыпь", "тошнота"]
    assert "".join(page.locator("td mark.gold").all_inner_texts()) == "Вчерапоявилась сыпь"
    assert "<img src=x>" in page.inner_text("main")
    assert page.locator("img").count() == 0
