def windows(picture, shape, places, size, stride, dilation, padding):
    # What is under the window, at each place where it stops. Beyond the edges is 0.
    height, width, channels = shape
    for place in range(places[0] * places[1]):
        under = []
        for tap in range(size[0] * size[1]):
            row = place // places[1] * stride[0] + tap // size[1] * dilation[0] - padding[0]
            column = place % places[1] * stride[1] + tap % size[1] * dilation[1] - padding[1]
            start = (row * width + column) * channels
            is_inside = 0 <= row < height and 0 <= column < width
            under += picture[start : start + channels] if is_inside else [0] * channels
        yield under


def convolve(patches, weights, filters):
    return [total for under in patches for total in dense(under, weights, filters)]


def pool(patches, channels, combine):
    return [combine(under[c::channels]) for under in patches for c in range(channels)]


def mean(values):
    return sum(values) / len(values)
