"""From a drawing, scan or photo to the marks that a pen left, and from those to MNIST's form.

Read in this order: note, paper, ruling, marks, dirt, writing, digit.
"""
