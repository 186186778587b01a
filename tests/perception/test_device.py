from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from ecs_core.errors import CancelledError, EcsError
from ecs_core.perception.device import choose, mixed_precision, on_each_core, shrinking


@pytest.mark.parametrize(
    ("cards", "apple", "chosen"), [(2, True, "cuda:0"), (0, True, "mps"), (0, False, "cpu")]
)
def test_auto_takes_cuda_then_mps_then_the_cpu(monkeypatch, cards, apple, chosen):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
    assert str(choose("auto")) == chosen


def test_a_device_that_is_not_there_is_refused():
    with pytest.raises(EcsError, match="this machine has none"):
        choose("cuda:99")


def test_the_batch_is_halved_for_lack_of_memory_and_for_nothing_else():
    def needing(fits, message):
        def work(batch):
            if batch > fits:
                raise RuntimeError(message)
            return "done"

        return work

    assert shrinking(needing(20, "MPS backend out of memory"), 128) == ("done", 16)
    with pytest.raises(EcsError, match="too little free memory"):
        shrinking(needing(0, "CUDA out of memory"), 128)
    with pytest.raises(RuntimeError, match="shapes"):
        shrinking(needing(20, "shapes differ"), 128)


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_each_core_takes_one_batch_and_the_threads_come_back_after_a_cancel(two_threads):
    def cancelled():
        yield 1
        raise CancelledError

    cpu = torch.device("cpu")
    found = on_each_core(lambda n: (n, torch.get_num_threads()), range(9), cpu)
    assert found == [(n, 1) for n in range(9)]
    with pytest.raises(CancelledError):
        on_each_core(abs, cancelled(), cpu)
    with ThreadPoolExecutor() as later:
        assert (torch.get_num_threads(), later.submit(torch.get_num_threads).result()) == (2, 2)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_cuda_computes_in_half_precision():
    ones = torch.ones(8, 8, device="cuda")
    with mixed_precision(ones.device):
        assert (ones @ ones).element_size() == 2
