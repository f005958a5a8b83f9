def inputs_from(pixels: list[float]) -> list[float]:
    # A picture is its pixels from 0 to 255, row by row.
    if hasattr(pixels, "tolist"):
        pixels = pixels.tolist()
    if len(pixels) and hasattr(pixels[0], "__len__"):
        return inputs_from([value for row in pixels for value in row])
    if len(pixels) != HEIGHT * WIDTH * CHANNELS:
        raise ValueError("This model takes " + str(HEIGHT * WIDTH * CHANNELS) + " pixel values.")
    if not (min(pixels) >= 0 and max(pixels) <= 255 and sum(pixels) >= 0):
        raise ValueError("Pixels are numbers from 0 to 255.")
    if max(pixels) <= 1:
        pixels = [pixel * 255 for pixel in pixels]
    if IS_DRAWN and max(pixels[0], pixels[len(pixels) - 1]) > 127:
        pixels = light_on_dark(pixels)
    # On a board, a whole number takes no memory of its own.
    return [pixel / 255 if pixel > 0 else 0 for pixel in pixels]


def light_on_dark(pixels: list[float]) -> list[float]:
    # If nearly all of its edge is light, a picture is of dark ink on paper.
    edge: list[float] = []
    for i in range(WIDTH):
        edge.append(pixels[i])
        edge.append(pixels[(HEIGHT - 1) * WIDTH + i])
    for i in range(HEIGHT):
        edge.append(pixels[i * WIDTH])
        edge.append(pixels[i * WIDTH + WIDTH - 1])
    if sum([1 if pixel > 127 else 0 for pixel in edge]) <= 0.85 * len(edge):
        return pixels
    edge = sorted(edge)
    paper = (edge[HEIGHT + WIDTH - 1] + edge[HEIGHT + WIDTH]) / 2
    return [round(max(paper - pixel, 0) * (255 / paper) + 1e-9) for pixel in pixels]
