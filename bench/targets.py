"""The summary table: each measure beside its peer and its target."""

from collections.abc import Sequence
from dataclasses import dataclass

import harness
from harness import ABSENT, FAILED, WRONG, Ratio, Result


@dataclass(frozen=True)
class Row:
    """`value` is what the target bounds: a ratio, unless `unit` says otherwise."""

    measure: str
    value: Ratio
    figures: tuple[Result, ...] = ()  # Heddle's, then the peer's
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "x"

    def target(self) -> list[str]:
        """The bound, and whether it is met."""
        value = self.value
        if self.at_least is not None:
            bound, met = f">= {self.at_least:g}", value is not None and value >= self.at_least
        elif self.at_most is not None:
            bound, met = f"<= {self.at_most:g}", value is not None and value <= self.at_most
        else:
            return ["", ""]
        return [bound + self.unit, "" if value is None else "yes" if met else "no"]

    def cells(self) -> list[str]:
        figures = [f if isinstance(f, str) else f"{f:.1f}" for f in self.figures]
        value = ABSENT if self.value is None else f"{self.value:.2f}{self.unit}"
        return [self.measure, *[*figures, "", ""][:2], value, *self.target()]


def share(measure: str, ours: Result, theirs: Result, at_most: float | None = None) -> Row:
    """Heddle's figure as a fraction of the peer's."""
    return Row(measure, harness.ratio(ours, theirs), (ours, theirs), at_most=at_most)


def extreme(ratios: Sequence[Ratio], *, largest: bool) -> Ratio:
    known = [value for value in ratios if value is not None]
    return (max if largest else min)(known) if len(known) == len(ratios) else None


def print_summary(rows: Sequence[Row], problems: Sequence[str]) -> int:
    """Returns the exit status. A missed target is no failure, as timings depend on the machine."""
    heading = ["measure", "Heddle", "peer", "result", "target", "met"]
    harness.print_table([heading, *(row.cells() for row in rows)])
    problems = [*problems, *(r.measure for r in rows if {FAILED, WRONG} & set(r.figures))]
    if problems:
        print("FAIL: " + "; ".join(problems))
    return 1 if problems else 0
