"""Tables, as numbers, arrays and pictures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from . import _game
from ._errors import InputError, LimitError
from ._results import integer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[np.int64]
else:
    # Importing NumPy would slow the start of the command.
    Array = Any


class Table:
    """The positions with heaps up to a size, from `Game.table`. Each method does its own work.

    A notebook shows its picture.
    """

    names: list[str]
    """What expressions call the heaps."""

    def __init__(self, game: _game.Game, keywords: dict[str, Any]) -> None:
        self._game = game
        self._keywords = keywords
        self.names = game._native.heap_names(keywords)

    def count(self) -> int:
        """The number of lost positions."""
        return integer(self._game._native.total(None, self._with(grundy=False)))

    def sum(self, expression: str) -> int:
        """The sum of an expression over the lost positions."""
        if not isinstance(expression, str):
            raise TypeError('the expression must be a text, such as "a + b"')
        return integer(self._game._native.total(expression, self._with(grundy=False)))

    def lost(self) -> Array:
        """The lost positions, one a row, in lexicographic order.

        Under `heaps any` each multiset comes once, ascending, unless the table is `ordered`.
        """
        return self._game._native.lost(self._with(grundy=False))

    def grundy(self) -> Array:
        """The Grundy values, or the misère values, indexed by the heaps in any order.

        It has -1 where the heaps are no position, or are not in the table.
        """
        return self._game._native.grundy(self._with(grundy=True))

    def picture(self, format: Literal["png", "svg"] = "png") -> bytes:
        """A picture of the lost positions, or of the values if the table has `grundy=True`."""
        return self._game._native.picture(format, self._keywords)

    def _with(self, **keywords: object) -> dict[str, Any]:
        return {**self._keywords, **keywords}

    def _repr_png_(self) -> bytes | None:
        try:
            return self.picture()
        except (InputError, LimitError):
            # A notebook then shows the text, and `picture()` still says why.
            return None

    def __repr__(self) -> str:
        keywords = self._keywords.items()
        given = (f"{name}={value!r}" for name, value in keywords if value or name == "max")
        return f"{self._game!r}.table({', '.join(given)})"
