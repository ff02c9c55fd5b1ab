"""Decides which kernels a build generates, and writes the C++ tables that describe them.

CMake runs it as `python -m generators.planner`. It needs nothing but the standard library.
"""
