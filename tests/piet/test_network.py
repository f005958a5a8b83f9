"""The encoder, the shipped reader, training, and how far a reading is trusted."""

import random

import numpy as np
import pytest

import glassnet
from glassnet.data.codels import BLACK, WHITE, read_codels, to_picture
from glassnet.errors import GlassnetError
from glassnet.kinds.piet.encoder import MARK, column_features
from glassnet.piet.answers import UnreadableError, best_answer, neural_answer
from glassnet.piet.commands import Command
from glassnet.piet.compiler import CODE_ROW, compile_brainfuck
from glassnet.piet.exact.recovery import recover
from glassnet.piet.neural.attempts import train_until_it_fits
from glassnet.piet.neural.pairs import DECODER, Pair, load_dataset, make_dataset
from glassnet.piet.neural.programs import TIERS, Lengths, distinct_programs
from glassnet.piet.neural.reading import SHIPPED_READER, Reader, Reading, Symbol
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import recipe_for, train
from tests.piet.painting import (
    bf2piet_pairs,
    build_graph,
    grid,
    random_painting,
    recoloured,
    spliced,
    strip,
)
from tests.piet.peers import HELLO, LONG_PROGRAMS

C = Command
# A compiler that glassnet has never met: its code is on row 8, and it spells commands its own way.
STRANGE = {
    "+": (2, C.ADD, C.NOT),
    "-": (2, C.ADD, C.MOD),
    "<": (C.ROLL, 3, C.SWITCH),
    ">": (C.ROLL, 5, C.SWITCH),
    ".": (C.POP, C.OUT_CHAR, C.GREATER),
    ",": (C.IN_CHAR, 1, C.DIVIDE, C.POP),
    "[": (C.DUPLICATE, C.NOT, C.POINTER),
    "]": (C.DUPLICATE, C.NOT, C.NOT, C.POINTER),
}


def strange(source):
    codels = strip(*(step for command in source for step in STRANGE[command]))
    return np.pad(codels, ((7, 0), (0, 0)), constant_values=BLACK)


def write_pair(folder, name, source, codels=None, codel_size=1):
    folder.mkdir(parents=True, exist_ok=True)
    codels = compile_brainfuck(source).codels if codels is None else codels
    to_picture(codels, codel_size).save(folder / f"{name}.png")
    (folder / f"{name}.bf").write_text(source, encoding="utf-8")


def answer(reader, codels):
    return neural_answer(reader.read(codels), build_graph(codels))


@pytest.fixture(scope="module")
def reader():
    return Reader()


def test_a_column_has_a_bit_for_each_change_from_the_left_and_from_above():
    features = column_features(grid("lr nr ## ..\n## nr ## ##\nny ly .. ##"))
    bits = [[bit for bit in range(MARK + 1) if int(column) >> bit & 1] for column in features]
    assert bits == [[], [C.PUSH, C.POP, 20 + 0, 20 + C.MULTIPLY], [18], [MARK]]


def test_features_ignore_the_row_the_padding_and_the_first_colour():
    codels = compile_brainfuck(HELLO).codels
    moved = np.pad(recoloured(codels, C.ROLL), ((5, 2), (0, 9)), constant_values=BLACK)
    assert np.array_equal(column_features(moved), column_features(codels))


@pytest.mark.parametrize("tier", TIERS)
def test_the_shipped_model_reads_both_compilers_and_long_programs(tier, reader, shared):
    rng = random.Random(tier + 100)
    sources = distinct_programs(rng, tier, 60, Lengths(1, 24))
    sources += distinct_programs(rng, tier, 10, Lengths(96, 200))
    pairs = [(compile_brainfuck(source).codels, source) for source in sources]
    theirs = bf2piet_pairs(shared, f"test/tier{tier}")
    long = [spliced(theirs, rng, 96) for _ in range(10)]
    assert recover(build_graph(long[0][0])).source == long[0][1]
    for codels, source in [*pairs, *theirs, *long]:
        reading = reader.read(codels)
        assert (reading.brainfuck, reading.is_familiar) == (source, True)


def test_it_reads_programs_as_people_write_them(reader):
    runs = [command * 40 for command in "+-<>.,"] + ["[" * 20 + "]" * 20, ""]
    for source in [source for source, _ in LONG_PROGRAMS] + runs:
        found = answer(reader, compile_brainfuck(source, marked=True).codels)
        assert (found.brainfuck, found.verified) == (source, True)


def test_bf2piet_s_own_marks_do_not_put_it_off(reader, shared):
    pictures = sorted((shared / "piet" / "glyphs").glob("*.png"))
    sources = [path.with_suffix(".bf").read_text(encoding="ascii").strip() for path in pictures]
    answers = [answer(reader, read_codels(path)) for path in pictures]
    assert [found.brainfuck for found in answers] == sources != []
    assert all(found.verified and found.confidence > 0.9 for found in answers)


def test_painted_pictures_cannot_be_read(reader, shared):
    folder = shared / "piet" / "programs"
    public = [read_codels(path) for path in [*folder.glob("*.png"), *folder.glob("*.gif")]]
    lookalike = strip(*[1, C.ADD, C.DUPLICATE, C.OUT_CHAR] * 9)
    whole = compile_brainfuck(HELLO).codels
    spoilt = [
        whole[:, ::-1],
        whole.T,
        whole[:, :900],
        whole[:, 900:],
        whole[:1, :1],
        whole[:1, 1:9],
    ]
    for codels in [*public, lookalike, *spoilt, *map(random_painting, range(100))]:
        with pytest.raises(UnreadableError, match="cannot read this"):
            answer(reader, codels)


def test_a_compiled_picture_that_was_painted_over_is_not_verified(reader):
    codels = compile_brainfuck(HELLO).codels
    lane = np.flatnonzero(codels[CODE_ROW + 3] == WHITE)[-6]
    codels[CODE_ROW + 3 :, lane] = BLACK  # a loop no longer comes back
    found = answer(reader, codels)
    assert (found.brainfuck, found.verified) == (HELLO, False)
    assert "unverified" in found.notes[0]


def test_a_misreading_is_neither_verified_nor_the_best_answer():
    graph = build_graph(compile_brainfuck("+-").codels)
    wrong = Reading([Symbol("+", 9, 1.0)], confidence=1.0, is_familiar=True)
    assert not neural_answer(wrong, graph).verified
    assert best_answer(wrong, graph)[:2] == ("+-", "recovered")
    with pytest.raises(UnreadableError, match="do not balance"):
        neural_answer(wrong._replace(symbols=[Symbol("[", 9, 1.0)]), graph)


def test_the_model_file_takes_paths_like_any_other(tmp_path):
    write_pair(tmp_path, "hello", HELLO, codel_size=3)
    model = glassnet.load(SHIPPED_READER)
    assert model.predict([tmp_path / "hello.png"]).tolist() == [HELLO]
    with pytest.raises(GlassnetError, match="reads Piet pictures"):
        model.predict([[1.0, 2.0]])


def test_it_learns_a_compiler_that_it_is_told_nothing_about(tmp_path):
    rng = random.Random(0)
    for number, source in enumerate(distinct_programs(rng, 3, 300, Lengths(4, 12))):
        write_pair(tmp_path / str(number % 2), number, source, strange(source), 1 + number % 3)
    dataset = load_dataset([tmp_path])
    train(dataset).save(tmp_path / "model")
    reader = Reader(tmp_path / "model")
    for source in distinct_programs(rng, 3, 20, Lengths(48, 60)):
        found = answer(reader, strange(source))
        assert (found.brainfuck, found.verified) == (source, False)


def run_quietly(trainer):
    for _ in trainer.run():
        pass
    return False


def test_a_compiler_with_wide_commands_gets_more_layers():
    def pair(source):  # the commands differ only in the length of a block: 14 or 17 codels
        steps = [step for c in source for step in (C.DUPLICATE, 14 + 3 * (c == "+"), C.ADD)]
        return Pair(column_features(strip(*steps)), source)

    rng = random.Random(0)
    pairs = [pair("".join(rng.choices("+-", k=rng.randint(1, 4)))) for _ in range(100)]
    dataset = make_dataset(pairs, [pair("+--+-+++--")])
    trainer, _ = train_until_it_fits(
        dataset, recipe_for(dataset, Choices(epochs=20)), run_quietly, print
    )
    assert len(trainer.recipe.layers) > 2
    assert trainer.model().evaluation.score == 1


def test_sources_that_are_not_the_pictures_own_are_pointed_out():
    columns = column_features(compile_brainfuck("+").codels)
    dataset = make_dataset([Pair(columns, "+"), Pair(columns, "-")], [Pair(columns, ".")])
    said = []
    train_until_it_fits(dataset, recipe_for(dataset, Choices(epochs=50)), run_quietly, said.append)
    assert "reads only 50% of its training pictures" in said[-1]


def test_no_program_is_both_learned_and_scored(tmp_path):
    for name, source in {"a": "+.", "b": "-. a comment", "c": ",,"}.items():
        write_pair(tmp_path / "train", name, source)
    write_pair(tmp_path / "Test" / "deeper", "d", "-.")
    (tmp_path / "train" / "._a.png").write_bytes(b"what macOS leaves in a zip")
    (tmp_path / "train" / "._a.bf").touch()
    for dataset in (
        load_dataset([tmp_path]),
        load_dataset([tmp_path / "train", tmp_path / "Test"]),
        load_dataset([tmp_path / "train"], tmp_path / "Test"),
    ):
        assert dataset.train.targets.values.tolist() == DECODER.encode(["+.,,"]).values.tolist()
        assert len(dataset.test) == 1


def test_folders_that_cannot_be_learned_from(tmp_path):
    with pytest.raises(GlassnetError, match="is not a folder"):
        load_dataset([tmp_path / "missing"])
    with pytest.raises(GlassnetError, match=r"no NAME\.png"):
        load_dataset([tmp_path])
    write_pair(tmp_path, "a", "+")
    with pytest.raises(GlassnetError, match="none is left to learn"):
        load_dataset([tmp_path])
    write_pair(tmp_path, "b", "+" * 30, compile_brainfuck("+").codels)
    with pytest.raises(GlassnetError, match=r"b\.png is too narrow"):
        load_dataset([tmp_path])
