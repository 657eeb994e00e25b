"""Figures and their targets, as Markdown."""
from dataclasses import dataclass


def figure(value: float) -> str:
    """Three digits, which is more than a second run would repeat."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def seconds(value: float) -> str:
    return f"{figure(value)} s"


def megabytes(count: float) -> str:
    return f"{figure(count / 1e6)} MB"


def times(ratio: float) -> str:
    return f"{figure(ratio)} ×"


@dataclass(frozen=True)
class Target:
    text: str
    met: bool

    def __str__(self) -> str:
        return self.text if self.met else f"{self.text}: **MISSED**"


def at_least(bound: float, ratio: float) -> Target:
    return Target(f"at least {times(bound)}", ratio >= bound)


def at_most(bound: float, ratio: float) -> Target:
    return Target(f"at most {times(bound)}", ratio <= bound)


class Table:
    def __init__(self, *heads: str) -> None:
        self.heads = heads
        self.rows: list[tuple[str | Target, ...]] = []

    def add(self, *cells: str | Target) -> None:
        """The cells that are left out at the end stay empty."""
        self.rows.append(cells + ("",) * (len(self.heads) - len(cells)))

    def met(self) -> bool:
        return all(cell.met for row in self.rows for cell in row if isinstance(cell, Target))

    def markdown(self) -> str:
        head, *rows = ("|" + "".join(f" {cell} |" if cell else " |" for cell in row)
                       for row in [self.heads, *self.rows])
        return "\n".join([head, "|" + "---|" * len(self.heads), *rows, ""])
