"""The models, threads and processes behind the endpoints."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Request, UploadFile

from dialact.files import Input
from dialact.parallel import cores
from dialact.routing.router import route
from dialact.server import tasks, uploads
from dialact.server.refusals import RefusedError
from dialact.server.settings import Settings
from dialact.server.tasks import Answer, Files
from dialact.server.workers import Workers
from dialact.tagger.folder import load

MOST_TRANSCRIPT_WORKERS = 4


class Service:
    """Live streams, queries, transcripts and recordings each have a queue of their own."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tagger = load(settings.model)
        self.router = load(settings.route_model, threads=1)
        self.live_threads = ThreadPoolExecutor(2 * cores())  # spares, so that a slow message blocks no other
        self.query_thread = ThreadPoolExecutor(1)
        self._transcripts = Workers(min(cores(), MOST_TRANSCRIPT_WORKERS))
        self._recordings = Workers(1)  # the recognizer spreads over every core by itself

    @asynccontextmanager
    async def running(self, app: object) -> AsyncIterator[None]:
        """Networks open on first use, which must not be a caller's."""
        if self.tagger.listener:
            self.tagger.stream().hear("caller", "hello")
        route("hello", self.router)
        warming = asyncio.create_task(self._transcripts.run(partial(tasks.warm_up, self.settings)))
        with self.live_threads, self.query_thread:
            yield
        warming.cancel()
        self._transcripts.close()
        self._recordings.close()

    async def tag_rows(self, request: Request) -> Answer:
        task = partial(tasks.tag_rows, self.settings, await request.body())
        return await _while_wanted(request, self._transcripts, task)

    async def on_files(
        self, request: Request, task: Callable[..., Answer], file: UploadFile, audio: UploadFile | None
    ) -> Answer:
        """The files last as long as the request."""
        with TemporaryDirectory(prefix="dialact-") as folder:
            main = await _kept(file, Path(folder, "file"))
            files = Files(main, await _kept(audio, Path(folder, "audio")) if audio else None)
            workers = self._recordings if files.have_sound else self._transcripts
            return await _while_wanted(request, workers, partial(task, self.settings, files))


async def _kept(upload: UploadFile, stem: Path) -> Input:
    try:
        return await asyncio.to_thread(uploads.keep, upload.file, upload.filename, stem)
    finally:
        await upload.close()


async def _while_wanted(request: Request, workers: Workers, task: Callable[[], Answer]) -> Answer:
    """Once the body has been read, the only thing left to receive is that the caller has gone."""
    work, departure = asyncio.create_task(workers.run(task)), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, departure], return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise RefusedError(408, "the caller left before the answer")
        return work.result()
    finally:
        work.cancel()
        departure.cancel()
