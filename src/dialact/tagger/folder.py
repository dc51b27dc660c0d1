"""The model folder: config.json, a generated README.md, and a subfolder for each source."""

import json
import logging
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, cast

from dialact.atomic import replacing
from dialact.conversation import Conversation
from dialact.errors import DialactError, ModelError
from dialact.live.listener import Listener
from dialact.parallel import cores
from dialact.schemes import Scheme
from dialact.sources import source_class
from dialact.tagger.card import Card
from dialact.tagger.decoder import Decoder
from dialact.tagger.locate import CONFIG, DEFAULT, LIVE, listed_files, locate
from dialact.tagger.roles import Segmented, Segmenter
from dialact.tagger.sentences import SentenceSegmenter
from dialact.tagger.tagger import Tagger
from dialact.tagger.turns import is_independent

FORMAT_VERSION = 1
SEGMENTER_LENDER = DEFAULT

log = logging.getLogger("dialact")


@dataclass
class BundledSegmenter:
    """Borrows a bundled model's segmenter, and loads it only if there is something to cut."""

    kind: ClassVar[str] = "bundled"
    threads: int | None = None

    def segment(self, conversation: Conversation) -> Segmented:
        return Segmented(self._lender.segment(conversation).conversation)

    @cached_property
    def _lender(self) -> Segmenter:
        lender = load(SEGMENTER_LENDER, threads=self.threads)
        log.warning(
            "utterances are found by the model '%s', under %s; --keep-segments does without it",
            lender.card.name,
            lender.card.licence,
        )
        return cast(Segmenter, lender.segmenter)


class TalkSegmenter(BundledSegmenter):
    """For a model trained on independent rows: it leaves such rows whole, and cuts only talk."""

    kind: ClassVar[str] = "bundled-for-talk"

    def segment(self, conversation: Conversation) -> Segmented:
        return Segmented(conversation) if is_independent(conversation) else super().segment(conversation)


def load(model: str | Path = DEFAULT, *, threads: int | None = None) -> Tagger:
    """Open a bundled model by name, a model folder, or a Hugging Face repository.

    `threads` limits the cores that it uses; the results are the same.
    """
    folder = locate(model)
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if "format_version" not in config:
            raise ModelError(f"{model}: not a dialact model ({CONFIG} has no format_version)")
        if config["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{model}: saved by a newer dialact (format {config['format_version']}); upgrade to open it"
            )
        return _build(folder, config, threads or cores())
    except DialactError:
        raise
    except Exception as error:  # each runtime has error types of its own for a broken file
        cause = f"{CONFIG} lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise ModelError(f"{model}: the model is damaged: {cause}") from error


def _build(folder: Path, config: dict[str, Any], threads: int) -> Tagger:
    scheme = Scheme.from_dict(config["scheme"])
    sources = {kind: source_class(kind).load(folder / kind, scheme, threads) for kind in config["sources"]}
    borrowed = {lent.kind: lent(threads) for lent in (BundledSegmenter, TalkSegmenter)}
    segmenters = {None: None, SentenceSegmenter.kind: SentenceSegmenter(scheme), **borrowed, **sources}
    return Tagger(
        Card(**config["card"]),
        scheme,
        list(sources.values()),
        Decoder.load(folder, config["decoder"]),
        cast(Segmenter | None, segmenters[config["segmenter"]]),
        threads,
        config.get("task", {}),
        Listener(folder / LIVE, scheme) if (folder / LIVE).is_dir() else None,
    )


def check_destination(folder: Path) -> None:
    """Saving replaces the whole folder, so it must hold a model and nothing else, or be empty or absent."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if (listed := listed_files(folder)) is None:
        raise ModelError(f"{folder}: exists and is not a dialact model; choose another folder")
    ours = {CONFIG, *listed}
    if others := [name for name in _files(folder) if name not in ours and Path(name).name != ".DS_Store"]:
        raise ModelError(
            f"{folder}: holds {others[0]}, which replacing the model would delete; choose another folder"
        )


def save(tagger: Tagger, folder: str | Path) -> None:
    """Write a model folder, whole or not at all."""
    check_destination(Path(folder))
    with replacing(Path(folder)) as draft:
        draft.mkdir()
        for source in tagger.sources:
            (draft / source.kind).mkdir()
            source.save(draft / source.kind)
        if tagger.listener:
            tagger.listener.save(draft / LIVE)
        (draft / "README.md").write_text(tagger.card.markdown(tagger.scheme), encoding="utf-8")
        config = {
            "format_version": FORMAT_VERSION,
            "card": asdict(tagger.card),
            "segmenter": tagger.segmenter.kind if tagger.segmenter else None,
            "sources": [source.kind for source in tagger.sources],
            "decoder": tagger.decoder.save(draft),
            "task": dict(tagger.task),
            "files": _files(draft),
            "scheme": tagger.scheme.to_dict(),
        }
        (draft / CONFIG).write_text(json.dumps(config, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
