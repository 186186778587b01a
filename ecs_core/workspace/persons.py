"""The persons of each video, and which tracklets are theirs."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.tracks import Ints
from ecs_core.workspace.codings import Coding
from ecs_core.workspace.database import Workspace

AS_LONG = 0.9
"""Whoever is on screen for this share of the longest time ties for the lead."""


@dataclass(frozen=True)
class Person:
    """One individual in one video. An import may create one before any face is found."""

    id: int
    video_id: int
    name: str
    ignored: bool
    """A passer-by, a poster or one of a crowd: left out until the user brings them back."""


class Tracklet(NamedTuple):
    """Frame i of its face video is frame `start_frame` + i of the video."""

    number: int
    start_frame: int
    end_frame: int


def get(workspace: Workspace, person_id: int) -> Person:
    found = _select(workspace, "p.id = ? AND NOT p.retired", person_id)
    if not found:
        cause = "they are not in this workspace, or were merged into someone else"
        raise EcsError(f"person {person_id}", cause, "Choose another.")
    return found[0]


def of_video(workspace: Workspace, video_id: int, *, with_ignored: bool = False) -> list[Person]:
    """The main person, who is longest on screen, comes first; in a tie, the one made first."""
    where = "p.video_id = ? AND NOT p.retired AND (? OR NOT p.ignored)"
    return _select(workspace, where, video_id, with_ignored)


def every(workspace: Workspace) -> list[Person]:
    """Those who are not ignored, in all videos."""
    return _select(workspace, "NOT p.ignored")


def with_faces(workspace: Workspace) -> dict[int, list[Person]]:
    """Those of `every` whom the analysis found, by video id."""
    people = _select(workspace, "NOT p.ignored AND t.person_id IS NOT NULL")
    return {id_: list(group) for id_, group in groupby(people, attrgetter("video_id"))}


def faceless(workspace: Workspace, video_id: int, name: str) -> list[Person]:
    """The person of this name, if an import made them and they have no face yet."""
    people = _select(
        workspace, "p.video_id = ? AND NOT p.retired AND t.person_id IS NULL", video_id
    )
    return [person for person in people if person.name.casefold() == name.casefold()]


def add(workspace: Workspace, video_id: int, name: str, *, ignored: bool = False) -> Person:
    with workspace.write() as db:
        (person_id,) = db.execute(
            "INSERT INTO persons (video_id, name, ignored) VALUES (?, ?, ?) RETURNING id",
            (video_id, name, ignored),
        ).fetchone()
    return Person(person_id, video_id, name, ignored)


def free_name(workspace: Workspace, video_id: int, first: int = 1) -> str:
    """The first name like `person1`, counting from `first`, that nobody in the video has."""
    taken = {p.name.casefold() for p in of_video(workspace, video_id, with_ignored=True)}
    return next(name for name in (f"person{n}" for n in count(first)) if name not in taken)


def update(workspace: Workspace, *people: Person) -> None:
    """Store their names, which they may swap, and whether they are ignored."""
    with workspace.write() as db:
        sql = "UPDATE persons SET name = ?, ignored = ? WHERE id = ? AND NOT retired"
        # Names are unique after each row, so all pass through one that no user can give.
        db.executemany(sql, [(f" {p.id}", p.ignored, p.id) for p in people])
        db.executemany(sql, [(p.name, p.ignored, p.id) for p in people])


def retire(workspace: Workspace, person_id: int, heir_id: int | None = None) -> None:
    """Take a person out of sight. An heir gets their tracklets and codings, binned ones too."""
    with workspace.write() as db:
        if heir_id is not None:
            for table in ("tracklets", "codings"):
                sql = f"UPDATE {table} SET person_id = ? WHERE person_id = ?"
                db.execute(sql, (heir_id, person_id))
            # Someone whom a new analysis lost may still be the heir; a name from an import is not.
            db.execute(
                "UPDATE OR IGNORE person_questions SET other_id = ? WHERE other_id = ?"
                " AND (SELECT length(last_boxes) FROM persons WHERE id = person_id)",
                (heir_id, person_id),
            )
        db.execute("UPDATE persons SET retired = 1, ignored = 1 WHERE id = ?", (person_id,))
        db.execute(
            "DELETE FROM person_questions WHERE ? IN (person_id, other_id) OR person_id = other_id",
            (person_id,),
        )


def keep_edit_time(workspace: Workspace, coding: Coding) -> None:
    """After a coding has followed its person. The time decides which coding results use."""
    with workspace.write() as db:
        db.execute("UPDATE codings SET updated_at = ? WHERE id = ?", (coding.updated_at, coding.id))


def tracklets(workspace: Workspace, person_id: int) -> list[Tracklet]:
    """In time order."""
    rows = workspace.query(
        "SELECT number, start_frame, end_frame FROM tracklets WHERE person_id = ? ORDER BY 2",
        person_id,
    )
    return [Tracklet(*row) for row in rows]


def boxes(workspace: Workspace, person_id: int) -> Ints:
    """(k, 5) frame, left, top, right, bottom: where the person's face was last found."""
    rows = workspace.query("SELECT boxes FROM tracklets WHERE person_id = ?", person_id)
    rows = rows or workspace.query("SELECT last_boxes FROM persons WHERE id = ?", person_id)
    return np.frombuffer(b"".join(blob or b"" for (blob,) in rows), "<i4").reshape(-1, 5)


def replace_tracklets(
    workspace: Workspace, video_id: int, new: Iterable[tuple[Tracklet, int, Ints]]
) -> None:
    """Store a new analysis's tracklets, each with its person's id and its `boxes`."""
    rows = [(video_id, *tracklet, id_, face.astype("<i4").tobytes()) for tracklet, id_, face in new]
    found = {row[4] for row in rows}
    with workspace.write() as db:
        for person in of_video(workspace, video_id, with_ignored=True):
            last = None if person.id in found else boxes(workspace, person.id).tobytes()
            db.execute("UPDATE persons SET last_boxes = ? WHERE id = ?", (last, person.id))
        db.execute("DELETE FROM tracklets WHERE video_id = ?", (video_id,))
        db.executemany(
            "INSERT INTO tracklets (video_id, number, start_frame, end_frame, person_id, boxes)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            rows,
        )


def give_tracklets(workspace: Workspace, person: Person, numbers: Iterable[int]) -> None:
    with workspace.write() as db:
        db.executemany(
            "UPDATE tracklets SET person_id = ? WHERE video_id = ? AND number = ?",
            [(person.id, person.video_id, number) for number in numbers],
        )


def ask(workspace: Workspace, person_id: int, other_id: int) -> None:
    """Note that `other_id` may be the same individual as the earlier `person_id`."""
    with workspace.write() as db:
        db.execute("REPLACE INTO person_questions VALUES (?, ?)", (person_id, other_id))


def dismiss(workspace: Workspace, person_id: int, other_id: int) -> None:
    """The answer was no."""
    with workspace.write() as db:
        sql = "DELETE FROM person_questions WHERE person_id = ? AND other_id = ?"
        db.execute(sql, (person_id, other_id))


def questions(workspace: Workspace, video_id: int) -> list[tuple[Person, Person]]:
    """The pairs that `ask` noted."""
    rows = workspace.query(
        "SELECT person_id, other_id FROM persons p JOIN person_questions ON person_id = p.id"
        " WHERE p.video_id = ? ORDER BY 1, 2",
        video_id,
    )
    return [(get(workspace, first), get(workspace, second)) for first, second in rows]


def _select(workspace: Workspace, where: str, *parameters: object) -> list[Person]:
    rows = workspace.query(
        f"""SELECT p.id, p.video_id, p.name, p.ignored, total(end_frame - start_frame)
        FROM persons p JOIN videos v ON v.id = p.video_id AND v.deleted_at IS NULL
        LEFT JOIN tracklets t ON t.person_id = p.id
        WHERE {where} GROUP BY p.id ORDER BY p.video_id, p.ignored, 5 DESC, p.id""",
        *parameters,
    )
    longest = {(row[1], row[3]): row[4] for row in reversed(rows)}
    rows.sort(key=lambda r: (r[1], r[3], -min(r[4], AS_LONG * longest[r[1], r[3]]), r[0]))
    return [Person(id_, video_id, name, bool(ignored)) for id_, video_id, name, ignored, _ in rows]
