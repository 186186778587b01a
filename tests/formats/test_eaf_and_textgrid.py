import shutil
from pathlib import Path

import pympi
import pytest
import xmlschema
from praatio import textgrid

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.formats import Annotation, Document, Tier, reader
from ecs_core.formats.eaf import copies
from ecs_core.labels import Interval, Labels, Span, Target
from tests.support.elan import eaf_text

LABELS = Labels(
    (
        Interval(0, 900, "t1", "a note"),
        Interval(900, 1500, "uncertain"),
        Interval(2000, 2001, "t2"),
    ),
    (Target("t1", "<host> & co"), Target("t2", "notes", contact=False)),
    (Span(0, 1500),),
)
TIERS = formats.from_labels(LABELS, "person1", "coder", "a", "my talk.mp4", 3000)
ANNOTATIONS = Path(__file__).parents[2] / "annotations"


def rows(tiers):
    return {tier.name: [row[:3] for row in tier.annotations] for tier in tiers}


def parse(text):
    return reader.parse(Path("x"), text)


@pytest.fixture
def written(tmp_path):
    path = tmp_path / "out" / "talk.eaf"
    link = formats.link(tmp_path / "my talk.mp4", path.parent)
    formats.write(Document(path, TIERS, (link,)), path)
    return path


def test_pympi_reads_the_same_intervals_and_the_links(written):
    second = pympi.Elan.Eaf(str(written))
    assert {name: second.get_annotation_data_for_tier(name) for name in second.tiers} == rows(TIERS)
    assert second.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "../my talk.mp4"
    assert second.media_descriptors[0]["MIME_TYPE"] == "video/mp4"
    assert ("lastUsedAnnotationId", "6") in second.properties


def test_written_files_and_the_template_are_valid(written, test_data, tmp_path):
    schema = xmlschema.XMLSchema(test_data / "elan" / "EAFv3.0.xsd")
    schema.validate(written)
    schema.validate(shutil.copy(ANNOTATIONS / "template.etf", tmp_path / "template.xml"))
    for path in (test_data / "elan").glob("*.eaf"):
        formats.write(formats.read(path), tmp_path / path.name)
        schema.validate(tmp_path / path.name)
        copy = copies.with_ours(reader.load(path), TIERS)
        assert rows(parse(copy).tiers) == rows(formats.read(path).tiers) | rows(TIERS)
        assert schema.is_valid(copy) == schema.is_valid(path), path


def test_exporting_into_a_copy_again_replaces_only_our_tiers():
    theirs = {"speech": [(100, 200, "hello")]}
    once = copies.with_ours(eaf_text(theirs), TIERS)
    newer = formats.from_labels(Labels(), "person1", "coder", "a", "my talk.mp4", 3000)
    assert rows(parse(copies.with_ours(once, newer)).tiers) == theirs | rows(newer)


def test_the_writer_refuses_overlaps_and_existing_files(written):
    tier = Tier("gaze", (Annotation(0, 10), Annotation(5, 20)))
    with pytest.raises(EcsError, match="overlaps"):
        formats.write(Document(written, (tier,)), written.with_name("other.eaf"))
    with pytest.raises(EcsError, match="--overwrite"):
        formats.write(Document(written, TIERS), written)


def test_slots_without_a_time_are_spread_evenly():
    text = eaf_text({"words": [(0, 1, "a"), (2, 3, "b"), (4, 900, "c")]})
    for slot, time_ms in (("ts3", "ts2"), ("ts5", "ts4")):
        text = text.replace(f'REF1="{slot}"', f'REF1="{time_ms}"')
    text = text.replace(' TIME_VALUE="1"', "").replace(' TIME_VALUE="3"', "")
    assert rows(parse(text).tiers) == {"words": [(0, 300, "a"), (300, 600, "b"), (600, 900, "c")]}


def with_children(*children):
    body = "".join(
        f"<ANNOTATION><REF_ANNOTATION {attributes}><ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>"
        "</REF_ANNOTATION></ANNOTATION>"
        for attributes, value in children
    )
    tier = f'<TIER TIER_ID="parts" PARENT_REF="whole">{body}</TIER>'
    return eaf_text({"whole": [(100, 300, "w")]}).replace("<LINGUISTIC_TYPE ", f"{tier}<X ")


def test_subdivisions_share_their_parent_in_the_order_of_their_chain():
    text = with_children(
        ('ANNOTATION_ID="c2" ANNOTATION_REF="a2" PREVIOUS_ANNOTATION="c1"', "second"),
        ('ANNOTATION_ID="c1" ANNOTATION_REF="a2"', "first"),
    )
    assert rows(parse(text).tiers)["parts"] == [(100, 200, "first"), (200, 300, "second")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_children(('ANNOTATION_ID="c" ANNOTATION_REF="c"', "")), "no times, nor a parent"),
        (eaf_text({"g": [(0, 50, ""), (40, 90, "")]}), "line 12: .* overlaps the one on line 11"),
        (eaf_text({"g": [(50, 40, "")]}), "line 9: .* reversed"),
        (eaf_text({"g": [(0, "1.5", "")]}), "line 6: TIME_VALUE is '1.5'"),
        (eaf_text({"g": [(0, 50, "")]})[:-40], "damaged or cut short"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT/>', "DTD or XML entities"),
    ],
)
def test_a_damaged_elan_file_is_refused(text, message):
    with pytest.raises(EcsError, match=message):
        parse(text)


def test_praatio_reads_our_textgrid_and_we_read_its_short_form(tmp_path):
    tiers = (Tier("host", (Annotation(100, 250),)), Tier("p", (Annotation(50, 50, 'a "b"'),)))
    formats.write(Document(tmp_path, tiers), tmp_path / "long.TextGrid")
    grid = textgrid.openTextgrid(str(tmp_path / "long.TextGrid"), includeEmptyIntervals=False)
    assert [tuple(entry) for entry in grid.getTier("host").entries] == [(0.1, 0.25, "host")]
    grid.save(str(tmp_path / "short.TextGrid"), "short_textgrid", includeBlankSpaces=True)
    assert rows(formats.read(tmp_path / "short.TextGrid").tiers)["host"] == [(100, 250, "host")]
    assert rows(formats.read(tmp_path / "long.TextGrid").tiers)["p"] == [(50, 50, 'a "b"')]


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ('2\n0 1 "a"', "cut short"),
        ('1\n0 1 "a"\n1 2 "b"', "more items"),
        ('1\n-1 1 "a"', "negative"),
    ],
)
def test_a_damaged_textgrid_is_refused(items, message):
    head = 'File type = "ooTextFile"\n"TextGrid"\n0 2 <exists> 1\n"IntervalTier" "g" 0 2 '
    with pytest.raises(EcsError, match=f"line .*{message}"):
        parse(head + items)
