"""Random Brainfuck programs, in three tiers of difficulty."""

import random
from typing import NamedTuple

from glassnet.errors import GlassnetError

TIERS = {1: ".,+-", 2: ".,+-<>", 3: ".,+-<>[]"}
MAX_PROGRAMS = 1_000_000
MAX_LENGTH = 10_000

_REPEAT_CHANCE = 0.1  # people write runs such as ++++, which even odds hardly ever give
_MOST_REPEATED_DRAWS = 10_000


class Lengths(NamedTuple):
    shortest: int = 4
    longest: int = 24


def random_program(rng: random.Random, tier: int, length: int) -> str:
    """`length` commands of that tier, with balanced brackets. It need not halt."""
    program: list[str] = []
    depth = 0
    for left in range(length, 0, -1):
        allowed = "]" if depth == left else TIERS[tier]
        if depth == 0:
            allowed = allowed.replace("]", "")
        if depth + 2 > left:
            allowed = allowed.replace("[", "")
        repeats = program and program[-1] in allowed and rng.random() < _REPEAT_CHANCE
        program.append(program[-1] if repeats else rng.choice(allowed))
        depth += {"[": 1, "]": -1}.get(program[-1], 0)
    return "".join(program)


def tier_of(program: str) -> int:
    """The lowest tier that has all of the program's commands."""
    return next(tier for tier, commands in TIERS.items() if set(program) <= set(commands))


def distinct_programs(rng: random.Random, tier: int, count: int, lengths: Lengths) -> list[str]:
    """Programs that all differ, and that belong to no lower tier."""
    if not 1 <= lengths.shortest <= lengths.longest <= MAX_LENGTH:
        raise GlassnetError(
            f"Lengths run from 1 to {MAX_LENGTH:,}, the shortest first, "
            f"not from {lengths.shortest:,} to {lengths.longest:,}."
        )
    programs: dict[str, None] = {}
    misses = 0
    while len(programs) < count:
        program = random_program(rng, tier, rng.randint(*lengths))
        if program not in programs and tier_of(program) == tier:
            programs[program], misses = None, 0
        elif (misses := misses + 1) == _MOST_REPEATED_DRAWS:
            raise GlassnetError(
                f"Tier {tier} has too few programs of up to {lengths.longest} commands. "
                "Ask for fewer programs, or longer ones."
            )
    return list(programs)
