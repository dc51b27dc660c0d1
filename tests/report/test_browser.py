"""The page in headless Chromium."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import dialact
from dialact import Conversation, Utterance, Word

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")

EXAMPLES = Path(__file__).parents[2] / "examples"
CALL = Conversation(
    [
        Utterance("Is it ready?", "Ann", 3, 4, id=0, act="qy", confidence=0.9),
        Utterance("Yeah.", "Bo", 5, 5.5, [Word("Yeah.", 5, 5.5)], id=1, act="b", confidence=0.5),
        Utterance("We fixed the chain.", "Bo", 6, 8, id=2, act="sd", confidence=0.8),
        Utterance("When can I come?", "Ann", 9, 10, id=3, act="qw", confidence=0.9),
    ],
    "call.vtt",
)
CALL[1].alternatives = {"ny": 0.4}


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens the page of some conversations. Any error, or any request for another file, fails the test."""
    context = browser.new_context(offline=True)
    tab, problems = context.new_page(), []
    tab.on("pageerror", problems.append)
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("request", lambda r: r.url.startswith("blob:") or "page.html" in r.url or problems.append(r.url))

    def opened(*conversations):
        (tmp_path / "page.html").write_text(dialact.to_html(conversations), encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    yield opened
    context.close()
    assert not problems


def press(tab, keys):
    for key in keys.split():
        tab.keyboard.press(key)


def download(tab):
    with tab.expect_download() as started:
        tab.get_by_text("Download for training").click()
    return dialact.read(started.value.path(), format="jsonl")


def test_search_and_filters_narrow_the_transcript(show):
    tab = show(CALL)
    texts = tab.locator(".row p")
    tab.get_by_label("Search").fill("CHAIN")
    expect(texts).to_contain_text(["We fixed the chain."])
    expect(tab.locator("output")).to_contain_text("1 of 4")
    tab.get_by_text("Clear").click()
    tab.locator(".chip", has_text="Question").click()
    expect(texts).to_have_count(2)
    tab.get_by_label("Everything").select_option("Unanswered questions")
    expect(texts).to_have_text(["When can I come?unanswered"])
    tab.get_by_label("All speakers").select_option("Bo")
    expect(texts).to_have_count(0)
    tab.locator(".questions button").click()
    expect(tab.locator(".selected")).to_contain_text("When can I come?")


def test_labels_corrected_by_keyboard_survive_a_reload_and_train_a_model(show):
    tab = show(CALL)
    press(tab, "j y 1 ArrowDown Enter s v Enter ArrowDown Enter f t Enter u")
    tab.reload()
    expect(tab.get_by_text("2 corrected, 1 confirmed.")).to_be_visible()
    labelled = download(tab)
    assert [u.label for u in labelled] == ["qy", "ny", "sv", "qw"]
    assert (labelled.name, labelled[1].words) == (CALL.name, CALL[1].words)
    assert set(dialact.train([labelled], method="ngram").scheme.tags) >= {"qy", "ny", "sv", "qw"}
    tab.get_by_label("Leave out unchecked guesses").check()
    assert [u.label for u in download(tab)] == ["qy", "ny", "sv", None]


def test_markup_shows_as_text_everywhere(show):
    evil = "</script><img src=x onerror=alert(1)>"
    rows = [Utterance(evil, who, act=evil, group="question") for who in (evil, "__proto__")]
    tab = show(Conversation(rows, evil), CALL)
    tab.get_by_role("link", name=evil).click()
    expect(tab.locator("h1")).to_have_text(evil)
    press(tab, "j Enter")
    for place in (".lanes", "td", ".row b", ".row p", ".row .act", ".questions", "dialog"):
        expect(tab.locator(place).first).to_contain_text(evil)
    expect(tab.locator("img")).to_have_count(0)


def test_a_click_plays_just_that_utterance_and_shows_its_pitch(show):
    tab = show(replace(CALL, audio=EXAMPLES / "call.opus"))
    tab.evaluate("""() => {
        const play = Audio.prototype.play;
        Audio.prototype.play = function () { window.heard = this; return play.call(this); };
    }""")
    tab.locator(".line").nth(1).click()
    expect(tab.locator(".row.playing .pitch .contour")).to_be_visible()
    expect(tab.locator(".row.playing")).to_have_count(0)
    start, end, paused = tab.evaluate("[heard.played.start(0), heard.currentTime, heard.paused]")
    assert start == pytest.approx(5, abs=0.05) and end >= 5.5 and paused


def test_a_long_meeting_builds_only_the_rows_in_sight_and_its_timeline_leads_to_the_rest(show):
    rows = [Utterance(f"Point {n}.", f"S{n % 20}", 2 * n, 2 * n + 1, act="sd") for n in range(5000)]
    tab = show(Conversation(rows))
    assert tab.locator(".row").count() < 200
    expect(tab.locator(".lanes span").last).to_have_text("9 others")
    canvas = tab.locator("canvas")
    canvas.click(position={"x": canvas.bounding_box()["width"] - 2, "y": 12})
    expect(tab.locator(".selected")).to_contain_text("Point 4980.")
    expect(tab.locator(".selected")).to_be_in_viewport()


def test_it_fits_a_phone_follows_the_theme_and_says_what_cannot_be_told(show):
    tab = show(
        Conversation([Utterance("Ready" * 50 + "?", act="qy"), Utterance("Yes.", act="ny")], "n" * 200)
    )
    tab.set_viewport_size({"width": 360, "height": 700})
    expect(tab.get_by_text("It can't be told for 1 question")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(16, 19, 24)")


def test_a_folder_sorts_and_opens_its_conversations(show):
    tab = show(*(Conversation(CALL[:size], f"call {size}") for size in (2, 4, 1)))
    tab.get_by_role("button", name="Utterances").click()
    expect(tab.locator("td a")).to_have_text(["call 4", "call 2", "call 1"])
    tab.get_by_text("call 2").click()
    expect(tab.locator(".row")).to_have_count(2)
    tab.go_back()
    expect(tab.locator("h1")).to_have_text("3 conversations")


def test_agents_stand_side_by_side(show):
    def logs(system, apologies):
        acts = ["about-task:request-info:date"] + ["about-communication:apology:meta"] * apologies
        rows = [Utterance("Words.", "bot", act=act) for act in acts]
        return [Conversation(rows, f"{system}{n}", Path(system, f"{n}.json")) for n in range(5)]

    tab = show(*logs("old", 3), *logs("new", 1))
    effort = tab.locator(".card", has_text="The agent's effort")
    expect(effort.locator("th")).to_contain_text(["old (5 dialogues)", "new (5 dialogues)"])
    expect(effort.locator("tr", has_text="apology").locator("td")).to_contain_text(
        ["75.0%", "50.0%", "−25.0"]
    )
