import json
import secrets
from urllib.parse import quote

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from ecs_core.labels import Interval, Labels, Patch, Span, Target, apply
from ecs_core.web.review.component import BASE
from ecs_core.workflows import review
from ecs_core.workspace import Workspace, bin, codings, runs, team
from tests.support.server import Server
from tests.support.workspaces import add_person

RUN = Labels((Interval(1000, 2000, "t1"),), (Target("t1", "secret partner"),))
MARK = Patch(added=Labels((Interval(3000, 4000, "contact"),), reviewed=(Span(3000, 4000),)))


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("routes") / "ws")
    with Server(workspace.root) as server:
        yield workspace, server


class Desk:
    """A new person with a run, as one coder's browser reaches them."""

    def __init__(self, app, coder="coder1", *, blind=False, person=None):
        self.workspace, server = app
        self.coder, self.person = coder, person or add_person(self.workspace, seconds=10)
        if not person:
            self.run = runs.add(self.workspace, self.person.id, "default", RUN, np.ones(250), {})
        token = None if coder == "coder1" else team.invite(self.workspace, coder, blind=blind)
        self.client = server.client(token)

    def get(self, name):
        return self.client.get(f"/ecs/persons/{self.person.id}/{name}")

    def post(self, name, data):
        return self.client.post(f"/ecs/persons/{self.person.id}/{name}", content=json.dumps(data))

    def parcel(self, *patches, **fields):
        seen = self.get("coding").json()
        edits = [
            {"key": secrets.token_hex(), "action": "label", "patch": patch.to_json()}
            for patch in patches
        ]
        kept = {name: seen[name] for name in ("coder", "coding_id", "run_id", "blind")}
        return {**kept, "base_revision": seen["revision"], "edits": edits, **fields}

    def save(self, *patches, **fields):
        return self.post("edits", self.parcel(*patches, **fields))

    @property
    def coding(self):
        return codings.find(self.workspace, self.person.id, self.coder)

    @property
    def labels(self):
        return self.coding and codings.labels(self.workspace, self.coding.id)


def test_a_coding_begins_with_the_first_edit_and_only_that_is_reviewed(app):
    desk = Desk(app)
    assert Labels.from_json(desk.get("coding").json()["labels"]) == RUN
    assert desk.coding is None
    assert desk.save(MARK).json() == {"coding_id": desk.coding.id, "revision": 1}
    assert desk.labels == apply(RUN, MARK)
    assert (desk.coding.origin, desk.coding.reviewed_ms) == ("run default", 1000)


def test_a_retry_is_stored_once(app):
    desk = Desk(app)
    parcel = desk.parcel(MARK, MARK.inverse(), MARK)
    first_two = {**parcel, "edits": parcel["edits"][:2]}
    revisions = [desk.post("edits", p).json()["revision"] for p in (first_two, parcel, first_two)]
    assert (revisions, desk.coding.revision) == ([2, 3, 2], 3)


def test_a_stale_tab_is_refused(app):
    desk = Desk(app)
    draft = desk.parcel(MARK)
    desk.save(MARK)
    stale = desk.parcel(MARK.inverse())
    desk.save(MARK.inverse(), MARK)
    assert [desk.post("edits", parcel).status_code for parcel in (draft, stale)] == [409, 409]
    assert desk.coding.revision == 3


def test_a_tab_does_not_edit_a_coding_that_took_the_place_of_its_own(app):
    desk = Desk(app)
    draft = desk.parcel(MARK)
    first = codings.start(desk.workspace, desk.person.id, "coder1", Labels(), origin="a file")
    on_first = desk.parcel(MARK)
    bin.discard(desk.workspace, "coding", first.id)
    codings.start(desk.workspace, desk.person.id, "coder1", Labels(), origin="another file")
    assert [desk.post("edits", parcel).status_code for parcel in (draft, on_first)] == [409, 409]


def test_coders_edit_only_their_own_coding_and_sign_their_edits(app):
    owner = Desk(app)
    owner.save(MARK)
    other = Desk(app, "coder2", person=owner.person)
    assert other.post("edits", owner.parcel(MARK.inverse())).status_code == 403
    assert other.save(MARK.inverse(), coding_id=owner.coding.id, base_revision=1).status_code == 409
    assert other.save(MARK).is_success
    assert owner.coding.revision == 1
    assert {edit.author for edit in codings.history(other.workspace, other.coding.id)} == {"coder2"}


def test_the_owner_corrects_an_imported_coding_under_their_own_name(app):
    owner = Desk(app)
    workspace, person = owner.workspace, owner.person
    imported = codings.start(workspace, person.id, "Zoë", RUN, origin="a file")
    codings.start(workspace, person.id, "unseen", Labels(), origin="nothing", blind=True)
    member = Desk(app, "coder5", person=person)
    member.save(MARK)
    owner.client.headers["ECS-Coder"] = quote("Zoë")
    assert owner.save(MARK).json() == {"coding_id": imported.id, "revision": 1}
    assert codings.history(workspace, imported.id)[-1].author == "coder1"
    for desk, name in [(owner, "coder5"), (owner, "unseen"), (owner, "new"), (member, "Zoë")]:
        desk.client.headers["ECS-Coder"] = quote(name)
        assert desk.get("coding").status_code == 403
        assert desk.post("flags", {"contact": {"secret partner": False}}).status_code == 403
    owner.client.headers["ECS-Coder"] = quote("Zoë")
    assert owner.post("flags", {"contact": {"secret partner": False}}).json() == {"changed": 1}


def test_a_new_name_stays_blind_and_a_tab_under_the_old_one_still_saves(app):
    desk = Desk(app)
    draft = desk.parcel(MARK)
    review.prefer_blind(desk.workspace, team.owner(desk.workspace), True)
    review.rename_owner(desk.workspace, "second pass")
    try:
        assert desk.get("coding").json()["blind"]
        assert desk.post("edits", draft).is_success
        assert desk.labels == apply(RUN, MARK)
    finally:
        review.prefer_blind(desk.workspace, team.owner(desk.workspace), False)
        review.rename_owner(desk.workspace, "coder1")


def test_a_tab_of_another_workspace_saves_nothing_here(app, tmp_path):
    desk = Desk(app)
    parcel = desk.parcel(MARK)
    desk.client.headers["ECS-Workspace"] = review.workspace_key(Workspace(tmp_path / "other"))
    assert (desk.post("edits", parcel).status_code, desk.coding) == (403, None)
    desk.client.headers["ECS-Workspace"] = review.workspace_key(desk.workspace)
    assert desk.post("edits", parcel).is_success


def test_a_blind_coder_gets_no_run_and_no_other_coding_by_any_route(app):
    owner = Desk(app)
    owner.save(MARK)
    assert "confidence" in safetensors.numpy.load(owner.get("measurements").content)
    blind = Desk(app, "coder3", blind=True, person=owner.person)
    seen = blind.get("coding").json()
    assert (seen["lanes"], seen["run_id"], seen["labels"]["intervals"]) == ([], None, [])
    assert safetensors.numpy.load(blind.get("measurements").content) == {}
    for name in ("queue", "refit", "scatter-check", "reannotate"):
        assert blind.post(name, {**Labels().to_json(), "where": None}).status_code == 403
    assert blind.save(MARK, run_id=owner.run.id).status_code == 403
    assert blind.coding is None
    assert blind.save(MARK).is_success
    assert blind.coding.blind


def test_only_a_coding_begun_blind_and_from_nothing_is_recorded_as_blind(app):
    workspace, viewer = app[0], team.Viewer("coder4")
    claimed = Desk(app, "coder4")
    claimed.save(MARK, run_id=None, blind=True)
    review.prefer_blind(workspace, viewer, True)
    from_run = Desk(app, "coder4")
    from_run.save(MARK, run_id=from_run.run.id)
    true = Desk(app, "coder4")
    true.save(MARK)
    review.prefer_blind(workspace, viewer, False)
    assert [desk.coding.blind for desk in (claimed, from_run, true)] == [False, False, True]
    assert true.get("coding").json()["lanes"] == []


def test_times_beyond_the_video_are_refused_and_nothing_is_kept(app):
    desk = Desk(app)
    refused = desk.save(MARK, Patch(added=Labels((Interval(9000, 10_001, "contact"),))))
    assert refused.status_code == 400
    assert "ends at 10000 ms" in refused.json()["error"]
    assert desk.coding is None


def test_an_imported_label_that_overruns_the_video_can_be_deleted_and_brought_back(app):
    desk, long = Desk(app), Labels((Interval(9000, 10_015, "contact"),))
    codings.start(desk.workspace, desk.person.id, "coder1", long, origin="a file")
    assert desk.save(Patch(removed=long), Patch(added=long)).is_success


def test_another_persons_run_is_no_start(app):
    assert Desk(app).save(MARK, run_id=Desk(app).run.id).status_code == 400


@pytest.mark.parametrize("name", ["..%2Fmedia_routes.py", "package.json", "nothing.js"])
def test_only_the_editors_modules_are_served(app, name):
    with app[1].client() as client:
        assert "export function mount" in client.get(f"{BASE}/main.js").text
        assert not any(
            word in client.get(f"{BASE}/{name}").text for word in ("ROUTES", '"private"')
        )


odd = st.sampled_from(
    [None, True, -1, 2**63, 10**30, 1.5, float("nan"), "", "\ud800", "t0", [], {}]
)
times = st.lists(st.integers(0, 11).map(lambda s: s * 1000), min_size=2, max_size=2).map(sorted)
intervals = st.builds(
    lambda span, value, note: [*span, value, note],
    times,
    st.sampled_from(["t1", "t2", "contact", "uncertain"]),
    st.text(max_size=3),
)
targets = st.sampled_from([["t1", "secret partner", True, [], None], ["t2", "=1+1", False, [], 1]])
rows = st.fixed_dictionaries(
    {
        "intervals": st.lists(st.just([1000, 2000, "t1", ""]) | intervals, max_size=2),
        "targets": st.lists(targets, max_size=1),
        "reviewed": st.lists(times, max_size=2),
    }
)


def places(node):
    """Each container in some JSON, with each of its keys."""
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
    return [place for key in keys for place in [(node, key), *places(node[key])]]


def test_a_fuzzed_edit_gets_a_clear_error_or_the_right_result(app):
    desk, outcomes = Desk(app), set()

    @hypothesis_settings(max_examples=150)
    @given(st.just(Labels().to_json()) | rows, rows, st.data())
    def fuzz(removed, added, data):
        if desk.coding:
            bin.discard(desk.workspace, "coding", desk.coding.id)
        parcel = desk.parcel(MARK)
        parcel["edits"][0]["patch"] = json.loads(json.dumps({"removed": removed, "added": added}))
        if data.draw(st.booleans()):
            spots = places(parcel)
            node, key = spots[data.draw(st.integers(0, len(spots) - 1))]
            node[key] = data.draw(odd)
        answer = desk.post("edits", parcel)
        outcomes.add(answer.status_code)
        if answer.is_success:
            start = RUN if parcel["run_id"] else Labels()
            patch = Patch.from_json(parcel["edits"][0]["patch"])
            for part in ("intervals", "targets", "reviewed"):
                was, out, new = (set(getattr(x, part)) for x in (start, patch.removed, patch.added))
                assert out <= was
                assert set(getattr(desk.labels.check(), part)) == was - out | new
            assert all(row.end_ms <= 10_000 for row in desk.labels.intervals + desk.labels.reviewed)
        else:
            assert answer.status_code in (400, 403, 409)
            assert ": " in answer.json()["error"]
            assert desk.coding is None

    fuzz()
    assert {200, 400, 409} <= outcomes


@pytest.mark.parametrize("body", [b"", b"\xff\xfe", b"[" * 100_000, b"null"], ids=len)
def test_a_body_that_is_no_edit_gets_a_clear_error(app, body):
    desk = Desk(app)
    answer = desk.client.post(f"/ecs/persons/{desk.person.id}/edits", content=body)
    assert (answer.status_code, answer.json()["error"][:8]) == (400, "request:")
