"""The targets of many runs or codings at once, without loading their labels."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from ecs_core.labels import Target
from ecs_core.workspace.database import Workspace


def of(
    workspace: Workspace, table: Literal["runs", "codings"], ids: Iterable[int]
) -> defaultdict[int, list[Target]]:
    """By the run's or coding's id. The outlines are left out."""
    rows = workspace.query(
        "SELECT owner.id, json_extract(t.value, '$[0]'), json_extract(t.value, '$[1]'),"
        " json_extract(t.value, '$[2]'), json_extract(t.value, '$[4]')"
        f" FROM {table} owner, json_each(owner.labels, '$.targets') t"
        " WHERE owner.id IN (SELECT value FROM json_each(?))",
        json.dumps(list(ids)),
    )
    found = defaultdict(list)
    for owner_id, target_id, name, contact, person_id in rows:
        found[owner_id].append(Target(target_id, name, bool(contact), (), person_id))
    return found
