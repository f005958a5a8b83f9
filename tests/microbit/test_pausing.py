"""A user's own program may wait anywhere, and still means what it says."""

import pytest

from glassnet.microbit.simulator.board import VirtualBoard
from glassnet.microbit.simulator.room import Room

WAITS = {
    "function": "def wait():\n    while not button_a.was_pressed(): pass\nwait()",
    "alias": "def wait():\n    while not button_a.was_pressed(): sleep(5)\n[wait][0]()",
    "comprehension": "def f():\n    while not button_a.was_pressed(): pass\n[f() for _ in 'a']",
    "module": "from waiting import *",
    "constructor": """
class Base:
    def __init__(self, *, button):
        while not button.was_pressed(): sleep(5)
class Game(Base):
    def __init__(self):
        super().__init__(button=button_a)
Game()""",
    "consumer": """
def presses():
    while True:
        sleep(5)
        yield button_a.was_pressed()
for is_pressed in presses():
    display.clear()
    if is_pressed: break""",
}


def started(source):
    room = Room()
    files = {
        "main.py": f"from microbit import *\n{source}".encode(),
        "waiting.py": b"from microbit import *\nwhile not button_a.was_pressed(): pass",
    }
    board = VirtualBoard("board", files, room.clock, room.air, room.rng)
    room.clock.run(1000)
    return room.clock, board


@pytest.mark.parametrize("place", WAITS)
def test_it_waits_for_a_button(place):
    clock, board = started(f"{WAITS[place]}\nprint('pressed')")
    assert not board.printed
    board.buttons["a"].press()
    clock.run(50)
    assert (list(board.printed), board.error) == (["pressed"], None)


def test_python_can_call_the_programs_functions():
    _, board = started(
        "import math\ndef key(x): return math.fabs(x)\n"
        "class Box:\n    def __len__(self): return int(key(-3))\n"
        "print(sorted([-2, 1], key=key), sum(key(x) for x in [-1]), len(Box()))"
    )
    assert list(board.printed) == ["[1, -2] 1.0 3"]


def test_scrolled_text_stays_until_it_has_passed():
    clock, board = started("display.scroll('hi'); print('over')")
    assert (board.display.text, list(board.printed)) == ("hi", [])
    clock.run(3000)
    assert (board.display.text, list(board.printed)) == ("", ["over"])


def test_an_endless_wait_that_cannot_pause_is_an_error_with_its_line():
    _, board = started("def never():\n    while True: pass\n    yield\nnext(never())")
    assert "line 3: RuntimeError: the simulator cannot wait in a generator" in board.error


def test_unplugging_stops_a_program_that_catches_everything():
    clock, board = started("while True:\n    try: print('on'); sleep(10)\n    except: pass")
    board.unplug()
    board.printed.clear()
    clock.run(100)
    assert not board.printed
