import av
import numpy as np
import pytest

from ecs_core.video.decode import pictures
from ecs_core.video.encode import Piece, assemble
from ecs_core.video.probe import probe
from ecs_core.video.proxy import needs_proxy, write_proxy
from ecs_core.video.sound import WAVEFORM_STEP_MS, waveform, write_sound
from tests.support.numbered_videos import CLICK_S, COUNT, RECIPES, read_number


@pytest.mark.parametrize("kind", RECIPES)
def test_a_proxy_has_the_same_frames_timing_and_sound(numbered, tmp_path, kind):
    video = numbered(kind)
    info = probe(video.path)
    write_proxy(tmp_path / "proxy.mp4", info)
    proxy = probe(tmp_path / "proxy.mp4")

    assert [read_number(p.rgb()) for p in pictures(proxy)] == list(range(video.first, COUNT))
    assert np.array_equal(proxy.frames.edges_us, info.frames.edges_us)
    assert proxy.start_us == 0
    assert not needs_proxy(proxy)
    assert [path.name for path in tmp_path.iterdir()] == ["proxy.mp4"]
    for peaks in (waveform(info), waveform(proxy)):
        if RECIPES[kind].sound:
            assert peaks.argmax() * WAVEFORM_STEP_MS == pytest.approx(CLICK_S * 1000, abs=10)
        else:
            assert not len(peaks)


@pytest.mark.parametrize("kind", ["needs_proxy", "transport", "webm"])
def test_sound_encoded_ahead_is_the_same_as_sound_encoded_on_the_way(numbered, tmp_path, kind):
    info, direct, joined = probe(numbered(kind).path), tmp_path / "a.mp4", tmp_path / "b.mp4"
    write_proxy(direct, info)
    write_sound(tmp_path / "sound.mp4", info)
    assemble(joined, [Piece(direct, COUNT)], info.frames.edges_us, tmp_path / "sound.mp4")
    assert np.array_equal(waveform(probe(joined)), waveform(probe(direct)))
    assert probe(joined).start_us == 0


def test_sound_that_cannot_be_decoded_is_left_out(numbered, tmp_path, monkeypatch):
    info = probe(numbered("10fps").path)
    monkeypatch.setattr("ecs_core.video.sound._decoded", lambda info: iter(()))
    write_proxy(tmp_path / "a.mp4", info)
    write_sound(tmp_path / "sound.mp4", info)
    pieces = [Piece(tmp_path / "a.mp4", COUNT)]
    assemble(tmp_path / "b.mp4", pieces, info.frames.edges_us, tmp_path / "sound.mp4")
    assert probe(tmp_path / "b.mp4").sound_codec is None


def test_only_what_browsers_cannot_play_exactly_needs_a_proxy(numbered):
    needing = {kind for kind in RECIPES if needs_proxy(probe(numbered(kind).path))}
    unplayable = {"needs_proxy", "transport", "program", "reordered_avi", "raw", "full_range"}
    assert needing == unplayable | {"variable", "mirrored", "mkv", "late_start", "early_offset"}


def test_a_recording_streamed_to_disk_needs_a_proxy(numbered, tmp_path):
    live = av.open(str(tmp_path / "live.webm"), "w", options={"live": "1"})
    with av.open(str(numbered("webm").path)) as source, live:
        stream = live.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = stream
                live.mux(packet)
    assert needs_proxy(probe(tmp_path / "live.webm"))


def test_keyframes_far_apart_in_a_large_picture_need_a_proxy(test_data):
    assert needs_proxy(probe(test_data / "clips" / "reading_never_camera.mp4"))
    assert not needs_proxy(probe(test_data / "clips" / "franck.webm"))
