import re
import shlex

from tests.support.shared import REPOSITORY


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_every_command_in_the_manual_ends_as_it_says(demo, ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = []
    for line in "".join(blocks("cli.md", "sh")).splitlines():
        words, piped = shlex.split(line, comments=True), None
        if words[0] == "echo":
            _, piped, sign, *words = words
            if sign == ">":
                (tmp_path / words[0]).write_text(piped)
                continue
        result = ask(demo, *words[1:], input=piped)
        expected = int(line.partition("# exits with")[2] or 0)
        assert (words[0], result.exit_code) == ("gabo", expected), f"{line}\n{result.output}"
        assert result.output.strip(), line
        printed.append(result.stdout)
    (shown,) = blocks("cli.md", "text")
    assert shown in printed


def test_the_clients_example_runs(demo, monkeypatch, capsys):
    monkeypatch.setenv("GABO_URL", demo.url)
    monkeypatch.setenv("GABO_API_KEY", demo.token)
    exec(blocks("client.md", "python")[0], {})
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("lake.marts.daily_revenue comes from")
    assert (lines[1], lines[-1]) == ("Tell team:marketing", "Which of 4 tables?")
