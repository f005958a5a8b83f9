"""Sentences into classes, beside scikit-learn's TF-IDF and logistic regression, on the same folds.

Usage: python benchmarks/sentences.py TABLE.csv...   (each has a header, a text and then a class)
"""

import csv
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

import glassnet


def compare(path: Path) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        (text, target), *rows = csv.reader(file)
    started = perf_counter()
    data = glassnet.read_data(path, target=target, keep=[text], split="random")
    result = glassnet.train(data, progress=False).evaluation
    assert result
    line = (
        f"{path.stem}, {len(rows):,} rows: {result.score:.1%} in {perf_counter() - started:.1f} s"
    )

    texts, classes = np.array(rows, object).T
    runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))
    all_pieces = make_union(TfidfVectorizer(ngram_range=(1, 2)), runs)
    for name, features in (("words", TfidfVectorizer()), ("with pairs and runs", all_pieces)):
        peer, started = make_pipeline(features, LogisticRegression(C=10)), perf_counter()
        hits = list[bool]()
        for fold in data.folds or [data]:
            peer.fit(texts[fold.train.rows], classes[fold.train.rows])
            hits.extend(peer.predict(texts[fold.test.rows]) == classes[fold.test.rows])
        if data.folds:
            peer.fit(texts, classes)  # the model that a user would keep
        line += f"; {name} {np.mean(hits):.1%} in {perf_counter() - started:.1f} s"
    print(line, flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compare(Path(name))
