"""The manual's examples and links. Whole programs and CMake projects are built in tests/linking."""

import json
import os
import re
import shutil
import sys

import numpy as np
import pytest
from manual import BUILD, PAGES, SOURCE, cached, examples, run

# Stands in for StyleGAN3's script of that name.
GEN_IMAGES = "def generate_images(): pass"


def each(found):
    return pytest.mark.parametrize("example", list(found), ids=lambda example: example.place)


@pytest.fixture
def everything_built():
    if cached("SYLVITE_OPERATORS") or cached("SYLVITE_VARIANTS"):
        pytest.skip("this build leaves operators out")


def test_cpp_fragments_compile():
    source = "#include <iostream>\n#include <sylvite/sylvite.hpp>\n"
    fragments = [found for found in examples("cpp") if "int main" not in found.code]
    assert fragments
    for number, fragment in enumerate(fragments):
        page, line = fragment.place.split(":")
        includes = re.findall(r"^#include.*\n", fragment.code, re.M)
        source += f"""{"".join(includes)}
            void example{number}(const sylvite::Context& context) {{ {fragment.given} {{
            #line {line} "{page}"
            {fragment.code} }} }}
            """
    options = ["-std=c++17", "-fsyntax-only", "-I", SOURCE / "runtime/include", "-x", "c++", "-"]
    run(cached("CMAKE_CXX_COMPILER"), *options, input=source)


@pytest.mark.usefixtures("everything_built")
def test_python_examples_run(tmp_path):
    if not (BUILD / "python/sylvite").exists():
        pytest.skip("this build has no Python package")
    (tmp_path / "gen_images.py").write_text(GEN_IMAGES)
    # In one process, as PyTorch is slow to import.
    script = "import numpy as np, torch\n"
    for found in examples("python"):
        code = f"compile({found.given + chr(10) + found.code!r}, {found.place!r}, 'exec')"
        script += f"exec({code}, dict(np=np, torch=torch, __name__='__main__'))\n"
    environment = os.environ | {"PYTHONPATH": str(BUILD / "python")}
    run(sys.executable, "-c", script, cwd=tmp_path, env=environment)


@each(found for found in examples("sh") if re.match(r"sylvite ", found.code))
@pytest.mark.usefixtures("everything_built")
def test_the_programs_examples_run(example, tmp_path):
    if not (BUILD / "bin/sylvite").exists():
        pytest.skip("this build has no programs")
    # The program goes by a picture's content, so one photo serves under any name.
    for name in ["photos/a.png", *re.findall(r"\b\w+\.(?:jpg|png)\b", example.code)]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(SOURCE / "apps/demo/astronaut.png", tmp_path / name)
    for name in re.findall(r"\b(\w+)\.npy\b", example.code):
        lengths = {"b": 2} | dict.fromkeys(["fu", "fd", "keys", "depths", "ids"], 12)
        shape = lengths.get(name, (1, 2, 16, 16))
        np.save(tmp_path / name, np.ones(shape, np.float32))
    environment = os.environ | {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}
    commands = example.given + "\n" + example.code.replace("--device cuda", "--device auto")
    run("bash", "-ec", commands, cwd=tmp_path, env=environment)


@each(examples("sh"))
def test_other_commands_name_what_exists(example):
    run("bash", "-n", input=example.code)
    for chore in re.findall(r"\./dev (\w+)", example.code):
        assert f"\n  {chore} " in run(SOURCE / "dev", "help")
    presets = json.loads((SOURCE / "CMakePresets.json").read_text())
    for preset in re.findall(r"--preset (\w+)", example.code):
        assert preset in [known["name"] for known in presets["buildPresets"]]
    for option in re.findall(r"-D(SYLVITE_\w+)", example.code):
        assert cached(option) is not None


@each(examples("json"))
def test_json_examples_parse(example):
    assert json.loads(example.code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
