"""Formats results as Markdown."""

import statistics
from collections.abc import Callable, Iterable, Sequence

from .machine import Machine
from .model import SLUICE, Plan, Result, Target


def scenario_table(result: Result) -> str:
    rows = []
    for name, samples in result.samples.items():
        figures = [sample.figure for sample in samples]
        rows.append({
            "contestant": name,
            result.unit: _quantity(result.figure(name)),
            "range": f"{_quantity(min(figures))} to {_quantity(max(figures))}",
            f"ratio to {result.target.rival if result.target else None}": _times(result.ratio(name)),
            "per wall second": _median((sample.wall_rate for sample in samples), _quantity),
            "p50 latency": _median((sample.p50_seconds for sample in samples), _milliseconds),
            "p99 latency": _median((sample.p99_seconds for sample in samples), _milliseconds),
        })
    return f"## {result.scenario}\n\n{result.description}\n\n{table(rows)}\n"


def summary(results: Sequence[Result], plan: Plan, machine: Machine, versions: Sequence[str]) -> str:
    verdicts = [_verdict(result, result.target) for result in results if result.target]
    targets = f"## Targets\n\n{table(verdicts)}\n\n" if verdicts else ""
    return (f"{targets}"
            f"- Rounds: {plan.rounds} of {plan.seconds:g} s each; figures are medians, and so are ratios, "
            "which are taken within each round.\n"
            f"- Machine: {machine.describe()}.\n"
            f"- Versions: {'; '.join(versions)}.")


def _verdict(result: Result, target: Target) -> dict[str, str]:
    ratio = result.ratio(SLUICE)
    return {
        "scenario": result.scenario,
        "target": f"{'at most' if target.at_most else 'at least'} {target.ratio:.2g}x {target.rival}",
        SLUICE: _times(ratio),
        "verdict": "not measured" if ratio is None else "met" if target.is_met_by(ratio) else "missed",
    }


def table(rows: Sequence[dict[str, str]]) -> str:
    """Leaves out columns with nothing in them, and pads cells so that the table also reads well in a terminal."""
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    columns = []
    for heading in headings:
        cells = [heading, *(row[heading] for row in rows)]
        width = max(map(len, cells))
        is_first = heading == headings[0]
        cells.insert(1, "-" * width if is_first else "-" * (width - 1) + ":")
        columns.append([cell.ljust(width) if is_first else cell.rjust(width) for cell in cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns))


def _median(values: Iterable[float | None], spell: Callable[[float], str]) -> str:
    known = [value for value in values if value is not None]
    return spell(statistics.median(known)) if known else ""


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms"


def _times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.3f}x"


def _quantity(value: float) -> str:
    if value >= 1e6:
        return f"{value / 1e6:.2f} M"
    return f"{value / 1e3:.1f} k" if value >= 1e4 else f"{value:,.0f}"
