"""Each page's routes, which are served under /api. Its script is in static/pages/."""

from glassnet.lab.pages import piet, start

ROUTERS = [
    start.router,
    piet.router,
]
