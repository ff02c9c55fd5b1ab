"""Users' text as literals of C++ and CMake, and files that change only when their text does."""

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


def cmake_call(command: str, *arguments: str) -> str:
    quoted = (a.replace("\\", "\\\\").replace('"', '\\"').replace("$", "\\$") for a in arguments)
    return command + "(" + " ".join(f'"{argument}"' for argument in quoted) + ")\n"


def write_if_changed(file: Path, text: str) -> None:
    """Leaves an equal file's time alone, so that nothing which depends on it is built again."""
    if not file.is_file() or file.read_text(encoding="utf-8") != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
