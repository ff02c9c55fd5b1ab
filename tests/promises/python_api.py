"""Describes the public names of the Python package. Run as a script, it prints them as JSON."""

import inspect
import json
from collections.abc import Callable
from typing import Any

import torch

import sylvite
import sylvite.torch


def parameters(function: Callable[..., Any]) -> list[str]:
    """Each as `KIND name` or `KIND name=default`, without its annotation."""
    return [
        f"{each.kind.name} {each.name}"
        + ("" if each.default is each.empty else f"={each.default!r}")
        for each in inspect.signature(function).parameters.values()
    ]


def signatures() -> dict[str, list[str]]:
    found = {"sylvite.torch.RandomJPEG.forward": parameters(sylvite.torch.RandomJPEG.forward)}
    for module in (sylvite, sylvite.torch):
        for name in module.__all__:
            if callable(member := getattr(module, name)):
                found[f"{module.__name__}.{name}"] = parameters(member)
    return found


def schemas() -> dict[str, torch.FunctionSchema]:
    everything = torch._C._jit_get_all_schemas()
    return {each.name: each for each in everything if each.name.startswith("sylvite::")}


if __name__ == "__main__":
    ops = sorted(map(str, schemas().values()))
    print(json.dumps({"signatures": signatures(), "ops": ops}, indent=1))
