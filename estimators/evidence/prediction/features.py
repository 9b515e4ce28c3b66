"""Text and numbers as features for a linear model, with rows of about unit length."""

import numpy as np
import pandas as pd
from scipy import sparse

LONGEST_TEXT = 5_000  # characters; the rest is not read
MOST_CHARACTERS = 1_000_000  # in all, up to which parts of words count too
MOST_TERMS, LANDMARKS = 200_000, 1_000
# Scripts without spaces have a token for each character: Thai, kana and Chinese characters.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
TOKEN = rf"[{UNSPACED}]|[^\W{UNSPACED}]+|[!?\U0001f300-\U0001faff]"
SKEWED = 1.0


def of_text(texts: pd.Series) -> sparse.csr_array | None:
    """TF-IDF of words and pairs of words. None if no two texts share any."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    documents = [str(text)[:LONGEST_TEXT] for text in texts.astype(object).fillna("")]
    units: list[dict] = [{"token_pattern": TOKEN, "ngram_range": (1, 2)}]
    if sum(map(len, documents)) <= MOST_CHARACTERS:
        units.append({"analyzer": "char_wb", "ngram_range": (3, 5)})
    common = {"sublinear_tf": True, "min_df": 2, "max_features": MOST_TERMS, "dtype": np.float32}
    try:
        blocks = [TfidfVectorizer(**unit, **common).fit_transform(documents) for unit in units]
    except ValueError:  # scikit-learn's way to say that no term is left
        return None
    return sparse.csr_array(sparse.hstack(blocks, format="csr")) * np.float32(len(blocks) ** -0.5)


def of_numbers(values: np.ndarray) -> np.ndarray | None:
    """A Gaussian kernel on the standardized columns, by Nyström's method. None if none varies."""
    from sklearn.kernel_approximation import Nystroem

    table = pd.DataFrame(values, dtype=float)
    table = table.loc[:, table.max() > table.min()]
    if table.empty:
        return None
    counts = (table.min() >= 0) & (table.skew() > SKEWED)  # whose few large values would dominate
    table.loc[:, counts] = np.sqrt(table.loc[:, counts])
    standard = ((table - table.mean()) / table.std()).fillna(0).to_numpy(np.float32)
    kernel = Nystroem(
        gamma=0.5 / standard.shape[1], n_components=min(LANDMARKS, len(table)), random_state=0
    )
    mapped = kernel.fit_transform(standard).astype(np.float32, copy=False)
    mapped -= mapped.mean(axis=0)
    return mapped
