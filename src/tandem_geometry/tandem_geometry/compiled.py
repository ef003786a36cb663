"""Compilation of inner loops, with their types kept for the type checker."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compiled by numba at the first call, and cached on disk for later runs."""
    return cast(Function, njit(cache=True)(function))
