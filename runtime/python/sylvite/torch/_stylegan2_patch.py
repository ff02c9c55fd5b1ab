"""Puts sylvite's operators in the place of those that StyleGAN2's ports compile on import."""

import re
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from sylvite.torch import stylegan2

# For each module's last name, what it defines.
_CONTENTS = {"fused_act": ["FusedLeakyReLU", "fused_leaky_relu"], "upfirdn2d": ["upfirdn2d"]}


def _is_a_port(name: str, file: str | None) -> bool:
    """It goes by the source, because StyleGAN3 has an upfirdn2d.py with other arguments."""
    short = name.rpartition(".")[2]
    if short not in _CONTENTS or not file or not file.endswith(f"{short}.py"):
        return False
    defines = r"^def (upfirdn2d\(\s*input,\s*kernel|fused_leaky_relu\(\s*input)"
    return bool(re.search(defines, Path(file).read_text(errors="replace"), re.M))


class _Replacer(MetaPathFinder, Loader):
    """The replaced module's own code, which would start a compiler, never runs."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.rpartition(".")[2] not in _CONTENTS:
            return None
        spec = PathFinder.find_spec(name, path)
        return (
            ModuleSpec(name, self, origin=spec.origin)
            if spec and _is_a_port(name, spec.origin)
            else None
        )

    def exec_module(self, module: ModuleType) -> None:
        for name in _CONTENTS[module.__name__.rpartition(".")[2]]:
            setattr(module, name, getattr(stylegan2, name))


def _replace_imported() -> None:
    """Clients have taken the old functions by name, so every module that holds one is changed."""
    modules = [each for each in list(sys.modules.values()) if type(each) is ModuleType]
    for module in modules:
        if not _is_a_port(module.__name__, vars(module).get("__file__")):
            continue
        for name in _CONTENTS[module.__name__.rpartition(".")[2]]:
            old = vars(module).get(name)
            for client in modules:
                if old is not None and vars(client).get(name) is old:
                    setattr(client, name, getattr(stylegan2, name))


def patch_stylegan2() -> None:
    """Makes rosinality's StyleGAN2, under any parent package, BasicSR and score_sde use sylvite.

    Call it once in each process, before importing a project that compiles its operators on import.
    It changes no file, and nothing is compiled.
    """
    if not any(isinstance(finder, _Replacer) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Replacer())
    _replace_imported()
