# A V1 has room to compile these files only one at a time, the largest first, tidying up between.
# That is why the file for this board's role imports the others only once it runs.
import gc
from settings import MODULES, ROLE

for name in MODULES:
    gc.collect()
    __import__(name)
__import__(ROLE).run()
