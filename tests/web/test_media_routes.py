import io
import shutil

import cv2
import numpy as np
import safetensors.numpy
from PIL import Image

from ecs_core.video.decode import frame_rgb
from ecs_core.video.picture import Square
from ecs_core.video.probe import probe
from ecs_core.workflows.review.eyes import TILE_PX
from ecs_core.workspace import bin, persons, team, videos


def test_media_is_served_by_id_with_ranges_until_the_video_is_in_the_bin(analysed, serve):
    (person,) = persons.every(analysed)
    with serve(analysed).client() as client:
        base = f"/ecs/videos/{person.video_id}"
        paths = [f"{base}/play", f"{base}/thumbnail"]
        for path in paths:
            part = client.get(path, headers={"Range": "bytes=10-19"})
            assert (part.status_code, part.content) == (206, client.get(path).content[10:20])
        assert client.get(f"/ecs/videos/{10**30}/play").status_code == 400
        bin.discard(analysed, "video", person.video_id)
        assert [client.get(path).status_code for path in paths] == [400] * 2


def test_eye_tiles_show_the_asked_frames_and_blind_coders_get_no_gaze(analysed, serve):
    (person,) = persons.every(analysed)
    info = probe(videos.get(analysed, person.video_id).path)
    server, base = serve(analysed), f"/ecs/persons/{person.id}"
    with server.client() as client, server.client(team.invite(analysed, "b", blind=True)) as blind:
        arrays = safetensors.numpy.load(client.get(f"{base}/measurements").content)
        hidden = set(arrays) - set(
            safetensors.numpy.load(blind.get(f"{base}/measurements").content)
        )
        assert hidden == {"gaze", "ray", "confidence"}

        left, right = (int(pick(arrays["gaze"][:, 0])) for pick in (np.nanargmin, np.nanargmax))
        jpeg = client.get(f"{base}/eyes?frames={right},{left},999999").content
        assert client.get(f"{base}/eyes?frames=1,x").status_code == 400
        shutil.rmtree(analysed.root / "derived")
        assert client.get(f"{base}/eyes?frames={left}").is_success

    def true_tile(frame):
        matrix = Square(*arrays["eyes"][frame].tolist()).matrix(TILE_PX)
        matrix[:, 2] += (matrix[:, :2].sum(axis=1) - 1) / 2
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        return cv2.warpAffine(frame_rgb(info, frame), matrix, (TILE_PX, TILE_PX), flags=flags)

    tiles = np.asarray(Image.open(io.BytesIO(jpeg)), float).reshape(3, TILE_PX, TILE_PX, 3)
    eyes = np.s_[TILE_PX // 2 - 12 : TILE_PX // 2 + 12]
    errors = [[np.abs(t - true_tile(f))[eyes].mean() for f in (right, left)] for t in tiles[:2]]
    assert np.argmin(errors, axis=1).tolist() == [0, 1]
    assert np.ptp(tiles[2][eyes]) < 8
