import pytest

TALK = [("Ann", "Ready? Go on."), ("Bo", "Yes."), ("Ann", "Good."), ("Bo", "<laughs> 2 * 3")]


def each(template):
    return "".join(template.format(*turn) for turn in TALK)


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: Call\ntags: x\n---\n# Call\n\n" + each("## Part\n\n**{}:** {}\n\n"),
        each("- **{}**: {}\n").replace("Go on", "*Go* [on](https://example.org)"),
        each("> {}: {}\n"),
        each("[{}]: {}\n\n").replace("Good.\n\n", "Good.\n---\n"),
        "# Call\n\n" + each("## {}\n{}\n\n"),
        each("**{}**\n{}\n\n"),
        each("### {} (00:04)\n{}\n\n"),
        "```text\n" + each("{}: {}\n") + "```\n",
        "| Speaker | Text |\n|---|---|\n" + each("| {} | {} |\n"),
    ],
)
def test_markup_is_not_speech(said, text):
    assert said(text, "call.md") == TALK


def test_headings_that_are_left_out_are_reported(said, caplog):
    said("# Interview 4\n\n" + each("{}: {}\n"), "call.md")
    assert "skipped headings: 'Interview 4'" in caplog.text
