import subprocess
import sys

import chess
import pytest
from support import ROOT

import coachwhip.engine


def test_each_public_name_exists_and_is_python_chesss_or_on_the_page():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for name in coachwhip.engine.__all__:
        assert getattr(coachwhip.engine, name) is not None and name in dir(coachwhip.engine)
        assert hasattr(chess, name) or f"`{name}" in page, name
    with pytest.raises(AttributeError, match="no attribute 'Bored'"):
        coachwhip.engine.Bored  # noqa: B018


def test_what_playing_does_not_need_is_not_imported():
    code = "import sys, coachwhip.engine; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert "coachwhip.engine.rules.position" in loaded
    assert not {
        f"coachwhip.engine.{name}" for name in ("lookup.tablebase", "review.analysis", "rules.attacktables")
    } & set(loaded)
