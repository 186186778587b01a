import pytest

from ecs_core.errors import EcsError
from ecs_core.models.fsfnet import image_list


def listing(folder, classes, separator=",", head="", encoding="utf-8"):
    rows = []
    for number, name in enumerate(classes * 10):
        (folder / f"{number}.jpg").touch()
        rows.append(f"{number}.jpg{separator}{name}\r\n")
    (folder / "list.csv").write_text(head + "".join(rows), encoding, newline="")
    return folder / "list.csv"


@pytest.mark.parametrize(
    ("classes", "saved"),
    [
        (["none", "left", "frontal", "right"], {}),
        (["0", "1", "2", "3"], {"head": "image,class\n"}),
        (["a,0", "a,1", "b,2", "b,3"], {"head": "image,Video,Label\n"}),
        (
            ["None", "LEFT", "Frontal", "right"],
            {"separator": ";", "head": "My faces\n\nname;class\n"},
        ),
        (["0", "1", "2", "3"], {"separator": "\t", "encoding": "utf-16"}),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, classes, saved):
    path = listing(tmp_path, classes, **saved)
    assert [one.classes[0] for one in image_list.read(path)] == [0, 1, 2, 3] * 10
    assert image_list.class_count(path) == 4


def test_zeros_and_ones_are_two_classes(tmp_path):
    assert image_list.class_count(listing(tmp_path, ["0", "1"])) == 2


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        (["none", "up"], "line 2: its class is 'up'"),
        (["contact"], "at least two classes"),
        (["none", "contact", "left"], "both contact and directions"),
    ],
)
def test_a_wrong_list_is_refused_with_its_cause(tmp_path, classes, message):
    with pytest.raises(EcsError, match=message):
        image_list.read(listing(tmp_path, classes))
