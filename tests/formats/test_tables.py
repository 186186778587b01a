"""Delimited text, as programs write it and as people save it again."""

import pytest

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.formats import NotAnnotationsError, ReadOptions

PAPER = "host\t\t0.5\t2.25\t\nhost\t\t3.0\t1204.125\t\ncaméra\t\t2.25\t3.0\t\n"
ROWS = [("caméra", 2250, 3000, ""), ("host", 500, 2250, ""), ("host", 3000, 1204125, "")]


@pytest.fixture
def read(tmp_path):
    def read(content, fps=None, **options):
        path = tmp_path / "labels.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return formats.read(path, ReadOptions(**options), fps=fps)

    return read


def rows(document):
    return sorted((tier.name, *row[:3]) for tier in document.tiers for row in tier.annotations)


@pytest.mark.parametrize(
    "content",
    [
        PAPER,
        PAPER.replace("\t", ","),
        PAPER.replace("\t", ";").replace(".", ","),
        PAPER.replace(".", ","),
        PAPER.replace("\n", "\r\n"),
        PAPER.replace("\n", "\r"),
        PAPER.replace("\t\n", "\n"),
        PAPER.replace("\n", "\n\t\t\t\t\n\n"),
        PAPER.replace("1204.125", "1,204.125"),
        PAPER.encode("utf-8-sig"),
        PAPER.encode("utf-16"),
        PAPER.encode("latin-1"),
        "Gaze coding, study 3\n\n" + PAPER,
        PAPER + "Total\t\t5.75\t1209.375\t\n",
        "Tier;Start (s);End (s);Value\nhost;0,5;2,25;\nhost;3;1204,125;\ncaméra;2,25;3;\n",
        'END_MS,TIER,START_MS\n"2,250",host,500\n"1,204,125",host,"3,000"\n"3,000",caméra,"2,250"',
    ],
)
def test_a_file_saved_another_way_reads_the_same(read, content):
    assert rows(read(content)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["€", "°", "½", "“x”", "Müller"])
def test_a_short_file_of_odd_signs_is_not_taken_for_another_encoding(read, name, encoding):
    assert read(f"{name}\t\t1.0\t2.0\t\n".encode(encoding)).tiers[0].name == name


def test_a_contact_column_is_never_contradicted_silently(read):
    typed = read("tier,start_ms,end_ms,contact\nhost,0,500,1\nhost,500,900,0\n")
    assert rows(typed) == [("host", 0, 500, "1"), ("host", 500, 900, "0")]
    with pytest.raises(EcsError, match=r"line 2.*'contact' says 0"):
        read("tier,value,start_ms,end_ms,contact\nperson1 contact [coder a],host,0,500,0\n")


@pytest.mark.parametrize(
    "line",
    [
        "gaze\t01\t1.5\t2.75\t1",
        "gaze\t1500\t2750\t1250\t1",
        "gaze\t\t00:00:01.500\t1.5\t00:00:02.750\t2.75\t00:00:01.250\t1.25\t1\tat partner",
        "gaze\t\t00:01.5\t1.5\t00:02.8\t2.75\t00:01.3\t1.25\t1",
        "gaze\t\t1.5\t1500\t00:00:01:12\t2.75\t2750\t00:00:02:18\t1",
        "gaze\t\t1,500\t2,750\t1,250\t1",
    ],
)
def test_numbers_in_names_and_values_are_not_taken_for_times(read, line):
    assert rows(read(line)) == [("gaze", 1500, 2750, "1")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PAPER + "host\t\t2.0\t2.5\t\n", r"line 4: .* overlaps the one on line 1"),
        (PAPER + "host\t\t1300.5\t1299.5\t\n", r"line 4: .* reversed"),
        (PAPER + "x\t\t-1.5\t0.25\t\n", r"line 4: .* negative"),
        (PAPER + "host\t\tsoon\t1299.5\t\n", r"line 4: column 3 .* 'soon'"),
        ("host\t\tsoon\t0.25\t\n" + PAPER, r"line 1: column 3 .* 'soon'"),
        ("g\t1.5\t2.5\t1.0\tx\ng\t3.5\t4.5\t1.0\tx\ng\t5.5\t7.5\t1.0\tx", r"line 3: the duration"),
        ('"host","",1.5,2.5,""\n"host","",3.5,4.5,"oops\n', r"line 2: .* quotation marks"),
        ("value,start_ms,end_ms,contact\ng,0,500,-1\n", r"line 2: .* neither 1 nor 0"),
        ("tier,start_ms,end_ms\nhost,100,5,200,5\n", r"line 2: it has 5 cells"),
        ("Time,Subject,Behavior,Status\n1.5,a,look,START\n", r"line 2: .* START and STOP"),
        ("frame,label\n0,1\n0,0\n", r"line 3: its frame comes twice"),
        ("frame,score\n0,0.5\n1,3.2\n", r"line 3: '3.2' .* probability"),
    ],
)
def test_a_fault_is_named_with_its_line(read, content, message):
    with pytest.raises(EcsError, match=message):
        read(content, fps=25)


@pytest.mark.parametrize(
    ("content", "option", "expected"),
    [
        ("g\t100\t160\tx", {"unit": "s"}, (100_000, 160_000)),
        ("g\t100\t160\tx", {"unit": "ms"}, (100, 160)),
        ("g\t5.5\t1.25\tx", {"times": "begin,duration"}, (5500, 6750)),
        ("g\t5.5\t1.25\tx", {"times": "end,duration"}, (4250, 5500)),
        ("g\t1.5\t2.5\t4.5\tx", {"times": "begin,end"}, (1500, 2500)),
        ("g\t00:00:01:10\t00:00:02:00\tx", {"timecode_rate": "25"}, (1400, 2000)),
        ("g\t00:00:01:10\t00:00:02:00\tx", {"timecode_rate": "50"}, (1200, 2000)),
        ("g\t00:01:00:02\t00:10:00:00\tx", {"timecode_rate": "29.97"}, (60_060, 599_999)),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(read, content, option, expected):
    with pytest.raises(EcsError, match=f"--{next(iter(option)).replace('_', '-')}"):
        read(content)
    assert rows(read(content, **option)) == [("g", *expected, "x")]


def test_an_offset_that_elan_added_is_not_added_again(read):
    content = '"#file:///a b.mp4 -- offset: 2000"\n"#file:///c.mp4 -- offset: 2500"\n' + PAPER
    assert "--offset-added" in read(content).notes[0]
    assert [medium.origin_ms for medium in read(content).media] == [2000, 2500]
    assert [medium.origin_ms for medium in read(content, offset_added=True).media] == [0, 500]


def test_slices_join_by_their_ids_or_when_asked(read):
    head = "Début - msec\tFin - msec\tgaze\tblink\n"
    body = "0\t1000\tg{0}\t\n1000\t1200\tg{0}\tb\n1200\t2000\tg{1}\t\n"
    blink = ("blink", 1000, 1200, "b")
    assert rows(read(head + body.format(" [a1]", " [a7]"))) == [
        blink,
        ("gaze", 0, 1200, "g"),
        ("gaze", 1200, 2000, "g"),
    ]
    plain = head + body.format("", "")
    assert len(rows(read(plain))) == 4
    assert "--sliced" in read(plain).notes[0]
    assert rows(read(plain, sliced=True)) == [blink, ("gaze", 0, 2000, "g")]


def test_boris_goes_by_exact_column_names_and_keeps_observations_apart(read):
    content = (
        "Observation id,Duration,Subject,Behavior,Behavior type,Start (s),Stop (s)\n"
        "a,99,child,look,STATE,1.5,2.5\nb,99,child,look,POINT,2.0,NA\n"
    )
    assert rows(read(content, recording="a")) == [("child/look", 1500, 2500, "")]
    assert rows(read(content, recording="b")) == [("child/look", 2000, 2000, "")]


@pytest.mark.parametrize(
    "content",
    [
        "frame,probability\n0,0.1\n1,0.9\n2,0.8\n3,0.2\n",
        "Frame;Label\n1;0\n2;1\n3;1\n4;0\n",
        "frame_idx,prediction\n0,no_contact\n1,True\n2,Contact\n3,away\n",
        "timestamp,p_contact\n0,0.1\n0.04,0.9\n0.08,0.8\n0.12,0.2\n",
        "0,0.1\n1,0.9\n2,0.8\n3,0.2\n",
        "label\n0\n1\n1\n0\n",
    ],
)
def test_predictions_become_intervals(read, content):
    document = read(content, fps=25)
    assert document.predicted
    assert [row[1:] for row in rows(document)] == [
        (0, 40, "away"),
        (40, 120, "contact"),
        (120, 160, "away"),
    ]


def test_frames_without_a_prediction_are_not_looking_away(read):
    document = read("frame,label\n2,1\n3,1\n4,\n5,1\n8,1\n", fps=10)
    assert [row[1:3] for row in rows(document) if row[3] == "not_visible"] == [
        (0, 200),
        (400, 500),
        (600, 800),
    ]


def test_predictions_need_a_rate_and_one_answer(read):
    with pytest.raises(EcsError, match="--fps"):
        read("frame,label\n0,1\n")
    with pytest.raises(EcsError, match="--column"):
        read("frame,label,pred\n0,1,0\n", fps=25)
    assert rows(read("frame,label,pred\n0,1,0\n", fps=25, column="pred"))[0][3] == "away"


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Dear all,\nsee you.",
        b"\x89PNG\0\0",
        "name,age,height\nx,3,90",
        '<?xml version="1.0"?><a/>',
    ],
)
def test_other_files_are_no_annotations(read, content):
    with pytest.raises(NotAnnotationsError):
        read(content)
