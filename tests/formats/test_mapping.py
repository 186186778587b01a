from dataclasses import replace
from pathlib import Path

import pytest

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.formats import Annotation, Document, MappingError, Tier, TierMap, to_labels
from ecs_core.labels import Labels

ANNOTATIONS = Path(__file__).parents[2] / "annotations"


def tier(name, *rows, **more):
    return Tier(name, tuple(Annotation(*row) for row in rows), **more)


def document(*tiers):
    return Document(Path("x.eaf"), tiers)


def named(labelled):
    return [(*row[:2], labelled.labels.name_of(row.value)) for row in labelled.labels.intervals]


GAZE = tier("look", (0, 400, "g"), (400, 700, "x"), (700, 1000, "?"))
SPEECH = tier("speech", (0, 1000, "hello"))


def test_uncertain_wins_an_overlap_except_in_the_papers_convention():
    paper = document(tier("Host", (0, 600)), tier("uncertain", (400, 1000)), SPEECH)
    assert named(*to_labels(paper)) == [(0, 400, "host"), (400, 1000, "uncertain")]
    assert named(*to_labels(paper, contact_wins=True)) == [(0, 600, "host")]


@pytest.mark.parametrize(
    "tiers",
    [
        [SPEECH],
        [GAZE],
        [tier("host", (0, 900, "so tell me"))],
        [tier("hand", (0, 900, "contact"))],
        [tier("host", (0, 900)), tier("hots", (900, 990))],
    ],
)
def test_nothing_foreign_counts_as_contact_by_default(tiers):
    with pytest.raises(MappingError, match="--contact"):
        to_labels(document(*tiers))


def test_too_many_persons_or_targets_are_refused():
    crowd = (tier("host", (0, 9), participant=str(number)) for number in range(501))
    with pytest.raises(EcsError, match="500 persons"):
        to_labels(document(*crowd))
    words = tier("words", *((number, number + 1, f"w{number}") for number in range(101)))
    with pytest.raises(EcsError, match="101 targets"):
        to_labels(document(words), TierMap(contact="words=*"))


def test_a_mistyped_pattern_does_not_pass_for_a_file_without_contact():
    with pytest.raises(MappingError, match="'look'"):
        to_labels(document(GAZE, SPEECH), TierMap(contact="lok=g", ignore="speech"))


def test_a_tier_with_several_values_is_not_contact_as_a_whole():
    with pytest.raises(MappingError, match="'g', 'x'"):
        to_labels(document(GAZE), TierMap(contact="look"))


def test_values_map_and_the_rest_is_reported_as_looking_away():
    (labelled,) = to_labels(document(GAZE, SPEECH), TierMap(contact="LOOK=g", uncertain="*=?"))
    assert named(labelled) == [(0, 400, "g"), (700, 1000, "uncertain")]
    assert "'x' counted as looking away" in labelled.notes[0]


def test_a_name_with_a_star_means_that_tier_alone():
    tiers = document(tier("*A", (0, 500)), tier("words@A", (500, 900)))
    assert named(*to_labels(tiers, TierMap(contact="*A"))) == [(0, 500, "*A")]


def test_participants_and_annotators_stay_apart():
    tiers = document(
        tier("a1 face", (0, 900), participant="A", annotator="one"),
        tier("a2 face", (0, 800), participant="A", annotator="two"),
        tier("b face", (0, 700), participant="B"),
    )
    found = to_labels(tiers, TierMap(contact="* face", persons="B=person2"))
    assert [(one.person, one.name, one.labels.intervals[0].end_ms) for one in found] == [
        ("A", "one", 900),
        ("A", "two", 800),
        ("person2", "", 700),
    ]


def test_nameless_tiers_of_two_people_are_not_merged():
    tiers = document(tier("a face", (0, 900)), tier("b face", (100, 800)))
    with pytest.raises(MappingError, match="--person"):
        to_labels(tiers, TierMap(contact="* face"))
    assert len(to_labels(tiers, TierMap(contact="* face", persons="b face=person2"))) == 2
    timelines = document(GAZE, tier("look2", (0, 400, "x"), (400, 900, "g")))
    assert [one.person for one in to_labels(timelines, TierMap(contact="*=g"))] == ["look", "look2"]


@pytest.mark.parametrize(
    ("duration_ms", "choice", "reviewed"),
    [
        (4000, "auto", (0, 4000)),
        (4001, "auto", (1000, 3000)),
        (9000, "all", (0, 9000)),
        (4000, "span", (1000, 3000)),
    ],
)
def test_what_counts_as_reviewed(duration_ms, choice, reviewed):
    paper = document(tier("host", (1000, 3000)))
    (labelled,) = to_labels(paper, TierMap(reviewed=choice), duration_ms=duration_ms)
    assert labelled.labels.reviewed == (reviewed,)


def test_one_of_several_exported_sources_can_be_left_out():
    tiers = [formats.from_labels(Labels(), "p", "run", name, "v.mp4", 100) for name in "ab"]
    found = to_labels(document(*tiers[0], *tiers[1]), TierMap(ignore="*[run a]"))
    assert [one.name for one in found] == ["b"]


def test_an_offset_counts_against_our_export_but_not_against_the_files_own_text():
    text = document(tier("host", (0, 500)))
    theirs = replace(text, media=(formats.Medium("a.wav", 7), formats.Medium("v.mp4", 2000)))
    ours = document(*formats.from_labels(Labels(), "p", "run", "a", "v.mp4", 9000))
    assert [one.end_ms for one in formats.on_one_clock(theirs, ours)] == [2500, 9000]
    assert formats.on_one_clock(theirs, text) == (theirs, text)


def test_the_templates_vocabulary_and_the_example_pair_map_by_themselves():
    template = formats.read(ANNOTATIONS / "template.etf").tiers[0]
    values = ["host", "host2", "camera", "contact", "uncertain", "not_visible"]
    text = (ANNOTATIONS / "template.etf").read_text()
    assert text.count("</CVE_VALUE>") == sum(f">{value}</CVE_VALUE>" in text for value in values)
    coded = tier(template.name, *((n, n + 1, value) for n, value in enumerate(values)))
    assert [row[2] for row in named(*to_labels(document(coded, SPEECH)))] == values
    pair = sorted(ANNOTATIONS.glob("example_*"))
    assert [formats.read_labels(path)[0].kind for path in pair] == ["run", ""]


def test_a_contact_column_says_what_each_row_means_also_after_converting(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        "tier,value,start_ms,end_ms,contact\n"
        "gaze,mother,0,100,1\ngaze,host,100,200,0\ngaze,mother,200,300,FALSE\n"
        "gaze,toy,300,400,\ngaze,not visible,400,500,0\nspeech,hello,0,500,\n"
    )
    formats.write(formats.read(path), tmp_path / "b.csv")
    for one in (path, tmp_path / "b.csv"):
        assert named(*formats.read_labels(one)) == [
            (0, 100, "mother"),
            (300, 400, "uncertain"),
            (400, 500, "not_visible"),
        ]
    told = formats.read_labels(path, mapping=TierMap(contact="gaze=host", away="gaze=toy"))
    assert [row[2] for row in named(*told)] == ["mother", "host", "not_visible"]
