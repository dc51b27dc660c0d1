import pytest

import dialact
from dialact import Conversation, Utterance
from dialact.errors import InputError


def talk(question, answer):
    return Conversation([Utterance("Do you like it?", "A", act=question), Utterance("No.", "B", act=answer)])


def test_labels_may_be_tags_or_names_in_any_case():
    assert dialact.evaluate(talk("QY", "no-answer")).agreement.accuracy == 1


def test_unlabelled_rows_are_only_context():
    assert dialact.evaluate(talk(None, "nn")).agreement.utterances == 1


def test_guesses_in_a_partly_coded_file_are_only_context():
    result = dialact.evaluate(dialact.tag(talk(None, "sv"))).agreement
    assert (result.utterances, result.accuracy) == (1, 0)


def test_so_are_the_unchecked_guesses_in_a_reports_download():
    rows = talk("qy", "sv")
    rows[0].confidence, rows[1].extra = 0.9, {"checked": True}
    result = dialact.evaluate(rows).agreement
    assert (result.utterances, result.accuracy) == (1, 0)


def test_scoring_against_a_models_own_acts_gets_a_note(caplog):
    dialact.evaluate(talk("qy", "nn"))
    assert not caplog.text
    dialact.evaluate(dialact.tag(talk(None, None)))
    assert "only if someone has checked them" in caplog.text


def test_a_model_can_be_measured_on_another_language():
    said = "Wohnst du in der Stadt?", "Ja, wir sind letztes Jahr umgezogen.", "Das ist ja schön."
    assert dialact.evaluate([Utterance(text, "A", act="sd") for text in said]).agreement.utterances == 3


def test_labels_of_another_scheme_are_an_error():
    with pytest.raises(InputError, match=r"none of the labels \(ask, reply\)"):
        dialact.evaluate(talk("ask", "reply"))


def test_the_bundled_model_holds_its_accuracy_on_validation_calls(corpus):
    from dialact.labelled import read_labelled

    result = dialact.evaluate(read_labelled([corpus("swda")], "valid").conversations[::5])
    assert result.agreement.accuracy > 0.78
    assert result.agreement.ece < 0.03
    assert result.segmentation.dser < 0.2
