"""The page as text, the command, and the table for Jupyter."""

import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import dialact
from dialact import Conversation, Utterance
from dialact.cli import main
from dialact.report import contents, notebook

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = st.lists(st.sampled_from(["</script>", "<!--", "<script>", "&amp;", '"', "$x"]) | st.text()).map(
    "".join
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def data(html, name="conversation-0"):
    found = re.search(f'id="{name}">(.*?)</script>', html, re.DOTALL)
    return found and json.loads(found[1])


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)


@given(MARKUP)
def test_any_text_comes_through_whole_and_adds_no_markup(text):
    def made(text):
        return dialact.to_html([Conversation([Utterance(text, text, act="sd")], text)])

    assert made(text).count("<") == made("plain").count("<")
    assert data(made(text))["utterances"][0]["text"] == text


def test_tagged_input_is_shown_as_it_is_unless_it_is_tagged_again():
    Path("own.csv").write_text("speaker,text,act,email\nA,Is it far? I wonder.,ft,ann@example.org\n")
    html = report("own.csv", "-o", "-").stdout
    assert data(html)["utterances"] == [{"speaker": "A", "text": "Is it far? I wonder.", "act": "ft"}]
    assert "ann@example.org" not in html and data(html, "contents")["credits"] == []
    html = report("own.csv", "-o", "-", "--retag").stdout
    assert (
        data(html)["utterances"][0]["reference"] == "ft" and "Licence" in data(html, "contents")["credits"][0]
    )


def test_a_bad_input_is_listed_and_only_bad_inputs_leave_the_old_page():
    Path("page.html").write_text("old")
    assert report("missing.vtt", "-o", "page.html").exit_code == 1
    assert Path("page.html").read_text() == "old"
    result = report(EXAMPLES / "call.txt", "missing.vtt", "-o", "page.html")
    assert result.exit_code == 1 and "missing.vtt" in result.stderr
    assert data(Path("page.html").read_text(encoding="utf-8"))["utterances"]


def test_past_the_limit_conversations_are_counted_but_not_embedded(monkeypatch, caplog):
    monkeypatch.setattr(contents, "MOST_UTTERANCES", 2)
    html = dialact.to_html([Conversation([Utterance("Hi.", act="fp")], str(n)) for n in range(5)])
    assert data(html, "conversation-1") and not data(html, "conversation-2")
    assert len(data(html, "contents")["conversations"]["rows"]) == 5
    assert "3 of the 5 conversations" in caplog.text


def test_sound_and_pitch_go_in_unless_they_are_declined():
    Path("call.csv").write_text("speaker,start,end,text,act\nA,2.6,3.8,How can I help you?,qw\n")
    arguments = "call.csv", "--audio", EXAMPLES / "call.opus", "-o", "-"
    html = report(*arguments).stdout
    voiced = [hertz for hertz in data(html)["pitch"]["0"]["hertz"] if hertz]
    assert 'id="sound-0"' in html and len(voiced) > 10 and 70 < min(voiced) < max(voiced) < 500
    assert 'id="sound-0"' not in report(*arguments, "--no-audio").stdout


def test_a_recording_that_does_not_fit_costs_only_the_sound():
    Path("long.csv").write_text("speaker,start,end,text,act\nA,600,601,Bye.,fc\n")
    result = report("long.csv", "--audio", EXAMPLES / "call.opus", "-o", "-")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1) and "runs past" in result.stderr
    assert data(result.stdout)["pitch"] is None


def test_a_log_with_acts_of_its_own_still_shows_the_agents_effort():
    row = Utterance(
        "What day?", "bot", act="about-task:request-info:date", confidence=0.9, reference="request"
    )
    assert data(dialact.to_html([row]), "contents")["agents"]["measures"]


def test_nothing_to_show_is_an_error():
    with pytest.raises(dialact.DialactError, match="no utterance"):
        dialact.to_html([Conversation([])])


def test_jupyter_gets_a_short_table_with_markup_as_text():
    talk = Conversation([Utterance("<img src=x>", "<b>Bo", act="<i>")] * 100, "<u>")
    shown = BeautifulSoup(talk._repr_html_(), "lxml")
    assert len(shown.select("tr")) == notebook.MOST_ROWS and not shown.select("img, i, u")
    assert [cell.text for cell in shown.tr.select("td")] == ["", "<b>Bo", "<i>", "", "<img src=x>"]
    assert "Yes-No-Question" in dialact.tag([("Ann", "Is it far?")])._repr_html_()
