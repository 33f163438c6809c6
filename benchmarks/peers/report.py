"""The costs, and their ratios, as Markdown."""

from benchmarks.peers.contenders import (
    EMPTY,
    FLOOR,
    GUARDRAILS_TUNED,
    IN_PROCESS,
    OPA,
    POST,
    PROMPTFOO_TUNED,
    SCORE,
    SCORE_MANY,
)

# Each of ours, with its fastest peers and with what no implementation could do without.
PEERS = [(IN_PROCESS, PROMPTFOO_TUNED), (IN_PROCESS, GUARDRAILS_TUNED), (POST, OPA), (SCORE_MANY, OPA), (SCORE, OPA)]
FLOORS = [(IN_PROCESS, FLOOR), *((SCORE, empty) for empty in EMPTY.values())]


def report(costs):
    """`costs` has each contender's microseconds for each (language, size)."""
    tables = []
    for size in dict.fromkeys(size for _, size in costs):
        cells = {language: cell for (language, each), cell in costs.items() if each == size}
        names = next(iter(cells.values()))
        rows = [[name, *(f"{cell[name]:,.0f}" for cell in cells.values())] for name in names]
        for ours, peer in PEERS:
            rows.append([f"{ours}, times cheaper than: {peer}", *_ratios(cells, peer, ours)])
        for ours, floor in FLOORS:
            rows.append([f"{ours}, times the cost of: {floor}", *_ratios(cells, ours, floor)])
        tables.append(_table([f"CPU µs for {size}", *cells], rows))
    return "\n\n".join(tables)


def _ratios(cells, dearer, cheaper):
    return [f"{cell[dearer] / cell[cheaper]:.2f}×" for cell in cells.values()]


def _table(head, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] + ["--:"] * (len(head) - 1), *rows))
