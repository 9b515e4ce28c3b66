from crowdtell.estimators import analyze


def test_an_analysis_shows_its_summary_with_labels_as_text():
    labels = ["<b>", "<b>", "<B>"]
    result = analyze([{"task": 1, "worker": n, "label": x} for n, x in enumerate(labels)])
    assert repr(result).startswith("Tasks: 1\nWorkers: 3\nAnswers: 3\n")
    page = result._repr_html_()
    assert "3 unsure" in page
    assert "&lt;B&gt;" in page
    assert "<b>" not in page
