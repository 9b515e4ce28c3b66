"""Text and numbers as features for a linear model, with rows of about unit length."""

import re
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import blas, cholesky, solve_triangular

from ...encoding import incidence

LONGEST_TEXT = 5_000  # characters; the rest is not read
MOST_CHARACTERS = 1_000_000  # in all, up to which parts of words count too
MOST_TERMS, LANDMARKS = 200_000, 1_000
# Scripts without spaces have a token for each character: Thai, kana and Chinese characters.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+|[!?\U0001f300-\U0001faff]")
SKEWED = 1.0
JITTER = 1e-4  # on a kernel's diagonal, as two landmarks may be equal


def of_text(texts: pd.Series) -> sparse.csr_array | None:
    """TF-IDF of words, pairs of words and parts of words. None if no two texts share any.

    Words become integers first, which is several times quicker than scikit-learn's vectorizer.
    """
    documents = [str(text)[:LONGEST_TEXT].lower() for text in texts.astype(object).fillna("")]
    blocks = [_words_and_pairs(documents)]
    if sum(map(len, documents)) <= MOST_CHARACTERS:
        blocks.append(_parts_of_words(documents))
    blocks = [_tf_idf(counts) for counts in blocks]
    if not (blocks := [block for block in blocks if block.nnz]):
        return None
    return sparse.hstack(blocks, format="csr") * np.float32(len(blocks) ** -0.5)


def of_numbers(values: np.ndarray) -> np.ndarray | None:
    """A Gaussian kernel on the standardized columns, by the Nyström method (Williams and Seeger,
    2001). None if no column varies."""
    table = pd.DataFrame(values, dtype=float)
    table = table.loc[:, table.max() > table.min()]
    if table.empty:
        return None
    counts = (table.min() >= 0) & (table.skew() > SKEWED)  # whose few large values would dominate
    table.loc[:, counts] = np.sqrt(table.loc[:, counts])
    standard = ((table - table.mean()) / table.std()).fillna(0).to_numpy() / np.sqrt(table.shape[1])
    landmarks = standard[np.random.RandomState(0).permutation(len(table))[:LANDMARKS]]
    identity = np.eye(len(landmarks))
    root = cholesky(_kernel(landmarks, landmarks) + JITTER * identity, lower=True)
    whitening = solve_triangular(root, identity, lower=True)
    kernel = _kernel(standard.astype(np.float32), landmarks.astype(np.float32))
    mapped = blas.strmm(1, whitening, kernel.T, lower=True, overwrite_b=True).T
    mapped -= mapped.mean(axis=0)
    return mapped


def _kernel(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """exp(-distance² / 2), in place, as it may be the job's largest array."""
    exponents = rows @ others.T
    exponents -= (rows**2).sum(axis=1, keepdims=True) / 2
    exponents -= (others**2).sum(axis=1) / 2
    return np.exp(exponents, out=exponents)


def _words_and_pairs(documents: list[str]) -> sparse.csr_array:
    document, word, words = _coded([TOKEN.findall(text) for text in documents])
    adjacent = document[1:] == document[:-1]
    pair, pairs = pd.factorize((word[:-1] * len(words) + word[1:])[adjacent])
    rows, columns = np.append(document, document[1:][adjacent]), np.append(word, len(words) + pair)
    return incidence(rows, columns, (len(documents), len(words) + len(pairs)))


def _parts_of_words(documents: list[str]) -> sparse.csr_array:
    """Runs of three to five characters, found once for each distinct word."""
    document, word, words = _coded([text.split() for text in documents])
    of_word, part, parts = _coded([_parts(f" {each} ") for each in words])
    uses = incidence(document, word, (len(documents), len(words)))
    return uses @ incidence(of_word, part, (len(words), len(parts)))


def _parts(word: str) -> list[str]:
    return [word[at : at + size] for size in (3, 4, 5) for at in range(len(word) - size + 1)]


def _coded(lists: list[list[str]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each term of each list: the list's position and the term's code; and the terms."""
    sizes = np.fromiter(map(len, lists), np.intp)
    code, terms = pd.factorize(np.fromiter(chain.from_iterable(lists), object, sizes.sum()))
    return np.arange(len(lists)).repeat(sizes), code, terms


def _tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Of the commonest terms that two texts share, with logarithms of counts, at unit length."""
    counts.sum_duplicates()
    texts = np.bincount(counts.indices, minlength=counts.shape[1])
    common = np.argsort(-texts, kind="stable")[: min(MOST_TERMS, (texts > 1).sum())]
    weights = counts[:, common]
    rarity = 1 + np.log((counts.shape[0] + 1) / (texts[common] + 1))
    weights.data = (1 + np.log(weights.data)) * rarity[weights.indices]
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    weights.data = (weights.data / lengths.repeat(np.diff(weights.indptr))).astype(np.float32)
    return weights
