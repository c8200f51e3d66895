"""Scores as tables: in text, and in a notebook."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Protocol

from ..aliases import State
from .calibration_line import Estimate

if TYPE_CHECKING:
    import pandas as pd

ALL_ROWS = "(all)"


class Scored(Protocol):
    @property
    def estimates(self) -> dict[str, Estimate]: ...

    @property
    def counts(self) -> dict[str, int]: ...


def score_columns(whole: Scored, subgroups: Mapping[str, Scored]) -> State:
    """A row for all rows, and one for each subgroup."""
    parts = [whole, *subgroups.values()]
    rows = [each.counts | {name: x.value for name, x in each.estimates.items()} for each in parts]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {"subgroup": [ALL_ROWS, *subgroups], **columns} if subgroups else columns


def score_frame(whole: Scored, subgroups: Mapping[str, Scored]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(score_columns(whole, subgroups))


def subgroup_rows(subgroups: Mapping[str, Scored], titles: Mapping[str, str]) -> list[list[str]]:
    """A header, and the counts and the scores that `titles` names. The first score has its interval."""
    if not subgroups:
        return []
    lead, *others = titles
    counted = [name.removeprefix("n_").capitalize() for name in next(iter(subgroups.values())).counts]
    rows = [["Subgroup", *counted, titles[lead], "95% interval", *(titles[name] for name in others)]]
    for name, each in subgroups.items():
        estimates = each.estimates
        counts = [f"{count:,}" for count in each.counts.values()]
        scores = [figure(estimates[other].value) for other in others]
        rows.append([name, *counts, figure(estimates[lead].value), interval(estimates[lead]), *scores])
    return rows


def figure(value: float) -> str:
    if math.isnan(value):
        return "-"
    if value and abs(value) < 0.001:
        return f"{value:.2g}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3f}"


def interval(estimate: Estimate) -> str:
    return "" if math.isnan(estimate.lower) else f"{figure(estimate.lower)} to {figure(estimate.upper)}"


def text_table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(["", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows
    ]


def html_table(caption: str, rows: Sequence[Sequence[str]], is_prose: bool = False) -> str:
    """The first row is the header. Every text is escaped."""

    def line(tag: str, cells: Iterable[str]) -> str:
        sides = ["left", *["left" if is_prose else "right"] * len(rows[0])]
        marked = (
            f'<{tag} style="text-align: {side}; padding: 0.2em 0.6em">{escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=False)
        )
        return f"<tr>{''.join(marked)}</tr>"

    if not rows:
        return ""
    title = f"<p>{'<br>'.join(map(escape, caption.splitlines()))}</p>" if caption else ""
    body = "".join(line("td", row) for row in rows[1:])
    # These classes keep a notebook from reading dollar signs as formulas.
    table = f"<table><thead>{line('th', rows[0])}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{title}{table}</div>'


def scores_in_html(
    caption: str, scores: Scored, titles: Mapping[str, str], subgroups: Sequence[Sequence[str]]
) -> str:
    rows = [[titles[name], figure(each.value), interval(each)] for name, each in scores.estimates.items()]
    return html_table(caption, [["Score", "Value", "95% interval"], *rows]) + html_table("", subgroups)
