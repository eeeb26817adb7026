from coachwhip.uci.cli import progress


def test_a_bar_shows_the_callers_time_left_and_an_inert_title(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "120"}.items():
        monkeypatch.setenv(name, value)
    bar = progress.Bar("\x1b]0;[red]")
    bar.update(1, 10**9, "about 3 years")
    bar.close()
    shown = capsys.readouterr().err
    assert "about 3 years" in shown and "\\x1b]0;[red]" in shown
