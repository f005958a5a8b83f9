"""Made-up lines of handwriting, which the line reader learns from.

Read in this order: texts, shapes, glyphs, hand, camera, lines.
"""
