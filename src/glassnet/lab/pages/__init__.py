"""Each page's routes, which are served under /api. Its script is in static/pages/."""

from glassnet.lab.pages import start

ROUTERS = [
    start.router,
]
