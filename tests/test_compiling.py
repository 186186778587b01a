import pytest
from numba import njit
from numba.core.caching import NullCache

from ecs_core.compiling import compiled


def test_a_function_runs_though_there_is_nowhere_to_cache_it():
    double = eval("lambda x: 2 * x")  # It has no file, so numba finds no folder for it.
    with pytest.raises(RuntimeError, match="no locator"):
        njit(cache=True)(double)
    assert compiled()(double)(4) == 8


def test_it_is_cached_otherwise():
    assert not isinstance(compiled()(lambda x: x)._cache, NullCache)
