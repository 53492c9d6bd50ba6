"""The files that `make eval` reads, as people save them."""

import pytest

from evals.cases import read_conversations

LINE = '[{"text": "Rain in Bodø?", "places": ["Bodø"]}]'


def read(folder, text, encoding="utf-8"):
    (folder / "questions.jsonl").write_bytes(text.encode(encoding))
    return read_conversations(folder / "questions.jsonl")


def test_a_file_from_windows_reads_like_any_other(tmp_path):
    conversations = read(tmp_path, f"{LINE}\r\n\r\n{LINE}\r\n", "utf-8-sig")

    assert [cases[0].places for cases in conversations] == [["Bodø"], ["Bodø"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [(f"{LINE}\n# note", "line 2"), ('[{"places": []}]', "line 1.*text"), ("", "no questions")],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    with pytest.raises(SystemExit, match=message):
        read(tmp_path, text)
