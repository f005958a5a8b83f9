"""Pictures as arrays, (height, width) or (height, width, channels), in NumPy alone.

SciPy and Pillow have all of this, and the tests compare with them, but neither runs in a browser.
Only decoding a file differs between the two hosts.
"""
