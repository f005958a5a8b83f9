"""Learning a text, and writing more of it."""

import json
import logging
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet
from glassnet import GlassnetError
from glassnet.kinds.text import files as text_files
from glassnet.kinds.text import reader
from glassnet.kinds.text.augmentation import made_up_rows
from glassnet.kinds.text.corpus import UNSCORED, scoring_windows
from glassnet.kinds.text.counting import Counting
from glassnet.kinds.text.generation import Reader
from glassnet.tasks.catalog import examples_for
from tests.kinds.test_table import run

ALICE = files("glassnet.kinds.text").joinpath("alice.txt").read_text("utf-8")
NAMES = files("glassnet.kinds.text").joinpath("names.txt").read_text("utf-8").split()[:600]
RUSSIAN = "Жили были дед да старушка. Снесла им курочка Рябушка яичко, да не простое.\n" * 9
BRIEFLY = ("--preset", "quick", "--epochs", "1", "--layers", "16")


def briefly(data, **options):
    return glassnet.train(data, **{"preset": "quick", "epochs": 1, "layers": [16]} | options)


def text_of(data):
    return data.encoder.text(np.concatenate([data.learned, data.unseen]))


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tale.txt").write_text(ALICE[:9000], "utf-8")
    (tmp_path / "end.txt").write_text(ALICE[8100:9000], "utf-8")
    result = json.loads(run("train", "tale.txt", *BRIEFLY, "--json"))
    corpus = glassnet.read_data("tale.txt")
    counting = Counting(corpus.learned, len(corpus.encoder.alphabet))
    assert result["baseline"] == pytest.approx(
        counting.loss(corpus.encoder.tokens(ALICE[8100:9000]))
    )
    scored = json.loads(run("evaluate", "tale.safetensors", "end.txt", "--json"))
    assert scored["loss"] == pytest.approx(result["test_loss"]) and scored["examples"] == 900
    assert result["examples"] == 9000
    assert "how common it is" in run("evaluate", "tale.safetensors", "end.txt")
    assert "Counting wins" in run("train", "tale.txt", *BRIEFLY)

    call = ("generate", "tale.safetensors", "--prompt", "Al✓", "--count", "2", "--length", "9")
    one, same, other = (json.loads(run(*call, "--seed", seed, "--json")) for seed in "112")
    assert one == same != other and "'✓'" in one["notes"][0]
    assert [(len(text), text[:3]) for text in one["samples"]] == [(12, "Al✓")] * 2


@pytest.mark.parametrize("name", ["alice", "names"])
def test_built_in_data_is_scored_against_counting(name):
    baseline = glassnet.read_data(name).baseline
    said = run("evaluate", name, name)
    assert "Counting runs of up to" in said and f"gives {baseline:.3f}" in said


def test_a_short_text_comes_close_to_counting():
    result = glassnet.train(glassnet.from_text(ALICE[40_000:50_000]), preset="quick").evaluation
    assert result.score < result.baseline + 0.15


@pytest.mark.parametrize(("name", "lag"), [("alice", 0.1), ("names", 0)])
def test_the_shipped_models_keep_up_with_counting(name, lag):
    model = glassnet.load(name)
    result = glassnet.evaluate(model, glassnet.read_data(name))
    assert result.score == pytest.approx(model.evaluation.score, abs=1e-3)
    assert result.score < result.baseline + lag


@pytest.mark.parametrize("end", [None, 0])
def test_made_up_letters_have_the_probabilities_that_counting_gives(end):
    rng = np.random.default_rng(0)
    counting = Counting(text := rng.choice(4, 300, p=[0.1, 0.6, 0.2, 0.1]), 5, end)
    inputs, targets = made_up_rows(counting, np.tile(text[40:48], (20_000, 1)), rng)
    followed = targets[(inputs == text[40:48]).all(axis=1), -1]
    shares = np.bincount(followed, minlength=5) / len(followed)
    np.testing.assert_allclose(shares, counting.next_letter(text[40:48]), atol=0.015)


def test_nothing_of_the_last_tenth_is_learned():
    start = ALICE[:2700] + "#@"
    one, other = (briefly(glassnet.from_text(start + end * 300)) for end in "#@")
    assert one.network.checksum() == other.network.checksum()


def test_a_list_is_tested_on_items_that_it_never_learns():
    data = glassnet.from_text("\r\n".join(f" {name}\n" for name in NAMES * 3))
    train, test = (data.encoder.text(part).split() for part in (data.learned, data.unseen))
    assert data.encoder.is_list and sorted(train + test) == sorted(NAMES)
    assert 45 <= len(test) <= 75
    assert all(
        name.startswith("ma") and name.isalpha() for name in glassnet.load("names").generate("ma")
    )


def test_no_edit_brings_a_learned_item_into_the_test():
    first = glassnet.from_text("\n".join(NAMES[:500]))
    edited = glassnet.from_text("\n".join(map(str.title, reversed(NAMES[100:]))))
    tested = edited.encoder.text(edited.unseen).lower().split()
    assert len(tested) > 30 and not {*tested} & {*first.encoder.text(first.learned).split()}


def test_a_model_knows_what_it_learned_after_an_edit(tmp_path, caplog):
    def notes_on(model, text):
        (path := tmp_path / "edited.txt").write_text(text, "utf-8")
        return " ".join(examples_for(model, path)[1])

    names, tale = (briefly(glassnet.from_text(t)) for t in ("\n".join(NAMES[:400]), ALICE[:20_000]))
    assert "already learned" in notes_on(names, "\n".join(NAMES[20:420]))
    assert "already learned" not in notes_on(names, "\n".join(NAMES[400:]))
    assert "already learned" in notes_on(tale, "A title\n" + ALICE[500:19_000])
    assert "already learned" not in notes_on(tale, ALICE[20_000:40_000])
    assert "already learned" in notes_on(glassnet.load("alice"), ALICE[:20_000])
    glassnet.train(glassnet.from_text(ALICE[:15_000]), start=tale, epochs=1)
    assert "of the part that is for testing" in caplog.text


def test_no_seed_tests_a_model_on_items_that_it_learned():
    model = glassnet.load("names")
    result = glassnet.evaluate(model, glassnet.read_data("names", seed=1))
    assert result.score == pytest.approx(model.evaluation.score, abs=1e-3)


def test_a_run_that_begins_to_overfit_keeps_its_best_epoch():
    recipe = briefly(data := glassnet.from_text(ALICE[:1500])).recipe
    options = {"layers": recipe.layers, "optimizer": "muon", "learning_rate": 0.03, "epochs": 200}
    trainer = glassnet.Trainer(data, glassnet.Recipe(**options, validation=0.2, patience=3))
    scores = [epoch.validation_score for epoch in trainer.finish().history]
    assert trainer.kept_epoch == np.argmin(scores) + 1 == len(scores) - 3


@given(st.integers(1, 90), st.integers(2, 21))
def test_each_letter_is_scored_once_after_those_before_it(length, context):
    examples = scoring_windows(np.arange(1, length + 1), context)
    is_scored = examples.targets != UNSCORED
    assert examples.targets[is_scored].tolist() == [*range(1, length + 1)]
    assert examples.inputs[..., 0][is_scored].tolist() == [*range(length)]


def test_kept_keys_and_values_give_the_loss_that_is_reported():
    model, text = glassnet.load("alice"), ALICE[-300:]
    tokens, reading = model.encoder.tokens(text), Reader(model.network)
    pairs = zip([0, *tokens], tokens, strict=False)
    loss = -np.mean([np.log(reading.read(np.array([[a]]))[0, b]) for a, b in pairs])
    examples = scoring_windows(tokens, model.encoder.context)
    assert glassnet.evaluate(model, examples).score == pytest.approx(loss, rel=1e-4)


def test_letters_are_drawn_by_their_probabilities():
    model = glassnet.load("names")
    chances, drawn = (
        model.next_letters("a"),
        model.generate("a", temperature=1, count=4000, length=1, seed=0),
    )
    for letter in [*chances][:5]:
        assert drawn.count(f"a{letter}") / 4000 == pytest.approx(chances[letter], abs=0.02)
    assert set(model.generate("a", temperature=0, length=1)) == {"a" + next(iter(chances))}


def test_a_prompt_as_it_is_typed(caplog):
    model = glassnet.load("alice")
    with caplog.at_level(logging.WARNING):
        assert model.next_letters("I don'") == model.next_letters("I don\u2019")
    assert "nearest" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "tale.TXT").write_bytes(RUSSIAN.replace("\n", "\r\n").encode(encoding))
    found, wanted = glassnet.read_data(tmp_path / "tale.TXT"), glassnet.from_text(RUSSIAN)
    assert found.encoder == wanted.encoder and text_of(found) == RUSSIAN


TALES = {
    "cp1250": "Żółta łódź płynęła przez jezioro, a dziewczynka śpiewała piosenkę o źrebięciu.\n",
    "cp1251": RUSSIAN,
    "cp1252": "Le garçon était déjà près de la forêt, où sa sœur cueillait des mûres.\n",
    "cp1254": "Küçük çocuk dağın başında oturmuş, ışıl ışıl parlayan yıldızları sayıyordu.\n",  # noqa: RUF001
    "windows-1250": "Az öreg királynő gyűrűje a fűben feküdt, és az erdő felől jött a szél.\n",
    "utf-16-le": RUSSIAN,
}


@pytest.mark.parametrize("encoding", TALES)
def test_a_text_as_windows_saves_it_in_each_country(tmp_path, encoding):
    text = TALES[encoding] * 9
    (path := tmp_path / "tale.txt").write_bytes(text.encode(encoding))
    assert text_of(glassnet.read_data(path, read_as="text")) == text
    assert text_of(glassnet.read_data(path, read_as="text", encoding=encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "towns"),
    [
        ("cp1250", ["Łódź", "Częstochowa", "Białystok", "Gdańsk"]),
        ("cp1251", ["Москва", "Казань", "Пермь"]),
        ("cp932", ["東京", "大阪"]),
        ("cp1252", ["Tromsø", "Oslo"]),
        ("cp1252", ["£", "Kent"]),
        ("cp1252", ["Nîmes", "Paris"]),
        ("cp1252", ["Äpfel", "Straße", "Größe"]),
        ("cp1252", ["Núñez", "Muñoz"]),
        ("cp1252", ["Enséñame", "Séneca", "Filósofo", "cálculos"]),
        ("cp1252", ["caffè", "latte"]),
        ("cp1252", ["0°-9°", "10°-19°"]),
    ],
)
def test_a_table_is_decoded_in_the_same_way(tmp_path, encoding, towns):
    rows = "".join(f"{i / 4},{towns[i % len(towns)]}\n" for i in range(60))
    (path := tmp_path / "towns.csv").write_bytes(f"size,town\n{rows}".encode(encoding))
    assert {*glassnet.read_data(path, target="town").decoder.names} == {*towns}


def test_a_text_that_is_cut_inside_a_letter_is_not_taken_for_windows_1252(tmp_path):
    (path := tmp_path / "tale.txt").write_bytes((ALICE[:3000] + "é").encode()[:-1])
    with pytest.raises(GlassnetError, match="not all text in UTF-8"):
        glassnet.read_data(path)
    path.write_bytes(ALICE[:3000].encode() + b"\xe9 " + ALICE[3000:4000].encode())
    with pytest.raises(GlassnetError, match="not all text in UTF-8"):
        glassnet.read_data(path)
    path.write_bytes((ALICE[:3000] + "é").encode("cp1252"))
    assert "é" in glassnet.read_data(path).encoder.alphabet


@pytest.mark.parametrize("separator", [",", "\t", ";", " ", ", "])
def test_a_table_in_a_txt_file_is_no_text(tmp_path, separator):
    rows = [("a", "b", "kind"), *((str(i % 7), str(i / 4), "xy"[i % 2]) for i in range(60))]
    (path := tmp_path / "rows.txt").write_text("\n".join(map(separator.join, rows)))
    assert glassnet.read_data(path, target="kind").encoder.kind == "table"
    with pytest.raises(GlassnetError, match=r"which column.*read_as='text'"):
        glassnet.read_data(path)
    assert glassnet.read_data(path, read_as="text").encoder.kind == "text"


@pytest.mark.parametrize(
    ("name", "line", "is_list"),
    [
        ("chat.txt", "1/3/24, 10:{:02} - Ann: see you at the gate", False),
        ("notes.md", "# Day {}\n\nIt rained, and we stayed in.\n", False),
        ("song.txt", "And {} green bottles on the wall", False),
        ("speech.txt", "「我们去第{}个学校吧。」", False),
        ("play.txt", '"Gate {}, please!"', False),
        ("quoted.txt", '"Rover {}"', True),
        ("towns.txt", "Little Town{}, Kent", True),
    ],
)
def test_texts_as_people_bring_them(tmp_path, name, line, is_list):
    (tmp_path / name).write_text("\n".join(map(line.format, range(60))), "utf-8")
    assert glassnet.read_data(tmp_path / name).encoder.is_list == is_list


def test_a_long_text_is_sampled_and_a_longer_one_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_MOST_LEARNED", 100_000)
    data = glassnet.from_text(ALICE * 9)
    assert 50_000 < len(data.learned) <= 90_000 and "from all through" in data.notes[0]
    with (path := tmp_path / "huge.txt").open("wb") as stream:
        stream.write(ALICE.encode() * 30)
        stream.truncate(text_files.MAX_BYTES + 1)
    with pytest.raises(GlassnetError, match="limit of 200 MB"):
        glassnet.read_data(path)


def test_going_on_with_another_text(caplog):
    alice, data = glassnet.load("alice"), glassnet.from_text("The owl sails to sea. " * 40 + "✓")
    model = glassnet.train(data, glassnet.Recipe(epochs=20), start=alice)
    assert model.encoder == alice.encoder
    assert "already learned" not in caplog.text
    assert model.evaluation.score < glassnet.evaluate(alice, data).score - 0.5


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: glassnet.from_text("Too short."), "Learning needs 200"),
        (lambda: glassnet.from_text(RUSSIAN + "\ud800"), "half of a character"),
        (lambda: glassnet.from_text(ALICE, context=5000), "at most"),
        (lambda: briefly(glassnet.from_text(RUSSIAN), layers="64,32"), "equal multiples of 8"),
        (lambda: glassnet.load("digits").generate(), "Only a model of a text"),
        (lambda: glassnet.load("alice").generate(temperature=-1), "0 or more"),
        (lambda: glassnet.load("alice").generate(length=10**9), "limits are"),
        (lambda: glassnet.load("alice").predict(["The"]), "generate"),
        (lambda: glassnet.evaluate(glassnet.load("alice"), glassnet.from_text(RUSSIAN)), "too few"),
        (lambda: glassnet.evaluate(glassnet.load("alice"), glassnet.read_data("xor")), "on a text"),
    ],
)
def test_refusals(call, said):
    with pytest.raises(GlassnetError, match=said):
        call()


def test_copies_are_not_passed_off_as_unseen():
    names = [f"{a}{b}ma" for a in "abcdefgh" for b in "aeiou"]
    both = glassnet.from_text("\n".join([*names, *map(str.title, names)]))
    assert "Read 40 different items" in str(both.notes[-1])
    assert "repeats earlier text" in str(glassnet.from_text(ALICE[:3000] * 2).notes[0])
    assert len(glassnet.from_text(ALICE[:6000]).notes) == 1
