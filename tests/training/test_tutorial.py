"""The training tutorial's commands. Only the training is shortened, from minutes to seconds."""

import os
import re
import sys

from tests.docs.pages import commands, read, run


def test_train_a_bot(tmp_path):
    tutorial = read("docs/tutorials/train-a-bot.md")
    script = re.sub(
        r"(?m)^kortbord train .*", r"\g<0> --updates 2 --matches 12", commands(tutorial)
    )
    (tmp_path / ".venv").symlink_to(sys.prefix)

    printed = run(script, tmp_path, dict(os.environ))

    assert "score against careful" in printed
    assert re.search(r"mine/? +2000 ", printed)
    for name in ("bot.py", "weights.npz", "training.json"):
        assert f"`{name}`" in tutorial
        assert (tmp_path / "mine" / name).exists()
