"""Pieces of generated C++ and CMake, and files that change only when their text does."""

from pathlib import Path


def cpp_string(text: str) -> str:
    # Three octal digits end an escape, whatever follows them.
    plain = range(ord(" "), ord("~") + 1)
    return '"{}"'.format(
        "".join(
            chr(byte) if byte in plain and chr(byte) not in '"\\?' else f"\\{byte:03o}"
            for byte in text.encode(errors="replace")
        )
    )


class Arrays:
    """Collects the definitions of the constant arrays that a table's rows point to."""

    def __init__(self) -> None:
        self.text = ""
        self._names: dict[str, str] = {}

    def add(self, kind: str, items: list[str]) -> str:
        """Returns the initialiser of a Span of the items."""
        if not items:
            return "{}"
        body = "[] = {\n" + "".join(f"    {item},\n" for item in items) + "};\n"
        if kind + body not in self._names:
            name = self._names[kind + body] = f"array{len(self._names)}"
            self.text += f"constexpr const {kind} {name}{body}"
        return self._names[kind + body]


def generated_declarations(symbols: list[str]) -> str:
    """Declares the entry points of the functions that generators made."""
    lines = (
        f"int {symbol}_argv(void**);\nconst halide_filter_metadata_t* {symbol}_metadata();\n"
        for symbol in dict.fromkeys(symbols)
    )
    return 'extern "C" {\n' + "".join(lines) + "}\n"


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def cmake_call(command: str, *arguments: str) -> str:
    quoted = (a.replace("\\", "\\\\").replace('"', '\\"').replace("$", "\\$") for a in arguments)
    return command + "(" + " ".join(f'"{argument}"' for argument in quoted) + ")\n"


def write_if_changed(file: Path, text: str) -> None:
    """Leaves an equal file's time alone, so that nothing which depends on it is built again."""
    if not file.is_file() or file.read_text(encoding="utf-8") != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
