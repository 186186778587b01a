"""Damaged and outsized files: a clear error or a sound result, in bounded memory and time."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.formats import TierMap, frame_times, reader, writer
from ecs_core.labels import Interval, Labels, Span, Target
from tests.support.elan import eaf_text

PATH = Path("x")
LABELS = Labels((Interval(0, 900, "t1", "n"),), (Target("t1", "host"),), (Span(0, 1000),))
OURS = formats.Document(PATH, formats.from_labels(LABELS, "p", "coder", "c", "v.mp4", 2000))
SEEDS = [
    *(writer.render(OURS, Path(f"x{suffix}")) for suffix in writer.EXTENSIONS.values()),
    eaf_text({"host": [(0, 500, ""), (500, 900, "")]}, [("file:///a.mp4", 10)]),
    '"#a.mp4 -- offset: 5"\nhost\t\t0.5\t2.25\t\nhost\t\t3.0\t4.0\t\nuncertain\t\t1.0\t3.5\t\n',
    "g\tA\t00:00:01:45\t00:00:02:10\tx\ta.eaf\ng\tA\t00:00:03:00\t00:00:04:00\ty\tb.eaf\n",
    "Begin Time - msec\tEnd Time - msec\thost\tb\n0\t900\thost [a1]\t\n900\t990\thost [a1]\tb\n",
    "Time offset (s),1.0\nTime,Media file path,Subject,Behavior,Status\n1,a,,b,START\n2,a,,b,STOP",
    "frame,person,probability\n1,a,0.5\n2,a,0.25\n3,b,1\n",
    "time,label\n0.0,1\n0.1,0\n",
]
PIECES = [
    "",
    "\t",
    ",",
    ";",
    "\n",
    '"',
    "-",
    "0",
    "9" * 11,
    "1e9",
    "nan",
    "²",
    ":",
    ".",
    "<",
    "\\u",
]
changes = st.lists(
    st.tuples(
        st.integers(0, 9999), st.integers(0, 12), st.sampled_from(PIECES) | st.text(max_size=2)
    ),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("seed", range(len(SEEDS)))
@settings(max_examples=150)
@given(changes)
def test_a_damaged_file_gives_an_error_or_sound_labels(seed, changes):
    text = SEEDS[seed]
    for place, length, piece in changes:
        place %= len(text) + 1
        text = text[:place] + piece + text[place + length :]
    with suppress(EcsError):
        document = reader.parse(PATH, reader.decode(PATH, text.encode()))
        if document.in_frames:
            document = frame_times.timed(document, frame_times.regular(document, 25))
        for suffix in (".csv", ".txt", ".eaf", ".TextGrid"):
            with suppress(EcsError):
                writer.render(document, Path(f"x{suffix}"))
        for labelled in formats.to_labels(document, TierMap(contact="g=x")):
            assert all(0 <= row[0] < row[1] <= labelled.end_ms for row in labelled.labels.intervals)


@given(st.binary(max_size=200))
def test_random_bytes_are_refused(data):
    with pytest.raises(EcsError):
        formats.to_labels(reader.parse(PATH, reader.decode(PATH, data)))


ROOT = "<ANNOTATION_DOCUMENT>"
OUTSIZED = {
    "50 MB": lambda: "x" * 50_000_001,
    "1,000,000 lines": lambda: "g\t1.5\t2.5\n" * 1_000_001,
    "8,000,000 cells": lambda: ("1," * 100 + "\n") * 80_001,
    "5,000 columns": lambda: "1," * 5001,
    "2,000,000 XML elements": lambda: ROOT + "<a/>" * 2_000_001,
    "50 levels": lambda: ROOT + "<a>" * 100_000,
    "20,000 tiers": lambda: 'File type = "ooTextFile"\n"TextGrid" 0 1 999999999',
    "48 hours": lambda: "frame,label\n0,1\n99999999999,1",
    "entities": lambda: '<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><a>&b;</a>',
}
CAPPED = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from ecs_core import formats
from ecs_core.errors import EcsError
resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
for path in sys.argv[1:]:
    try:
        print(formats.read(path, fps=25).end_ms)
    except EcsError as error:
        print(error.cause)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_past_a_limit_a_file_is_refused_under_caps_on_memory_and_processor_time(tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(len(OUTSIZED))]
    for path, content in zip(paths, OUTSIZED.values(), strict=True):
        path.write_text(content())
    result = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for limit, line in zip(OUTSIZED, result.stdout.splitlines(), strict=True):
        assert limit in line
