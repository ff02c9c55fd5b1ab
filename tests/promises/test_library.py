"""Today's C library has the release's layouts and names."""

import re

from release import BUILD, HERE, RELEASED, cached, run


def released_c_api() -> str:
    headers = [path for path in RELEASED.glob("include/sylvite/*.h") if path.name != "dlpack.h"]
    return re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in headers))


def test_structs_and_constants_are_as_released():
    released = run("tests/bin/promises_layout_released")
    assert run("tests/bin/promises_layout_current").splitlines() == released.splitlines()
    structs = re.findall(r"struct (\w+) \{", released_c_api())
    constants = re.findall(r"(SYLVITE_\w+) =", released_c_api())
    assert len(structs) > 10
    assert {*structs, *constants} <= set(released.split())


def test_the_c_program_calls_every_released_function():
    functions = set(re.findall(r"\b(sylvite_\w+)\(", released_c_api()))
    assert len(functions) > 40
    assert functions <= set(re.findall(r"\b(sylvite_\w+)\(", (HERE / "program.c").read_text()))


def test_the_library_holds_the_names_of_variants_for_absent_devices_too():
    strings = set(re.findall(rb"(\w+)\0", (BUILD / "lib/libsylvite.a").read_bytes()))
    built = set(cached("SYLVITE_BACKENDS").split(";"))
    rows = map(str.split, (RELEASED / "variants.txt").read_text().splitlines())
    names = {name for name, preset, on in rows if preset == "default" and built & {*on.split(",")}}
    assert names
    assert {name for name in names if name.encode() not in strings} == set()
