import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from ecs_core.errors import EcsError
from ecs_core.labels import Labels
from ecs_core.models import card as cards
from ecs_core.models.features import COLUMNS
from ecs_core.models.mstcn.network import MSTCN
from ecs_core.workflows import models
from ecs_core.workspace import Workspace, runs
from tests.support.workspaces import add_person


def save_svm(workspace, name, offset=0.0):
    card = cards.Card(name, "svm", {}, "landmarks", 25, {"digest": "labels"})
    return models.save(workspace, card, {"slope": np.ones(COLUMNS), "offset": np.array([offset])})


def names(workspace):
    return sorted(card.name for card in models.list_models(workspace).cards)


def test_names_never_become_paths_or_collide(workspace):
    tricky = ["../../out", "/etc/x", "a b", "a-b", "A-B", "<script>", "=1+1", "模型", "CON"]
    for name in tricky:
        models.check_name(workspace, name, overwrite=False)
        save_svm(workspace, name)
        assert models.model_file(workspace, name).parent == workspace.root / "models"
    assert names(workspace) == sorted(tricky)


@pytest.mark.parametrize("name", ["", " x", "a\nb", "x" * 81, "default", "imported", "taken"])
def test_unusable_and_taken_names_are_refused(workspace, name):
    save_svm(workspace, "taken")
    runs.add(workspace, add_person(workspace).id, "imported", Labels(), None, {})
    with pytest.raises(EcsError):
        models.check_name(workspace, name, overwrite=False)


def test_a_model_moves_to_another_workspace_whole(workspace, tmp_path):
    card, other = save_svm(workspace, "mine"), Workspace(tmp_path / "other")
    file = models.export_model(workspace, "mine", tmp_path / "out")
    assert models.import_model(other, file) == card
    with pytest.raises(EcsError, match="a model of this name exists"):
        models.import_model(other, file)
    with pytest.raises(EcsError, match="this file exists"):
        models.export_model(workspace, "mine", file)
    models.import_model(other, file, "second")
    assert names(other) == ["mine", "second"]


def test_deleted_and_replaced_models_can_be_brought_back(workspace):
    checksums = {save_svm(workspace, "mine", offset).checksum for offset in (1.0, 2.0)}
    binned = models.delete_model(workspace, "mine")
    assert names(workspace) == []
    back = [models.import_model(workspace, p, p.stem) for p in binned.parent.iterdir()]
    assert {card.checksum for card in back} == checksums


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-3] + b"xyz", lambda b: b"text" * 99]
)
def test_a_damaged_model_gets_a_clear_error(workspace, tmp_path, damage):
    save_svm(workspace, "mine")
    file = tmp_path / "broken.safetensors"
    file.write_bytes(damage(models.model_file(workspace, "mine").read_bytes()))
    with pytest.raises(EcsError, match=r"broken\.safetensors: .*damaged"):
        models.import_model(workspace, file, "other")
    assert names(workspace) == ["mine"]


def test_a_checkpoint_with_code_is_refused_and_not_run(workspace, tmp_path):
    class Code:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"weights": Code()}, tmp_path / "code.pt")
    with pytest.raises(EcsError, match="holds code"):
        models.import_model(workspace, tmp_path / "code.pt")
    assert not (tmp_path / "ran").exists()


def test_a_foreign_checkpoint_must_be_a_whole_mstcn(workspace, tmp_path):
    state, file = MSTCN(2048).state_dict(), tmp_path / "theirs.model"
    torch.save(state, file)
    card = models.import_model(workspace, file)
    assert (card.name, card.seen, card.features) == (
        "theirs",
        None,
        "a gaze network with 2048 features",
    )
    torch.save(state | {"Rs.3.conv_out.bias": torch.zeros(5)}, file)
    with pytest.raises(EcsError, match=r"Rs\.3\.conv_out\.bias is \(5,\), not \(2,\)"):
        models.import_model(workspace, file, "five classes")
    torch.save({"fc.weight": torch.zeros(2)}, file)
    with pytest.raises(EcsError, match="neither a model of ECS Studio"):
        models.import_model(workspace, file, "something else")


def test_the_pages_code_loads_no_torch_even_to_import_a_network(workspace, tmp_path):
    torch.save(MSTCN(8).state_dict(), file := tmp_path / "theirs.model")
    code = (
        "import sys; from ecs_core.web.models.training_panel import Workspace, models;"
        "models.import_apart(Workspace(sys.argv[1]), sys.argv[2], None);"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, workspace.root, file]).returncode == 0
    assert [card.name for card in models.list_models(workspace).cards] == ["theirs"]
