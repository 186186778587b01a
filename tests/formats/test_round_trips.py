import csv
import io
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ecs_core import formats
from ecs_core.formats import Annotation, Document, Tier, reader, writer
from ecs_core.formats.spreadsheet import csv_text, guard, unguard
from ecs_core.labels import Interval, Labels, Span, Target
from ecs_core.workflows.imports.changes import digest

SUFFIXES = [".eaf", ".csv", ".txt", ".TextGrid"]
AWKWARD = ["=1+1", "<script>", "'=1", "-x", "@a", '"q"', "a;b,c", "uncertain", "1.5", "x.eaf", "é"]
names = st.sampled_from([*AWKWARD, "a contact [run b]", "a\tb\nc", " \\u0041"]) | st.text(
    min_size=1, max_size=12
)


@st.composite
def spans(draw):
    edges = sorted(draw(st.sets(st.integers(0, 7_200_000), max_size=12)))
    return [Span(*pair) for pair in pairwise(edges) if draw(st.booleans())]


@st.composite
def labels(draw):
    targets = [
        Target(f"t{number}", name, draw(st.booleans()))
        for number, name in enumerate(draw(st.lists(names, max_size=3, unique=True)), 1)
    ]
    values = st.sampled_from(["contact", "uncertain", "not_visible", *(t.id for t in targets)])
    notes = st.just("") | names
    intervals = [Interval(*span, draw(values), draw(notes)) for span in draw(spans())]
    return Labels(tuple(intervals), tuple(targets), tuple(draw(spans())))


def through(document, suffix):
    path = Path(f"x{suffix}")
    return reader.parse(path, reader.decode(path, writer.render(document, path).encode()))


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(labels(), names, st.sampled_from(["run", "coder"]), names)
@example(Labels(), "=1+1", "run", "<script>")
def test_labels_and_their_source_survive(suffix, labels, person, kind, name):
    tiers = formats.from_labels(labels, person, kind, name, "talk.mp4", 7_200_000)
    (back,) = formats.to_labels(through(Document(Path("x"), tiers), suffix))
    assert (back.person, back.kind, back.name, back.end_ms) == (person, kind, name, 7_200_000)
    assert digest(back.labels) == digest(
        labels if kind == "coder" else replace(labels, reviewed=())
    )


words = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=10
)


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(st.dictionaries(words, st.tuples(spans().filter(bool), words), min_size=1, max_size=4))
def test_any_tiers_survive(suffix, content):
    def rows(document):
        return {tier.name: [row[:3] for row in tier.annotations] for tier in document.tiers}

    tiers = (
        Tier(name, tuple(Annotation(*span, value) for span in own))
        for name, (own, value) in content.items()
    )
    document = Document(Path("x"), tuple(tiers))
    assert rows(through(document, suffix)) == rows(document)


@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".txt", "\t")])
def test_no_cell_is_a_formula(suffix, separator):
    tier = Tier("=1+1", (Annotation(0, 1, "@SUM(A1)"), Annotation(1, 2, '"=2"')), "+cmd|x")
    text = writer.render(Document(Path("x"), (tier,)), Path(f"x{suffix}"))
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell[:1] in tuple("=+-@")]


@given(st.text("'=+-@\" \t1a", max_size=5))
def test_guarding_is_undone_exactly(text):
    assert unguard(guard(text)) == text


def test_numbers_stay_numbers_and_missing_ones_are_empty():
    assert csv_text(["a"], [[-1.5, None, float("nan"), "-1.5", "-a"]]) == "a\r\n-1.5,,,-1.5,'-a\r\n"
