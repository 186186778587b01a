import threading
from itertools import islice

import av
import numpy as np
import pytest

from ecs_core.errors import EcsError
from ecs_core.video import decode
from ecs_core.video.decode import frame_rgb, in_bursts, pictures
from ecs_core.video.picture import Square
from ecs_core.video.probe import probe
from tests.support.numbered_videos import COUNT, HEIGHT, RECIPES, WIDTH, draw, read_number


@pytest.mark.parametrize("kind", RECIPES)
def test_frames_come_in_order_upright_and_from_any_start(numbered, kind):
    video = numbered(kind)
    info = probe(video.path)
    shown = [read_number(picture.rgb()) for picture in pictures(info)]
    assert shown == list(range(video.first, COUNT))
    for index in (0, 16, 17, 24, 25, 26, 49, 77, len(shown) - 1):
        assert read_number(frame_rgb(info, index)) == shown[index]
    assert [read_number(picture.rgb()) for picture in pictures(info, 48, 53)] == shown[48:53]


@pytest.mark.parametrize("kind", ["10fps", "rotated", "mirrored", "wide_pixels", "full_range"])
def test_a_crop_shows_the_pixels_of_the_frame_as_shown(numbered, kind):
    picture = next(pictures(probe(numbered(kind).path), 77))
    region = Square(WIDTH / 2, 96, 192)
    expected = draw(77)[:, 64:256].astype(int)
    assert np.abs(picture.crop(region.matrix(192), 192) - expected).mean() < 5
    assert np.abs(picture.crop(region.matrix(64), 64) - expected[1::3, 1::3]).mean() < 8
    mirrored = picture.crop(region.matrix(192, mirrored=True), 192)
    assert np.abs(mirrored - expected[:, ::-1]).mean() < 5
    turned = picture.crop(region._replace(roll_deg=90).matrix(192), 192)
    assert np.abs(turned - np.rot90(expected)).mean() < 5


@pytest.mark.parametrize("ahead", [False, True])
def test_bursts_hold_every_frame_once(numbered, monkeypatch, ahead):
    monkeypatch.setattr("ecs_core.video.decode._BURST_PX", 7 * WIDTH * HEIGHT)
    bursts = in_bursts(probe(numbered("29.97").path), 30, 60, ahead=ahead)
    assert [read_number(picture.rgb()) for picture in bursts] == list(range(30, 60))


def test_a_burst_of_small_frames_is_short_as_later_ones_may_be_large(numbered, monkeypatch):
    frames = iter(range(COUNT))
    monkeypatch.setattr(decode, "pictures", lambda *_: frames)
    next(in_bursts(probe(numbered("29.97").path), 0, COUNT, ahead=False))
    assert next(frames) <= 16


def test_decoding_ahead_passes_an_error_on_and_leaves_no_thread(numbered, monkeypatch):
    info, threads = probe(numbered("29.97").path), set(threading.enumerate())
    abandoned = in_bursts(info, 0, COUNT, ahead=True)
    next(abandoned)
    abandoned.close()
    monkeypatch.setattr(decode, "MAX_DAMAGED_FRAMES", 5)
    whole = decode._decode_from
    monkeypatch.setattr(decode, "_decode_from", lambda *what: islice(whole(*what), 50))
    with pytest.raises(EcsError, match=r"damaged from 1\.7 s"):
        list(in_bursts(info, 0, COUNT, ahead=True))
    assert set(threading.enumerate()) <= threads


def test_a_damaged_frame_shifts_no_other(numbered, tmp_path):
    source = numbered("full_range").path
    with av.open(str(source)) as container:
        start, size = [(packet.pos, packet.size) for packet in container.demux(video=0)][40]
    data = bytearray(source.read_bytes())
    data[start : start + size] = bytes(size)
    (tmp_path / "damaged.mov").write_bytes(data)
    shown = [read_number(picture.rgb()) for picture in pictures(probe(tmp_path / "damaged.mov"))]
    assert shown == [*range(40), 39, *range(41, COUNT)]
