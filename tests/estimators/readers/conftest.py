import csv
import io
import json

import pytest

from crowdtell.estimators import read_answers


@pytest.fixture
def save(tmp_path):
    """Write text, bytes, rows (as CSV) or records (as JSON) to a file."""

    def save(content, name="answers.csv"):
        if isinstance(content, list) and isinstance(content[0], dict):
            content = json.dumps(content)
        elif isinstance(content, list):
            text = io.StringIO()
            csv.writer(text).writerows(content)
            content = text.getvalue()
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, name="answers.csv", **options: read_answers(
        save(content, name), **options
    )


@pytest.fixture
def rows():
    def rows(answers, *columns):
        return [tuple(row) for row in answers[list(columns or ("task", "worker", "label"))].values]

    return rows


@pytest.fixture
def told():
    return lambda answers: "\n".join(answers.attrs["notes"])
