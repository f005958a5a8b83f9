"""Free text in a table."""

import csv
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

import glassnet
from glassnet.errors import GlassnetError
from glassnet.microbit.building import build_kits

FILLERS = [
    "the",
    "soup",
    "waiter",
    "was",
    "and",
    "our",
    "table",
    "quite",
    "bread",
    "evening",
    "very",
]
GOOD, BAD = ["lovely", "tasty", "superb"], ["awful", "burnt", "rude"]
ODD_TEXTS = [
    *("", "  ", "TASTY!!!", "don\u2019t, don't", "ΟΔΟΣ İstanbul Straße", "ｔａｓｔｙ ﬁne"),  # noqa: RUF001
    *(
        "很好吃 tasty😀😀",
        "नमस्ते दुनिया।",
        "a" * 100 + "'s",
        "x\x1cy\x85z\ufeffw\u00a0v",
        "</script>",
    ),
]


def reviews(count=80, joiner=" ", words=(FILLERS, GOOD, BAD)):
    rng, rows = np.random.default_rng(0), []
    for row in range(count):
        said = [*rng.choice(words[0], 6), rng.choice(words[1 + row % 2])]
        rows.append((joiner.join(rng.permutation(said)), ("good", "bad")[row % 2]))
    return pd.DataFrame(rows, columns=["review", "feeling"])


def trained(folder, frame, **options):
    frame.to_csv(folder / "reviews.csv", index=False)
    data = glassnet.read_data(folder / "reviews.csv", target="feeling", **options)
    return glassnet.train(data), {column.name: column.role for column in data.columns}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    frame = reviews()
    frame.loc[: len(ODD_TEXTS) * 2 - 1, "review"] += [f" {text}" for text in ODD_TEXTS] * 2
    frame.loc[30, "review"] += " said Zebedee Quill"
    return trained(tmp_path_factory.mktemp("reviews"), frame)[0]


def test_it_is_as_good_as_tf_idf_with_logistic_regression(shared):
    path = shared / "text" / "phones.csv"
    data = glassnet.read_data(path, target="feeling")
    with path.open(encoding="utf-8", newline="") as file:
        texts, feelings = np.array([*csv.reader(file)][1:]).T
    runs, scores = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5)), []
    peer = make_pipeline(
        make_union(TfidfVectorizer(ngram_range=(1, 2)), runs), LogisticRegression(C=10)
    )
    for fold in data.folds:
        peer.fit(texts[fold.train.rows], feelings[fold.train.rows])
        scores.append(peer.score(texts[fold.test.rows], feelings[fold.test.rows]))
    assert glassnet.train(data).evaluation.score > np.mean(scores) - 0.015


def test_text_is_used_if_nothing_else_is_or_if_it_is_kept(tmp_path):
    frame = reviews().assign(id=range(80), email=[f"p.{n}@example.org" for n in range(80)])
    model, roles = trained(tmp_path, frame)
    assert [*roles.values()] == ["text", "target", "set aside", "set aside"]
    assert model.evaluation.score > 0.95
    frame["price"] = np.random.default_rng(0).normal(20, 3, 80).round(2)
    assert trained(tmp_path, frame)[1]["review"] == "set aside"
    model, roles = trained(tmp_path, frame, keep=["review"])
    assert (roles["review"], roles["price"]) == ("text", "number")
    assert model.predict({"review": ["so tasty", "so rude"], "price": [20, 20]}).tolist() == [
        "good",
        "bad",
    ]


def test_a_script_without_spaces_is_text_too(tmp_path):
    frame = reviews(
        joiner="", words=([*"这家店的菜今天我们很是了"], ["好吃", "美味"], ["糟糕", "太差"])
    )
    assert trained(tmp_path, frame)[0].evaluation.score > 0.95


def test_a_sentence_is_answered_the_same_however_it_comes(model, cli, tmp_path, caplog):
    texts = ["the soup, tasty", "the soup, burnt"]
    expected = model.predict_proba({"review": texts})
    assert model.predict(texts).tolist() == ["good", "bad"]
    for given in (texts, np.array(texts), pd.Series(texts), [[text] for text in texts]):
        assert model.predict_proba(given) == pytest.approx(expected)
    assert model.predict_proba(" THE  Soup , tasty") == pytest.approx(expected[:1])
    model.save(tmp_path / "model.safetensors")
    answers = json.loads(cli("predict", tmp_path / "model.safetensors", *texts, "--json").stdout)
    assert [each["confidence"] for each in answers] == pytest.approx(expected.max(axis=1), abs=1e-3)
    assert not caplog.text
    model.predict("xylophone, jazz!")
    assert "knows no word" in caplog.text


def test_no_word_is_kept(model, tmp_path):
    for name in ("model.safetensors", "model.json"):
        (model.export if name.endswith("json") else model.save)(tmp_path / name)
        content = (tmp_path / name).read_bytes().lower()
        assert not [w for w in [*GOOD, "zebedee", "quill", "waiter"] if w.encode() in content]


def test_javascript_cuts_sentences_as_python_does(model, tmp_path, program):
    rng, letters = np.random.default_rng(0), [*"".join(ODD_TEXTS)]
    texts = [*ODD_TEXTS, *("".join(rng.choice(letters, 30)) for _ in range(100))]
    model.export(tmp_path / "model.mjs")
    script = f"""import {{ probabilities }} from "./model.mjs";
        console.log(JSON.stringify({json.dumps(texts)}.map((text) => probabilities(text))));"""
    (tmp_path / "run.mjs").write_text(script)
    found = json.loads(subprocess.check_output([program("node"), tmp_path / "run.mjs"]))
    assert np.array(found) == pytest.approx(model.predict_proba(texts), abs=1e-4)


def test_what_cannot_cut_text_says_so(model, tmp_path):
    for name in ("model.onnx", "model.h"):
        with pytest.raises(GlassnetError, match="reads the words in 'review'"):
            model.export(tmp_path / name)
    for mode in ("single", "neurons"):
        with pytest.raises(GlassnetError, match="reads the words in 'review'"):
            build_kits(model, mode)


def test_random_answers_score_as_chance_though_sentences_repeat(tmp_path):
    frame = reviews(300).assign(feeling=np.random.default_rng(1).choice(["a", "b"], 300))
    copies = frame[:100].assign(review=frame.review.str.upper() + " ")
    assert trained(tmp_path, pd.concat([frame, copies]))[0].evaluation.score < 0.6


def test_a_few_sentences_do_not_make_it_far_surer_than_it_is_right(shared, tmp_path):
    reviews = pd.read_csv(shared / "text" / "phones.csv").sample(frac=1, random_state=0)
    reviews[:30].to_csv(path := tmp_path / "few.csv", index=False)
    model = glassnet.train(glassnet.read_data(path, target="feeling"))
    chances = model.predict_proba(reviews[30:])
    is_right = model.predict(reviews[30:]) == reviews["feeling"][30:]
    assert chances.max(axis=1).mean() < is_right.mean() + 0.2
