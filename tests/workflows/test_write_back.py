"""Corrections go back into copies of the user's ELAN files, in their own tiers and words."""

from dataclasses import replace
from functools import partial

import pympi
import pytest
import xmlschema

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.formats import TierMap
from ecs_core.labels import Interval, Labels, Span, Target, paint
from ecs_core.workflows.export import export
from ecs_core.workflows.importing import import_annotations
from ecs_core.workspace import codings, persons
from tests.support.elan import add_video, eaf_text

BLICK = [(0, 2000, "weg"), (2000, 5000, "Mutter"), (5000, 6000, "Boden"), (6000, 9000, "weg")]
MAPPING = TierMap(contact="Blick=Mutter", uncertain="Blick=unklar")


def lab_file(path, rows=BLICK, origin_ms=0, dependent=False):
    """Written by pympi, with a vocabulary."""
    eaf = pympi.Elan.Eaf()
    eaf.add_linked_file("file:///talk.mp4", mimetype="video/mp4", time_origin=str(origin_ms))
    eaf.add_language("und")
    eaf.add_controlled_vocabulary("words")
    for value in ("weg", "Mutter", "Boden", "unklar"):
        eaf.add_cv_entry("words", f"cv_{value}", [(value, "und", None)])
    coded = {"LINGUISTIC_TYPE_ID": "coded", "CONTROLLED_VOCABULARY_REF": "words"}
    eaf.add_linguistic_type("coded", param_dict=coded)
    eaf.add_tier("Blick", "coded", part="P01", ann="KM")
    eaf.add_tier("speech")
    eaf.add_annotation("speech", 100, 700, "hallo")
    for row in rows:
        eaf.add_annotation("Blick", *row)
    if dependent:
        eaf.add_linguistic_type("about", "Symbolic_Association", timealignable=False)
        eaf.add_tier("comment", "about", parent="Blick")
        eaf.add_ref_annotation("comment", "Blick", 3000, "sure?")
    path.parent.mkdir(exist_ok=True)
    eaf.to_file(str(path))
    return path


def correct(workspace, *changes):
    coding = codings.every(workspace)[0]
    for start, end, value in changes:
        how = partial(paint, where=[(start, end)], value=value)
        codings.change(workspace, coding.id, how, author="x", action="paint")


def written_back(workspace, folder, **options):
    result = export(workspace, folder / "out", "eaf", write_back=True, overwrite=True, **options)
    assert not result.failures
    tiers = formats.read(result.files[0].path).tiers
    return result, {tier.name: [row[:3] for row in tier.annotations] for tier in tiers}


@pytest.fixture(autouse=True)
def talk(workspace):
    return add_video(workspace, "talk.mp4", people=1)


@pytest.mark.parametrize("origin_ms", [0, 1000])
def test_only_what_was_corrected_changes(workspace, tmp_path, origin_ms):
    path = lab_file(tmp_path / "P01_coded_KM.eaf", origin_ms=origin_ms)
    import_annotations(path, workspace, mapping=MAPPING)
    result, tiers = written_back(workspace, tmp_path)
    assert (result.files[0].holds, tiers["Blick"]) == ("Blick: unchanged", BLICK)

    changes = [(1500, 2000, "t1"), (4000, 5000, None), (7000, 7500, "uncertain")]
    correct(workspace, *((start + origin_ms, end + origin_ms, to) for start, end, to in changes))
    result, tiers = written_back(workspace, tmp_path)
    (file,) = result.files
    assert (file.path.name, file.holds) == (path.name, "Blick: 2.0 s corrected (coder KM)")
    assert tiers == {
        "default": [],
        "speech": [(100, 700, "hallo")],
        "Blick": [
            (0, 1500, "weg"),
            (1500, 4000, "Mutter"),
            (4000, 5000, "weg"),
            (5000, 6000, "Boden"),
            (6000, 7000, "weg"),
            (7000, 7500, "unklar"),
            (7500, 9000, "weg"),
        ],
    }
    before, after = pympi.Elan.Eaf(str(path)), pympi.Elan.Eaf(str(file.path))
    assert after.get_parameters_for_tier("Blick") == before.get_parameters_for_tier("Blick")
    assert after.controlled_vocabularies == before.controlled_vocabularies
    assert 'CVE_REF="cv_unklar"' in file.path.read_text()
    assert [entry.outcome for entry in import_annotations(file.path, workspace).entries] == [
        "unchanged"
    ]


def test_a_tier_that_others_depend_on_stays_beside_the_corrected_one(workspace, tmp_path):
    import_annotations(lab_file(tmp_path / "a.eaf", dependent=True), workspace, mapping=MAPPING)
    correct(workspace, (2000, 5000, None))
    _, tiers = written_back(workspace, tmp_path)
    assert tiers["Blick"][0] == (0, 5000, "weg")
    assert tiers["comment"] == [(2000, 5000, "sure?")]
    assert [rows for name, rows in tiers.items() if name.startswith("Blick before")] == [BLICK]


def test_a_rare_word_is_not_used_where_looking_away_is_mostly_a_gap(workspace, tmp_path):
    rows = [(0, 5000, "Mutter"), (5000, 6000, "Boden")]
    import_annotations(lab_file(tmp_path / "a.eaf", rows), workspace, mapping=MAPPING)
    correct(workspace, (0, 1000, None))
    assert written_back(workspace, tmp_path)[1]["Blick"] == [(1000, 5000, "Mutter"), rows[1]]


@pytest.mark.parametrize(("rare", "written"), [("away", "away"), ("floor", "toy")])
def test_of_several_words_for_looking_away_the_plain_one_is_used(
    workspace, tmp_path, rare, written
):
    rows = [(0, 5000, "Mutter"), (5000, 9000, "toy"), (9000, 10_000, rare)]
    (tmp_path / "talk.eaf").write_text(eaf_text({"Blick": rows}))
    import_annotations(tmp_path / "talk.eaf", workspace, mapping=MAPPING)
    correct(workspace, (0, 1000, None))
    result, tiers = written_back(workspace, tmp_path)
    assert tiers["Blick"][0] == (0, 1000, written)
    assert any("'toy' was written" in note for note in result.notes) == (written == "toy")


def test_tiers_that_are_their_own_label_gain_the_ones_that_they_lack(workspace, tmp_path):
    (tmp_path / "talk.eaf").write_text(eaf_text({"host": [(0, 9000, "")]}))
    import_annotations(tmp_path / "talk.eaf", workspace)
    correct(workspace, (0, 1000, "uncertain"), (8000, 9000, None))
    result, tiers = written_back(workspace, tmp_path)
    assert tiers == {"host": [(1000, 8000, "")], "uncertain": [(0, 1000, "")]}
    assert "no word for 'uncertain'" in result.notes[0]


def test_a_new_tier_never_takes_the_place_of_one_that_was_not_imported(workspace, tmp_path):
    theirs = {"host": [(0, 9000, "")], "uncertain": [(0, 50, "the sound")]}
    (tmp_path / "talk.eaf").write_text(eaf_text(theirs))
    import_annotations(tmp_path / "talk.eaf", workspace, mapping=TierMap(ignore="uncertain"))
    correct(workspace, (9000, 9500, "uncertain"))
    result, tiers = written_back(workspace, tmp_path)
    assert tiers == theirs | {"uncertain@person1": [(9000, 9500, "")]}
    (read,) = formats.read_labels(result.files[0].path, mapping=TierMap(ignore="uncertain"))
    assert read.labels.intervals[-1] == Interval(9000, 9500, "uncertain")


def test_another_coders_labels_go_in_only_where_reviewed_and_when_chosen(workspace, tmp_path):
    import_annotations(lab_file(tmp_path / "a.eaf"), workspace, mapping=MAPPING)
    machine = Labels((Interval(0, 10_000, "t1"),), (Target("t1", "mutter"),), (Span(0, 1000),))
    codings.start(workspace, persons.every(workspace)[0].id, "JS", machine, origin="a run")
    result, tiers = written_back(workspace, tmp_path)
    assert tiers["Blick"] == BLICK
    assert "'JS' also coded" in result.notes[0]
    result, tiers = written_back(workspace, tmp_path, coder="JS")
    assert tiers["Blick"] == [(0, 1000, "Mutter"), (1000, 2000, "weg"), *BLICK[1:]]
    assert "6.0 s differ but are not reviewed" in result.notes[0]


def test_two_coders_files_each_get_their_own_and_never_replace_an_original(workspace, tmp_path):
    for coder, rows in (("one", BLICK), ("two", BLICK[1:])):
        path = lab_file(tmp_path / coder / "a.eaf", rows)
        import_annotations(path, workspace, coder=coder, mapping=MAPPING)
    result, _ = written_back(workspace, tmp_path)
    assert [(file.path.name, file.holds) for file in result.files] == [
        ("one_a.eaf", "Blick: unchanged"),
        ("two_a.eaf", "Blick: unchanged"),
    ]
    own = export(workspace, path.parent, "eaf", coder="two", write_back=True, overwrite=True)
    assert "your own file" in own.failures[0].cause


def test_untouched_annotations_keep_their_ids_and_dependents(workspace, tmp_path):
    path = lab_file(tmp_path / "a.eaf", dependent=True)
    import_annotations(path, workspace, mapping=MAPPING)
    correct(workspace, (7000, 7500, "t1"))
    result, tiers = written_back(workspace, tmp_path)
    assert list(tiers) == ["default", "Blick", "speech", "comment"]
    before, after = (pympi.Elan.Eaf(str(one)) for one in (path, result.files[0].path))
    *untouched, _ = before.tiers["Blick"][0].items()
    assert list(after.tiers["Blick"][0].items())[:3] == untouched
    assert len(after.timeslots) == 2 * (len(tiers["Blick"]) + 1)


def test_a_retired_tier_is_not_read_again(workspace, tmp_path):
    mapping = TierMap(contact="Blick*=Mutter")
    import_annotations(lab_file(tmp_path / "a.eaf", dependent=True), workspace, mapping=mapping)
    correct(workspace, (2000, 3000, None))
    (copy,) = written_back(workspace, tmp_path)[0].files
    (read,) = formats.read_labels(copy.path, mapping=mapping)
    assert [row.span for row in read.labels.intervals] == [(3000, 5000)]


def test_a_renamed_target_keeps_the_files_word_and_a_new_one_does_not(workspace, tmp_path):
    import_annotations(lab_file(tmp_path / "a.eaf"), workspace, mapping=MAPPING)
    rename = partial(replace, targets=(Target("t1", "mother"), Target("t2", "father")))
    codings.change(workspace, codings.every(workspace)[0].id, rename, author="x", action="rename")
    assert written_back(workspace, tmp_path)[1]["Blick"] == BLICK
    correct(workspace, (2000, 3000, "t2"))
    rows = written_back(workspace, tmp_path)[1]["Blick"]
    assert rows[1:3] == [(2000, 3000, "father"), (3000, 5000, "Mutter")]


@pytest.mark.parametrize(
    ("value", "mapping", "expected"),
    [
        ("Face", TierMap(contact="* Face"), ("uncertain", "")),
        ("mum", TierMap(contact="A Face=*"), ("uncertain", "")),
        ("g", TierMap(contact="*=g"), ("A Face", "uncertain")),
        ("g", TierMap(contact="*=g", uncertain="* Face=?"), ("A Face", "?")),
    ],
)
def test_uncertain_is_written_so_that_it_reads_back(workspace, tmp_path, value, mapping, expected):
    (tmp_path / "talk.eaf").write_text(eaf_text({"A Face": [(0, 9000, value)]}))
    import_annotations(tmp_path / "talk.eaf", workspace, mapping=mapping)
    correct(workspace, (0, 1000, "uncertain"))
    result, tiers = written_back(workspace, tmp_path)
    assert tiers[expected[0]][0] == (0, 1000, expected[1])
    (again,) = import_annotations(result.files[0].path, workspace, mapping=mapping).entries
    assert again.outcome == "unchanged"


def test_a_second_import_of_the_file_does_not_undo_a_correction(workspace, tmp_path):
    path = lab_file(tmp_path / "a.eaf")
    for coder in ("first", "second"):
        import_annotations(path, workspace, coder=coder, mapping=MAPPING)
    correct(workspace, (2000, 3000, None))
    assert (3000, 5000, "Mutter") in written_back(workspace, tmp_path)[1]["Blick"]


@pytest.mark.parametrize("blind", [False, True])
def test_a_second_opinion_is_no_correction(workspace, tmp_path, blind):
    path = lab_file(tmp_path / "a.eaf")
    import_annotations(path, workspace, mapping=replace(MAPPING, reviewed="span"))
    if blind:
        nothing, person = Labels(reviewed=(Span(0, 10_000),)), persons.every(workspace)[0]
        codings.start(workspace, person.id, "JS", nothing, origin="nothing", blind=True)
    else:
        (tmp_path / "talk.txt").write_text("host\t\t1.0\t9.0\t\n")
        import_annotations(tmp_path / "talk.txt", workspace, coder="JS")
    result, tiers = written_back(workspace, tmp_path)
    assert tiers["Blick"] == BLICK
    assert "'JS' also coded" in result.notes[0]


def test_work_in_elan_since_the_import_is_kept_or_named(workspace, tmp_path):
    path = lab_file(tmp_path / "a.eaf")
    import_annotations(path, workspace, mapping=MAPPING)
    path.write_text(path.read_text().replace("hallo", "hallo du"))
    assert written_back(workspace, tmp_path)[1]["speech"] == [(100, 700, "hallo du")]
    path.write_text(path.read_text().replace(">Boden<", ">Mutter<"))
    result, tiers = written_back(workspace, tmp_path)
    assert tiers["Blick"] == BLICK
    assert "Import it again" in result.notes[0]


def test_labels_from_no_elan_file_are_refused(workspace, tmp_path):
    (tmp_path / "talk.txt").write_text("host\t\t1.0\t9.0\t\n")
    import_annotations(tmp_path / "talk.txt", workspace)
    with pytest.raises(EcsError, match="Import the ELAN files"):
        written_back(workspace, tmp_path)


def test_a_real_file_stays_valid_and_keeps_its_other_tiers(workspace, test_data, tmp_path):
    path = test_data / "elan" / "eaf_gaze_eac_dyad_origin.eaf"
    mapping = TierMap(contact="HI Face")
    assert not import_annotations(
        path, workspace, mapping=mapping, without_videos=True, video="x", offset_ms=0
    ).failures
    correct(workspace, (0, 60_000, None))
    result, tiers = written_back(workspace, tmp_path)
    before = {t.name: [row[:3] for row in t.annotations] for t in formats.read(path).tiers}
    assert tiers.pop("HI Face")[0][0] >= 60_000 > before.pop("HI Face")[0][0]
    assert tiers == before
    xmlschema.XMLSchema(test_data / "elan" / "EAFv3.0.xsd").validate(result.files[0].path)


@pytest.mark.parametrize(
    ("end_ms", "crop", "ending"),
    [
        (10_030, False, [(0, 10_030, "weg")]),
        (15_000, True, [(0, 10_000, "weg"), (10_000, 15_000, "Mutter")]),
    ],
)
def test_a_corrected_ending_leaves_no_sliver(workspace, tmp_path, end_ms, crop, ending):
    path = lab_file(tmp_path / "talk.eaf", [(0, 9000, "weg"), (9000, end_ms, "Mutter")])
    import_annotations(path, workspace, mapping=MAPPING, crop=crop)
    correct(workspace, (9000, 10_000, None))
    assert written_back(workspace, tmp_path)[1]["Blick"] == ending


def test_not_visible_takes_the_files_word_for_uncertain(workspace, tmp_path):
    rows = [(0, 400, "unklar"), (400, 9000, "weg"), (9000, 10_000, "Mutter")]
    import_annotations(lab_file(tmp_path / "talk.eaf", rows), workspace, mapping=MAPPING)
    correct(workspace, (200, 600, "not_visible"))
    result, tiers = written_back(workspace, tmp_path)
    assert tiers["Blick"] == [(0, 600, "unklar"), (600, 9000, "weg"), rows[2]]
    assert not result.notes
