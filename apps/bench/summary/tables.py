"""The Markdown tables: beside the peers, and tuned beside default."""

from dataclasses import dataclass

from devices import short_name
from figures import Figures, Place, Times
from headlines import HEADLINES

COSTS = {
    "memory_bytes": "memory",
    "shared_bytes": "shared",
    "multiply_adds": "float",
    "tensor_multiply_adds": "tensor",
    "integer_operations": "integer",
}
APART = " †"


@dataclass(frozen=True)
class Comparison:
    title: str
    place: Place
    ours: float
    peer: str = ""
    theirs: float = 0
    cost: str = ""
    floor: float = 0

    def verdict(self) -> str:
        ratio = max(self.theirs / self.ours, self.ours / self.theirs)
        return f"{ratio:.2f}× {'faster' if self.ours <= self.theirs else 'slower'}"


def places_in(figures: Figures) -> list[Place]:
    return sorted({place for place, _ in figures}, key=Place.rank)


def comparisons(figures: Figures, apart: Figures) -> list[Comparison]:
    """Each headline on the first device that ran it, and on any other that has a peer for it."""
    found: list[Comparison] = []
    for title in (headline.title for headline in HEADLINES):
        for place in places_in(figures):
            times, others = figures.get((place, title), {}), apart.get((place, title), {})
            ours = times.get("sylvite") or others.get("sylvite")
            peers = {name: times[name] for name in times if ":" not in name and name != "sylvite"}
            peers |= {name + APART: others[name] for name in others if name != "sylvite"}
            if not ours or (not peers and found and found[-1].title == title):
                continue
            peer = min(peers, key=peers.__getitem__, default="")
            cost = next((cost for cost in COSTS if f"floor:{cost}" in times), "")
            floor = times.get(f"floor:{cost}", 0)
            found.append(Comparison(title, place, ours, peer, peers.get(peer, 0), cost, floor))
    return found


def number(microseconds: float) -> str:
    return f"{microseconds:,.{0 if microseconds >= 99.95 else 1}f}"


def markdown(heads: list[str], alignments: str, rows: list[list[str]]) -> str:
    """`alignments` has an l or an r for each column."""

    def line(cells: list[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"

    rule = "".join("|---" if side == "l" else "|--:" for side in alignments) + "|\n"
    return line(heads) + rule + "".join(map(line, rows))


def peer_table(lines: list[Comparison]) -> str:
    rows = []
    for line in lines:
        peer = ["None measured", "", ""]
        if line.peer:
            emphasis = "**" if line.ours > line.theirs else ""
            peer = [line.peer, number(line.theirs), emphasis + line.verdict() + emphasis]
        floor = ["", "", ""]
        if line.floor:
            floor = [number(line.floor), COSTS[line.cost], f"{line.ours / line.floor:.1f}×"]
        rows.append([line.title, str(line.place), number(line.ours), *peer, *floor])
    heads = ["Work", "Device", "sylvite", "Fastest peer", "Its time", "sylvite is"]
    return markdown([*heads, "Floor", "Set by", "Over the floor"], "llrlrrrlr", rows)


def tuned_cell(times: Times, choice: str) -> str:
    default, time = times.get("tunings:none"), times.get(f"tunings:{choice}")
    if not default:
        return ""
    if choice == "none":
        return number(default)
    return f"{number(time)} ({default / time:.2f}×)" if time else "no tuning"


def tuning_table(figures: Figures, titles: list[str], places: list[Place]) -> str:
    columns: dict[tuple[Place, str], str] = {}
    for place in places:
        choices = {
            name.removeprefix("tunings:")
            for title in titles
            for name in figures.get((place, title), {})
            if name.startswith("tunings:")
        }
        if "none" in choices:
            columns |= {(place, "none"): f"{place}: default", (place, "auto"): "Tuned"}
            for other in sorted(choices - {"none", "auto"}):
                columns[place, other] = f"The {short_name(other)}'s tuning"
    rows = [
        [title, *(tuned_cell(figures.get((place, title), {}), choice) for place, choice in columns)]
        for title in titles
    ]
    rows = [row for row in rows if any(row[1:])]
    return markdown(["Work", *columns.values()], "l" + "r" * len(columns), rows) if rows else ""


def tuning_tables(figures: Figures) -> str:
    """One for the GPUs, on the headlines; one for the CPUs, on the tuner's own workloads."""
    titles = [headline.title for headline in HEADLINES]
    cpus = [place for place in places_in(figures) if place.backend == "cpu"]
    gpus = [place for place in places_in(figures) if place not in cpus]
    tuned_on_cpus = sorted({title for _, title in figures if ": " in title})
    tables = [tuning_table(figures, titles, gpus), tuning_table(figures, tuned_on_cpus, cpus)]
    return "\n".join(filter(None, tables))
