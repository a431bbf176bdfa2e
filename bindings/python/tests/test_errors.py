"""Bad input, limits and Ctrl-C."""

import io
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import bouton

NIM: Any = bouton.Game("nim")
ENDLESS: list[Callable[[], object]] = [
    lambda: bouton.Game("officers", work="unlimited").solve([10**8]),
    lambda: bouton.Game("nim2", work="unlimited").table(heaps=4, max=4095).count(),
    lambda: bouton.Game("officers", work="unlimited").discover(heaps=1, max=10**8),
    lambda: bouton.Game("subtract:1,2", work="unlimited").table(heaps=400, max=10**20000).count(),
]


def test_bad_rules_show_the_marked_line() -> None:
    with pytest.raises(ValueError, match="write `==`") as caught:
        bouton.Game.from_rules("heaps any\nmove any x: x' = 0")
    assert isinstance(caught.value, bouton.InputError)
    assert (caught.value.line, caught.value.column) == (2, 16)
    assert "2 | move any x: x' = 0\n  |                ^" in str(caught.value)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: bouton.Game("nmi"), "no game"),
        (lambda: bouton.Game("missing.game"), "cannot read missing.game"),
        (lambda: NIM.solve([]), "at least one heap"),
        (lambda: NIM.solve([1, -2]), "negative"),
        (lambda: NIM.solve([1], set={"k": 1}), "no param"),
        (lambda: NIM.solve([1], set={"k": 10**50}), "out of range"),
        (lambda: NIM.solve([1], memory="much"), "memory=much"),
        (lambda: NIM.solve([1], digits="roman"), "digits=roman"),
        (lambda: NIM.table(max=3), "`heaps=3`"),
        (lambda: NIM.table(heaps="two", max=3), "heaps: "),
        (lambda: NIM.table(heaps=2, max=3).picture("gif"), '"png" or "svg"'),
        (lambda: bouton.Game(NIM.rules), "from_rules"),
        (lambda: bouton.Game("moore").prove("True", for_="k", set={"k": 3}), "drop it"),
        (lambda: NIM.prove("a == z", heaps=2), "`z`"),
    ],
)
def test_bad_input_names_its_cause(ask: Callable[[], object], message: str) -> None:
    with pytest.raises(bouton.InputError, match=message):
        ask()


@pytest.mark.parametrize(
    "ask",
    [
        lambda: NIM.solve([1.0]),
        lambda: NIM.solve("3 5"),
        lambda: NIM.solve(b"3 5"),
        lambda: NIM.solve({0: 5, 1: 5}),
        lambda: NIM.moves({3, 5}),
        lambda: NIM.solve_many({(1, 2): 3}),
        lambda: NIM.solve([1], token={"special": {1, 0}}),
        lambda: NIM.solve([1], mizere=None),
        lambda: NIM.table(heaps=2, max=3).sum(None),
        lambda: bool(NIM.solve([1, 1])),
        lambda: NIM.solve([1], mizere=True),
        lambda: NIM.solve([1], misere="no"),
        lambda: NIM.moves([1], moves=1),
        lambda: NIM.prove("a == b", heaps=2, max=3),
        lambda: NIM.table(heaps=2, max=1e3),
        lambda: NIM.from_rules(NIM.rules, heaps=2),
    ],
)
def test_nothing_is_guessed_or_ignored(ask: Callable[[], object]) -> None:
    with pytest.raises(TypeError):
        ask()


def test_a_labelled_row_is_read_by_the_names_of_the_heaps() -> None:
    class Row(list[int]):
        def keys(self) -> list[str]:
            return ["b", "a"]

        def __getitem__(self, label: Any) -> Any:
            return super().__getitem__(self.keys().index(label))

    moves = "\nmove any x: x' < x"
    assert bouton.Game.from_rules("heaps a, b" + moves).solve(Row([2, 0])).heaps == [0, 2]
    assert bouton.Game.from_rules("heaps p, q" + moves).solve(Row([2, 0])).heaps == [2, 0]


def test_numpy_truth_values_are_options() -> None:
    misere: Any = bouton.Game("nim", misere=True)
    outcomes = [misere.solve([1, 1], misere=it).outcome for it in (np.False_, False, np.True_)]
    assert outcomes == ["loss", "loss", "win"]
    assert NIM.table(heaps=3, max=1, ordered=np.True_).count() == 4


def test_later_changes_to_an_option_do_not_reach_the_game() -> None:
    uses = [1, 0]
    game = bouton.Game("nim2", token={"special": uses})
    assert game.solve([3, 3], token={"special": uses}).outcome == "win"
    uses.reverse()
    assert game.solve([3, 3], token={"special": uses}).outcome == "loss"
    assert pickle.loads(pickle.dumps(game)).solve([3, 3]).outcome == "win"


def test_a_limit_is_no_value_error_and_the_game_goes_on() -> None:
    game = bouton.Game("officers", work=1e6)
    with pytest.raises(bouton.LimitError, match="`work=") as caught:
        game.solve([10**6])
    assert not isinstance(caught.value, ValueError)
    assert game.solve([10]).grundy == 3


def test_text_with_two_readings_is_refused_with_a_replacement() -> None:
    with pytest.raises(bouton.InputError, match=r"10\*\*9") as caught:
        NIM.prove("a == b", heaps=2, given="a <= 10^9")
    error = caught.value
    assert (error.column, error.length, error.replacement) == (6, 4, "xor(10, 9)")
    with pytest.raises(bouton.InputError, match="rounded down"):
        NIM.table(heaps=2, max=5).sum("a / 2")
    with pytest.raises(bouton.InputError, match="never applies") as caught:
        bouton.Game.from_rules("heaps any\nmove any x: x - x in {1, 3}")
    assert (caught.value.line, caught.value.replacement) == (2, "False")


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_long_work(work: Callable[[], object]) -> None:
    # The timer runs only if the work has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        work()


def test_long_work_shows_progress_on_a_terminal(monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal(io.StringIO):
        def isatty(self) -> bool:
            return True

        def flush(self) -> None:
            if self.getvalue().count("\r") == 1:
                raise TimeoutError

    terminal, start = Terminal(), time.monotonic()
    monkeypatch.setattr(sys, "stderr", terminal)
    with pytest.raises(TimeoutError):
        ENDLESS[0]()
    assert time.monotonic() - start >= 1
    _, shown, cleared, _ = terminal.getvalue().split("\r")
    assert (shown.split(":")[0], cleared.strip()) == ("Grundy values", "")


def test_advice_names_keywords_and_no_flag() -> None:
    nim = bouton.Game("nim")
    with pytest.raises(bouton.InputError, match="`heaps=3`") as caught:
        nim.prove("a == b")
    assert "--heaps" not in str(caught.value)
    assert "cut off at 1:" in str(nim.solve([1, 1, 1], moves=1))
