"""The SYMBOL.facts files beside the kernels. generators/compiler/side_files.h lists the facts.

For a tuning's function there may be one more: `alias`, the symbol of a function with the same code,
or `refusal`, the reason why the generator did not take the knobs.
"""

from pathlib import Path


def read_facts(prefix: Path) -> dict[str, str]:
    lines = Path(f"{prefix}.facts").read_text(encoding="utf-8").splitlines()
    return dict(line.partition(" ")[::2] for line in lines)


def write_facts(prefix: Path, facts: dict[str, str]) -> None:
    text = "".join(f"{name} {value}\n" for name, value in facts.items())
    Path(f"{prefix}.facts").write_text(text, encoding="utf-8")
