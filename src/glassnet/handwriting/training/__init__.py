"""Training the line reader, on made-up lines of handwriting.

Read in this order: texts, shapes, glyphs, hand, camera, lines, loop.
"""
