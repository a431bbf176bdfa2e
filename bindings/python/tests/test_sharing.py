"""Pickles, threads, notebooks and the command."""

import base64
import doctest
import importlib.metadata
import inspect
import json
import pickle
import re
import signal
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar, get_type_hints

import nbclient
import nbformat
import pytest

import bouton

ROOT = Path(__file__).parents[3]
COMMAND = Path(sysconfig.get_path("scripts")) / "bouton"
T = TypeVar("T")


def copied(value: T) -> T:
    copy: T = pickle.loads(pickle.dumps(value))
    return copy


def test_a_pickled_game_keeps_its_rules_and_options(tmp_path: Path) -> None:
    path, params = tmp_path / "take.game", {"k": 4}
    path.write_text("param k = 3\nheaps any\nmove any x: 1 <= x - x' <= k")
    game = bouton.Game(path, set=params, misere=True)
    path.unlink()
    params["k"] = 9
    assert copied(game).solve([6]).outcome == "loss"
    assert copied(game.table(heaps=1, max=11)).lost().tolist() == [[1], [6], [11]]


def test_pickled_results_keep_their_fields_words_and_methods() -> None:
    game = bouton.Game("nim3")
    answer, found = game.solve([1, 4, 7], misere=True), game.discover(heaps=2)
    total = bouton.solve_sum([(game, [1, 2]), ("nim", [4])])
    for result in [answer, total, found, game.prove("a == b", heaps=2)]:
        assert (copied(result).to_dict(), str(copied(result))) == (result.to_dict(), str(result))
    assert str(copied(answer).explain()) == str(copied(answer.explain())) == str(answer.explain())
    assert str(copied(total).explain()) == str(total.explain())
    assert copied(found).svg() == found.svg()
    assert copied(bouton.InputError("slip", 2, 3)).column == 3


def test_threads_share_a_game() -> None:
    game = bouton.Game("kayles")
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda heap: game.solve([heap]).grundy, range(200)))
    assert values == game.table(heaps=1, max=199).grundy().tolist()


def test_the_survey_runs_on_several_processes() -> None:
    ran = subprocess.check_output([sys.executable, ROOT / "examples/survey.py", "4"], text=True)
    assert ran.startswith("15 of 15 periods are proved.\nThe longest is 8, from heap 0")


def test_a_users_text_stays_text_in_a_notebook() -> None:
    game = bouton.Game.from_rules("# <script>alert(1)</script>\nheaps a, b\nmove any x: x' < x")
    found = game.discover(given="a<b or a>=b")
    for html in [game.solve([1, 2])._repr_html_(), found._repr_html_()]:
        assert "<script" not in html
        assert "a<b" not in html
        assert "&lt;" in html
    (svg,) = re.findall('base64,([^"]*)', found._repr_html_())
    assert b"&lt;script" in base64.b64decode(svg)
    assert b"&lt;script" in game.table(max=3).picture("svg")


def test_a_period_shows_in_a_notebook() -> None:
    assert "<p>Repeating, from heap 71" in bouton.Game("kayles").discover(heaps=1)._repr_html_()


def test_the_notebook_runs_and_shows_its_results(tmp_path: Path) -> None:
    notebook = nbformat.read(ROOT / "examples/three-games.ipynb", 4)  # type: ignore[no-untyped-call]
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [it.get("data", {}) for cell in notebook.cells for it in cell.get("outputs", [])]
    html = "".join(it.get("text/html", "") for it in shown)
    for part in ["<th>shadow</th>", "<th>xor</th>", "image/svg+xml", ">Proved<", ">Refuted.<"]:
        assert part in html
    assert sum("image/png" in it for it in shown) == 3


def test_a_table_without_a_picture_shows_as_text() -> None:
    table = bouton.Game("officers").table(heaps=1, max=10**6, work=1000)
    with pytest.raises(bouton.LimitError):
        table.picture()
    assert table._repr_png_() is None


@pytest.mark.parametrize("name", bouton.__all__)
def test_tools_find_the_source_and_the_types(name: str) -> None:
    item = getattr(bouton, name)
    assert re.search(f"(class|def) {name}", inspect.getsource(item))
    get_type_hints(item)
    for _, method in inspect.getmembers(item, inspect.isfunction):
        assert get_type_hints(method).keys() == method.__annotations__.keys()


@pytest.mark.parametrize("method", ["lost", "grundy"])
def test_an_array_without_numpy_is_an_import_error(method: str) -> None:
    program = "import sys; sys.modules['numpy'] = None; import bouton; "
    program += f"bouton.Game('wythoff').table(max=3).{method}()"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stderr.splitlines()[-1].startswith("ModuleNotFoundError")


def test_the_wheel_has_the_licences_of_what_it_embeds() -> None:
    notices = importlib.metadata.distribution("bouton").read_text("licenses/LICENSE-THIRD-PARTY")
    assert "pyo3" in (notices or "")


def test_the_examples_in_the_docs_are_true() -> None:
    pages = [ROOT / "docs/python.md", ROOT / "tests/cli/released/0.1.0-python.md"]
    manuals = [page.read_text(encoding="utf-8").replace("```\n", "\n") for page in pages]
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for text in [*manuals, bouton.__doc__ or ""]:
        result = runner.run(doctest.DocTestParser().get_doctest(text, {}, "docs", None, 0))
        assert (result.failed, result.attempted > 0) == (0, True)


def test_the_command_is_installed_and_keeps_its_exit_codes(tmp_path: Path) -> None:
    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True)

    line = json.loads(run("solve", "nim2", "3", "5", "8", "--json").stdout)
    assert {*line, "warnings"} == {*bouton.Game("nim2").solve([3, 5, 8]).to_dict()}
    assert line["next"] == ["3", "5", "7"]
    assert run("prove", "nim", "--heaps", "2", "a < b").returncode == 1
    assert run("solve").returncode == 2
    assert run("--version").stdout == f"bouton {bouton.__version__}\n"


def test_ctrl_c_ends_the_command() -> None:
    arguments = [str(COMMAND), "solve", "nim", "--file", "-"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as command:
        assert command.stdin
        assert command.stdout
        command.stdin.write(b"1 1\n" * 2000)
        command.stdin.flush()
        assert command.stdout.readline() == b"1 1: loss\n"
        command.send_signal(signal.SIGINT)
        assert command.wait(30) == -signal.SIGINT
