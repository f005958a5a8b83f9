"""Each page's routes, which are served under /api. Its script is in static/pages/."""

from glassnet.lab.pages import (
    counter,
    digits,
    looking,
    microbit,
    own_data,
    piet,
    playground,
    start,
    training,
)

ROUTERS = [
    start.router,
    training.router,
    looking.router,
    digits.router,
    counter.router,
    playground.router,
    own_data.router,
    microbit.router,
    piet.router,
]
