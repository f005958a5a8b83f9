"""A file as Chromium's camera, and holding the button that captures from it."""

import numpy as np
from playwright.sync_api import expect


def write_film(path, pictures):
    """As YUV4MPEG2, which Chromium plays in a loop."""
    width, height = pictures[0].size
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F10:1 Ip A1:1 C420jpeg\n".encode())
        for picture in pictures:
            planes = np.asarray(picture.convert("YCbCr")).transpose(2, 0, 1)
            y, u, v = (planes * (219 / 255) + 16).astype(np.uint8)
            file.write(b"FRAME\n" + y.tobytes() + u[::2, ::2].tobytes() + v[::2, ::2].tobytes())


def capture(page, row, frames):
    """Hold that class's button until it has so many more."""
    group = page.locator(".class").nth(row)
    before = group.locator(".example").count()
    group.get_by_role("button", name="Hold to capture").hover()
    page.mouse.down()
    expect(group.locator(".example").nth(before + frames - 1)).to_be_attached()
    page.mouse.up()
    expect(page.locator(".capturing")).to_have_count(0)
