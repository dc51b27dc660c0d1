import json

import pytest
from click.testing import CliRunner

from dialact.cli import main
from dialact.errors import InputError
from dialact.labelled import read_labelled, validation_split


def test_two_coders_on_one_sheet(tmp_path):
    (sheet := tmp_path / "coded.csv").write_text("text,Coder 1,Coder 2\na,x,x\nb,x,y\nc,y,y\nd,y,y\ne,y,\n")
    command = ["evaluate", str(sheet), "--column", "act=Coder 1", "--json", "--coder-column"]
    scores = json.loads(CliRunner().invoke(main, [*command, "coder2"]).stdout)
    assert (scores["utterances"], scores["kappa"]) == (4, 0.5)
    assert "its other columns are: Coder 2" in CliRunner().invoke(main, [*command, "Coder 1"]).stderr


def test_a_corpus_need_not_have_a_validation_split(tmp_path):
    for split in ("train", "test"):
        (folder := tmp_path / "text" / split).mkdir(parents=True)
        (folder / f"{split}_1.txt").write_text("SYS|Hello.|welcomemsg\nUSR|hi|hello\n")
    assert validation_split(read_labelled([tmp_path], "train")) == []
    with pytest.raises(InputError, match=r"--split \(train, test\)"):
        read_labelled([tmp_path], "valid")


def test_a_sheet_that_is_not_filled_in_says_so(tmp_path):
    (sheet := tmp_path / "round1.csv").write_text("text,act\nhi,\nho,\n")
    with pytest.raises(InputError, match="fill in the 'act' column"):
        read_labelled([sheet])
