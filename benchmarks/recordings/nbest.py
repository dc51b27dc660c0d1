"""Whether the recognizer's other hypotheses would help the tagger."""

from collections import Counter
from contextlib import ExitStack

import dialact
from dialact.conversation import Conversation, Word
from dialact.speech import recognizer
from dialact.speech.attribution import attribute
from dialact.speech.models import Models
from dialact.speech.passages import passages
from dialact.speech.sides import find_sides
from dialact.speech.timeline import seconds
from dialact.speech.track import decode
from recordings.data import meeting_clips, rows_of
from recordings.scoring import closest


def nbest(corpora, options, size=5):
    """Tag the five best transcripts of each meeting clip, and let them vote on each reference utterance."""
    tagger, models, totals = dialact.load(), Models(options), Counter()
    whisper = models.recognizer()
    for path, reference, _ in meeting_clips(corpora):
        versions = [[] for _ in range(size)]
        with ExitStack() as cleanup:
            (side,) = find_sides(decode(path, cleanup), models)
            for passage in passages(side.track, side.speech):
                sound, tokenizer = whisper.hear(passage.samples()), whisper._tokenizer("en")
                style = tokenizer.encode(recognizer.VERBATIM)
                prompt = whisper._whisper.get_prompt(tokenizer, style, without_timestamps=True)
                (result,) = whisper._model.generate(
                    sound.encoded, [prompt], beam_size=size, num_hypotheses=size
                )
                for words, written in zip(versions, result.sequences_ids, strict=False):
                    text = tokenizer.decode(written).split()
                    words += passage.place(text, whisper.time(sound, "en", text), side.sound)
        tagged = []
        for words in versions:
            said = [(word, who) for who, own in attribute(words, side.speakers).items() for word in own]
            said.sort(key=lambda pair: pair[0].span)
            rows = rows_of((who, Word(word.text, *map(seconds, word.span))) for word, who in said)
            tagged.append(tagger.tag(Conversation(rows), any_language=True))
        for right in tagger.tag(Conversation(reference)):
            matches, votes = [closest(right, version) for version in tagged], Counter()
            for match in matches:
                votes.update({match.act: match.confidence or 0, **match.alternatives})
            totals["utterances"] += 1
            totals["the best agrees"] += matches[0].act == right.act
            totals["the vote agrees"] += votes.most_common(1)[0][0] == right.act
            totals["any agrees"] += right.act in [match.act for match in matches]
    print(dict(totals))
