"""The pool and the teacher, on arrays."""

from unittest.mock import Mock

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from featsieve import Segmenter
from featsieve.errors import InputError
from featsieve.target.classes import CLASSES
from featsieve.target.labels import Labels
from featsieve.target.number import Number
from featsieve.teaching import encoder, pool
from featsieve.teaching.teacher import Pool
from featsieve.text.counting import count_terms


def counted(*texts):
    return count_terms(Segmenter(tokens="segmented"), texts)


def test_copies_and_near_copies_of_labelled_texts_leave_the_pool():
    story = "the parcel came three days late and the box had been opened by somebody on the way here"
    others = counted("good", "", f"{story} again", "a quick and friendly service from start to finish")
    assert pool.unseen(counted(story, "good"), others).tolist() == [3]


def test_the_vocabulary_gains_the_terms_that_recur_in_the_pool():
    both = pool.joined(counted("a b"), counted("b c d", "c e"))
    assert both.terms.to_pylist() == ["a", "b", "c"]
    assert both.counts.toarray().tolist() == [[1, 1, 0], [0, 1, 1], [0, 0, 1]]


def test_a_large_pool_is_sampled_whatever_its_order(monkeypatch):
    monkeypatch.setattr(pool, "MOST_TEXTS", 10)
    texts = [f"text {number:02}" for number in range(50)]
    assert pool.sampled(texts) == pool.sampled([" ", *texts[::-1]]) and len(pool.sampled(texts)) == 10
    monkeypatch.setattr(pool, "MOST_CHARACTERS", 21)
    assert len(pool.sampled(texts)) == 3


def test_the_teacher_is_ridge_regression_on_its_three_views():
    random = np.random.default_rng(0)
    counts, topics, encoded = (
        csr_array(random.poisson(0.5, (60, 25))),
        random.normal(size=(60, 4)),
        random.normal(size=(60, 6)),
    )
    y, train = random.normal(size=15), np.arange(15)
    dense = [each - each[20:].mean(axis=0) for each in (topics, encoded)]
    dense = [each / np.linalg.norm(each, axis=1, keepdims=True) for each in dense]
    x = np.hstack([pool.weighted(counts, 20).toarray(), dense[0], 2 * dense[1]])
    expected = Ridge(2, fit_intercept=False).fit(x[train], y - y.mean()).predict(x[20:]) + y.mean()
    np.testing.assert_allclose(
        Pool(counts, 20, topics, encoded).labels(train, y, Number()), expected, atol=1e-5
    )


def test_a_rare_class_is_not_lost_in_the_pool():
    y = np.array([0] * 28 + [1] * 2)
    topics = np.eye(2)[np.r_[y, [0] * 10, [1] * 10]] + np.random.default_rng(0).normal(size=(50, 2)) / 4
    labels = Pool(csr_array(np.ones((50, 1))), 30, topics).labels(np.arange(30), y, CLASSES)
    assert labels.tolist() == [0] * 10 + [1] * 10


def test_each_label_goes_to_as_large_a_share_of_the_pool_as_of_the_training_rows():
    known = np.array([[1, 1], [0, 1], [0, 0], [0, 0]], dtype=bool)
    outputs = np.array([[0.1, 0.9], [0.3, 0.8], [0.2, 0.7], [0.0, 0.95]])
    assert Labels().nearest(outputs, known).astype(int).tolist() == [[0, 1], [1, 0], [0, 0], [0, 1]]


def test_encoding_resumes_and_sees_each_text_once(tmp_path, monkeypatch):
    seen = []

    def encode(texts, **_):
        if len(seen) == 2 and "ccc" in texts and not (tmp_path / "resumed").exists():
            raise KeyboardInterrupt
        seen.extend(texts)
        return np.array([[len(text), 1.0] for text in texts])

    monkeypatch.setattr(encoder, "TEXTS_PER_FILE", 2)
    monkeypatch.setattr(encoder, "load", lambda name: Mock(encode=encode))
    with pytest.raises(KeyboardInterrupt):
        encoder.embed(["ccc", "a", "bb", "a"], "any", tmp_path)
    (tmp_path / "resumed").touch()
    assert encoder.embed(["ccc", "a", "bb", "a"], "any", tmp_path)[:, 0].tolist() == [3, 1, 2, 1]
    assert seen == ["a", "bb", "ccc"]


@pytest.mark.slow
def test_a_folder_that_holds_no_encoder_gets_advice(tmp_path):
    pytest.importorskip("sentence_transformers")
    with pytest.raises(InputError, match=r"could not be loaded.*hf download"):
        encoder.embed(["a"], str(tmp_path), tmp_path / "store")
