import cv2
import numpy as np
import pytest
from av import VideoFrame
from av.video.reformatter import ColorRange

from ecs_core.video.orientation import Orientation
from ecs_core.video.picture import Picture, Square

SIZE_PX = (192, 128)
FORMATS = ["yuv420p", "yuv422p", "yuv444p", "yuv420p10le", "yuv422p10le", "yuv444p12le"]


def colours():
    coarse = np.random.default_rng(0).integers(30, 226, (3, 4, 3), np.uint8)
    return cv2.resize(coarse, SIZE_PX)


def picture_in(pixel_format, levels):
    frame = VideoFrame.from_ndarray(colours()).reformat(format=pixel_format, dst_color_range=levels)
    return Picture(frame, Orientation(SIZE_PX, SIZE_PX, 0, mirrored=False))


@pytest.mark.parametrize("levels", [ColorRange.MPEG, ColorRange.JPEG])
@pytest.mark.parametrize("pixel_format", [*FORMATS, "nv12", "yuv411p", "gbrp"])
def test_every_pixel_format_gives_the_same_colours_and_black_outside(pixel_format, levels):
    picture = picture_in(pixel_format, levels)
    crop = picture.crop(Square(96, 96, 192).matrix(192), 192)
    assert np.abs(crop[:124, 2:-2] - colours()[:124, 2:-2].astype(int)).mean() < 2.5
    assert not crop[132:].any()
    small = cv2.cvtColor(picture.yuv((48, 32)), cv2.COLOR_YUV2RGB_I420)
    assert np.abs(small - cv2.resize(colours(), (48, 32)).astype(int)).mean() < 5
