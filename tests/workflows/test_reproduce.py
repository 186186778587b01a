import numpy as np
import pytest

from ecs_core.errors import EcsError
from ecs_core.labels import CONTACT, Interval, Labels, Span
from ecs_core.workflows.reproduce import reproduce
from ecs_core.workflows.training import inputs, references
from ecs_core.workspace import codings, persons
from tests.support.learning import TINY_MSTCN


@pytest.fixture
def published(analysed, tmp_path):
    """Files in the authors' layout: a tracklet on the face, one beside it, and one unlisted."""
    track = inputs.subject(analysed, persons.every(analysed)[0]).track
    folder = tmp_path / "authors"
    (inside := folder / "tracklets" / "id1" / "sample").mkdir(parents=True)
    boxes = track.box_px / np.tile(track.size_px, 2)
    np.savez(inside / "000.npz", start_frame=0, bbx=boxes[:300])
    np.savez(inside / "001.npz", start_frame=400, bbx=np.zeros((100, 4)))
    np.savez(inside / "002.npz", start_frame=510, bbx=boxes[510:520])
    (folder / "tracklets" / "test_tracklet_list.csv").write_text(
        "id,video,tracklet,start,end\nid1,sample_fps25,000.npz,0,300\n"
        "id1,sample_fps25,001.npz,400,500\nid2,absent_fps25,000.npz,0,100\n"
    )
    (folder / "id1").mkdir()
    (folder / "id1" / "sample.txt").write_text("host\t\t1.0\t4.96\t\nuncertain\t\t6.0\t7.0\t\n")
    return folder


def test_the_authors_files_give_all_rows_of_the_three_tables(analysed, published):
    found = reproduce(analysed, authors=published, changes=TINY_MSTCN)
    first, second, third = found.tables.values()
    assert (len(first), len(second)) == (4, 5)
    assert (first[0].method, first[0].values["accuracy"]) == ("Always contact", 25)
    assert first[-1].values == second[-1].values == third[0].values
    assert first[-1].seen == "yes"
    assert [row.tracklets for row in third] == [2, 1, 0, 0]
    assert "1 of the authors' 2 videos" in found.markdown()
    assert codings.coders(analysed) == [references.AUTHORS]


def test_only_reviewed_stretches_of_4_s_are_references(analysed):
    with pytest.raises(EcsError, match="no analysed video has 4 s of reference labels"):
        reproduce(analysed)
    coded = Labels((Interval(0, 2000, CONTACT),), reviewed=(Span(0, 5000), Span(9000, 11_000)))
    codings.start(analysed, persons.every(analysed)[0].id, "ann", coded, origin="")
    (tracklet,) = references.of_coder(analysed, None).tracklets
    assert (tracklet.seconds, tracklet.states.sum()) == (5, 50)
