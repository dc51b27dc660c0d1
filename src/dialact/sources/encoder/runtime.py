"""Running the encoder on ONNX Runtime."""

import json
import threading
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import ClassVar, Literal, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dialact.conversation import Conversation
from dialact.parallel import ordered_map
from dialact.progress import progress
from dialact.schemes import Scheme
from dialact.sources.encoder.inputs import Inputs, Vocabulary
from dialact.tagger.decoder import log_softmax
from dialact.tagger.layout import Layout, Row, lay_out
from dialact.tagger.roles import Scores, Segmented
from dialact.tagger.segments import cut, is_fixed

NETWORK, TOKENIZER, SETTINGS = "network.onnx", "tokenizer.json", "settings.json"


@dataclass(frozen=True)
class Settings:
    window: int = 160
    """Pieces that the network reads at once."""
    margin: int = 8
    """Pieces at each side of a window that are only context: a neighbouring window judges them."""
    boundary: float = -0.6
    """The logit above which an utterance ends. Here about as many are found as labellers mark."""
    judges_wordless: bool = True
    """If not, it abstains on speech without words, which it would take for laughter or noise."""

    def windows(self, length: int) -> list[tuple[range, range]]:
        """The pieces that each window reads, and those that it judges."""
        span, margin = self.window - 1, self.margin
        count = max(1, -(-(length - 2 * margin) // (span - 2 * margin)))
        firsts = np.linspace(0, max(0, length - span), count).astype(int)
        cuts = [0, *((firsts[:-1] + firsts[1:] + span) // 2).tolist(), length]
        return [
            (range(first, first + span), range(*cuts[i : i + 2])) for i, first in enumerate(firsts.tolist())
        ]


def open_network(network: Path | bytes) -> onnxruntime.InferenceSession:
    """A session that runs on its caller's thread. Its errors are raised, so it needn't log them."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])


def network_bytes(network: Path | bytes) -> bytes:
    return network if isinstance(network, bytes) else network.read_bytes()


class Encoder:
    """A source and a segmenter.

    Dynamic int8 quantization scales by everything in a run, so each window runs alone and on one thread.
    That keeps a result independent of the batch and of the thread count; windows run side by side instead.
    """

    kind: ClassVar[str] = "encoder"
    gives: Literal["posterior"] = "posterior"

    def __init__(self, network: Path | bytes, tokenizer: Tokenizer, settings: Settings, threads: int) -> None:
        self.settings = settings
        self._network = network
        self._session = open_network(network)
        self._vocabulary = Vocabulary(tokenizer)
        self._threads = threads
        self._cores = threading.Semaphore(threads)  # shared by all the conversations in flight

    @classmethod
    def load(cls, folder: Path, scheme: Scheme, threads: int) -> Self:
        settings = Settings(**json.loads((folder / SETTINGS).read_bytes()))
        return cls(folder / NETWORK, Tokenizer.from_file(str(folder / TOKENIZER)), settings, threads)

    def save(self, folder: Path) -> None:
        (folder / NETWORK).write_bytes(network_bytes(self._network))
        self._vocabulary.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        (folder / SETTINGS).write_text(json.dumps(asdict(self.settings)) + "\n")

    def score(self, conversation: Conversation) -> Scores:
        layout = lay_out([Row.of(row, fixed=True) for row in conversation])
        return self._scores(conversation, self._verdicts(layout), layout.row)

    def segment(self, conversation: Conversation) -> Segmented:
        layout = lay_out([Row.of(row, fixed=is_fixed(row)) for row in conversation])
        verdicts = self._verdicts(layout)
        ends = layout.must_end | layout.undecided & (verdicts[:, -1] > self.settings.boundary)
        utterances, owner = cut(conversation, layout, ends)
        segmented = replace(conversation, utterances=utterances)
        return Segmented(segmented, self._scores(segmented, verdicts, owner))

    def _scores(self, talk: Conversation, verdicts: NDArray[np.float32], owner: NDArray[np.intp]) -> Scores:
        scores = _pool(verdicts, owner)
        if not self.settings.judges_wordless:
            scores[np.array([utterance.is_wordless for utterance in talk])] = 0
        return scores

    def _verdicts(self, layout: Layout) -> NDArray[np.float32]:
        """For each word: a vote for each act, the vote's weight, and the logit of a boundary after it."""
        inputs = self._vocabulary.encode(layout)
        windows = self.settings.windows(len(inputs.pieces))
        judged = []
        with progress("tagging", len(layout.words), "words") as advance:
            for verdicts in ordered_map(
                lambda w: self._run(inputs, *w), windows, min(self._threads, len(windows))
            ):
                judged.append(verdicts)
                advance(len(verdicts))
        return np.concatenate(judged)

    def _run(self, inputs: Inputs, read: range, judged: range) -> NDArray[np.float32]:
        feed = {name: values[None] for name, values in inputs.window(read.start, read.stop).items()}
        with self._cores:
            verdicts: NDArray[np.float32] = self._session.run(None, feed)[0][0, 1:]
        first, stop = np.searchsorted(inputs.word_ends, [judged.start, judged.stop])
        return verdicts[inputs.word_ends[first:stop] - read.start]


def _pool(verdicts: NDArray[np.float32], owner: NDArray[np.intp]) -> Scores:
    """Each utterance's log posterior: the weighted mean of its words' votes."""
    order = np.argsort(owner, kind="stable")
    firsts = np.flatnonzero(np.diff(owner[order], prepend=-1))
    votes, weight = verdicts[order, :-2], verdicts[order, -2]
    weight = np.exp(weight - np.maximum.reduceat(weight, firsts)[owner[order]])
    votes *= weight[:, None]
    return log_softmax(
        (np.add.reduceat(votes, firsts) / np.add.reduceat(weight, firsts)[:, None]).astype(float)
    )
