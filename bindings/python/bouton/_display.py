"""Results in a notebook, and progress. Every text that comes from a result is escaped here."""

import base64
import decimal
import itertools
import sys
from collections.abc import Iterable
from html import escape
from typing import Any

Json = dict[str, Any]

_SPANS = {
    "plain": "{}",
    "strong": "<strong>{}</strong>",
    # Both colours can be read on a light and on a dark theme.
    "good": '<strong style="color:#1a8a3c">{}</strong>',
    "bad": '<strong style="color:#d9412f">{}</strong>',
    "code": "<code>{}</code>",
    "formula": "<strong><code>{}</code></strong>",
}
_LINES = {
    "paragraph": "<p>{}</p>",
    "data": "<p>{}</p>",
    "item": "<li>{}</li>",
    "preformatted": "<pre>{}</pre>",
    "help": "<p><strong>Help:</strong> {}</p>",
}
_MARKED = ' style="background:#f5c54255;font-weight:bold"'
# A larger heap is shown only as a number.
_MAX_STONES = 30
# Wider than any line of progress, so that it covers the one before.
_PROGRESS_WIDTH = 60


def block(html: str) -> str:
    """Keeps a notebook from reading `$` in a user's text as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def lines(lines: list[Json]) -> str:
    html = ""
    for role, group in itertools.groupby(lines, lambda line: line["role"]):
        inner = "".join(_LINES[role].format(_spans(line["spans"])) for line in group)
        html += f"<ul>{inner}</ul>" if role == "item" else inner
    return html


def _spans(spans: list[Json]) -> str:
    return "".join(_SPANS[span["style"]].format(escape(span["text"])) for span in spans)


def explanation(parts: list[Json]) -> str:
    show = {"text": _paragraph, "mirror": _mirror, "binary": _binary}
    return "".join(show[part["kind"]](part) for part in parts)


def _paragraph(part: Json) -> str:
    return f"<p>{escape(part['text'])}</p>"


def _row(label: str, cells: Iterable[object], marked: int | None = None) -> str:
    html = "".join(
        f"<td{_MARKED if index == marked else ''}>{escape(str(cell))}</td>"
        for index, cell in enumerate(cells)
    )
    return f"<tr><th>{escape(label)}</th>{html}</tr>"


def _mirror(mirror: Json) -> str:
    rows = ""
    for index, label in enumerate(["real game", "shadow"]):
        after = ["→", *mirror["after"][index]] if mirror["after"] else []
        rows += _row(label, [*mirror["before"][index], *after])
    return f"<table>{rows}</table>"


def beside(sides: list[Json]) -> str:
    """A column for each position, with its heaps one under another."""

    def row(cells: Iterable[str], tag: str = "td") -> str:
        html = "".join(f'<{tag} style="text-align:left">{escape(it)}</{tag}>' for it in cells)
        return f"<tr>{html}</tr>"

    columns = ([_heap(side, index) for index in range(len(side["heaps"]))] for side in sides)
    rows = [row((side["game"] for side in sides), "th")]
    rows += map(row, itertools.zip_longest(*columns, fillvalue=""))
    return f"<table>{''.join(rows)}{row(side['verdict'] for side in sides)}</table>"


def _heap(side: Json, index: int) -> str:
    """Its size and its stones. Those that the winning move takes are hollow."""
    size, after = side["heaps"][index], side["next"]
    left = after[index] if after and len(after) == len(side["heaps"]) else size
    stones = "●" * min(left, size) + "○" * (size - left) if size <= _MAX_STONES else ""
    # `str` refuses a number of many digits.
    sizes = " → ".join(str(decimal.Decimal(it)) for it in dict.fromkeys([size, left]))
    return f"{sizes} {stones}".strip()


def _binary(table: Json) -> str:
    cut = ["…"] if table["cutLeft"] else []
    marked = None if table["deciding"] is None else 1 + len(cut) + table["deciding"]
    places = (2**power if power < 10 else f"2^{power}" for power in table["powers"])
    rows = _row("", ["", *cut, *places])
    for row in [*table["rows"], table["total"]]:
        note = "← the move" if row["moved"] else ""
        rows += _row(row["label"], [row["number"], *cut, *map(int, row["digits"]), note], marked)
    return f"<table>{rows}</table>"


def image(svg: str, description: str) -> str:
    """As an image of its own, so that its styles stay inside it."""
    data = base64.b64encode(svg.encode()).decode()
    source = f"data:image/svg+xml;base64,{data}"
    return f'<img src="{source}" alt="{escape(description)}" style="max-width:100%">'


def show_progress(text: str) -> None:
    """Rewrites one line of standard error, in a terminal or a notebook. No text clears it."""
    if sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules):
        print(f"\r{text:{_PROGRESS_WIDTH}}", end="" if text else "\r", file=sys.stderr, flush=True)
