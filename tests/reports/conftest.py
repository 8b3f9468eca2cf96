import pytest

import medsem
from tests.helpers import save_csv

HOSTILE = '</script><img src=x onerror="document.title=1"> <r>'


@pytest.fixture(scope="package")
def awkward_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    rows = [
        ("007", "Нурофен", "🤢🤢 Сильная тошнота", "Иванова"),
        ("=1+1", "=cmd(хренофен)", f"=HYPERLINK(1) {HOSTILE} После таблетки появилась сыпь", "Петров"),
        ("<r>&</r>", "<b>хренофен</b>", "http://example.org Очень хорошо помогает, всем советую", "Сидоров"),
    ]
    medsem.index(save_csv(folder / "a.csv", rows, ("id", "drug", "text", "Пациент")), into=folder / "index")
    return folder / "index"
