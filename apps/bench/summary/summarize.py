"""Rewrites the summary's tables and chart in docs/performance.md from sylvite-bench's JSON."""

import argparse
import re
import sys
from pathlib import Path

from chart import chart
from figures import as_csv, read_benchmarks, read_csv
from headlines import benchmark_filter
from tables import comparisons, peer_table, tuning_tables

HERE = Path(__file__).resolve().parent


def with_table(page: str, name: str, table: str) -> str:
    start, end = f"<!-- table: {name} -->\n", "<!-- end -->"
    page, count = re.subn(f"(?s){start}.*?{end}", lambda _: f"{start}\n{table}\n{end}", page)
    if count != 1:
        raise ValueError(f"performance.md must have '{start.strip()}' once, and then '{end}'")
    return page


def summarize(files: list[Path], docs: Path) -> None:
    kept = docs / "performance.csv"
    figures = (read_csv(kept) if kept.exists() else {}) | read_benchmarks(files)
    lines = comparisons(figures, read_csv(HERE / "measured_apart.csv"))
    page = (docs / "performance.md").read_text("utf-8")
    page = with_table(page, "tuning", tuning_tables(figures))
    page = with_table(page, "peers", peer_table(lines))
    for suffix, text in {".csv": as_csv(figures), ".md": page, ".svg": chart(lines)}.items():
        kept.with_suffix(suffix).write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, help="what they lack stays as docs/performance.csv has it"
    )
    parser.add_argument("--docs", type=Path, default=HERE.parents[2] / "docs", metavar="FOLDER")
    parser.add_argument(
        "--filter", metavar="DEVICE", help="only print the --benchmark_filter for cuda:0, cpu, ..."
    )
    arguments = parser.parse_args()
    if arguments.filter:
        print(benchmark_filter(arguments.filter))
        return
    try:
        summarize(arguments.files, arguments.docs)
    except (OSError, ValueError) as error:
        sys.exit(f"summarize: {error}")


if __name__ == "__main__":
    main()
