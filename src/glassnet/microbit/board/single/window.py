# One filter at one place of a layer's output. With pooling, that is the best of a few places.
def largest_sum(values, weights, place, window):
    height, width, channels, zero, columns, rows_pooled, columns_pooled = window[:7]
    down, across, row_stride, column_stride, row_gap, column_gap, top, left = window[7:]
    best = None
    for i in range(rows_pooled * columns_pooled):
        first_y = (place // columns * rows_pooled + i // columns_pooled) * row_stride - top
        first_x = (place % columns * columns_pooled + i % columns_pooled) * column_stride - left
        total = 0
        for tap in range(down * across):
            y = first_y + tap // across * row_gap
            x = first_x + tap % across * column_gap
            if 0 <= y < height and 0 <= x < width:
                at = (y * width + x - tap) * channels
                for c in range(tap * channels, (tap + 1) * channels):
                    value = values[at + c] - zero
                    if value:
                        total += value * (weights[c] - 128)
        if best is None or total > best:
            best = total
    return best
