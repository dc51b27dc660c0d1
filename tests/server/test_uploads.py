"""An upload must not lead the server to any other file or address."""

import io
import shutil
import socket

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialact.errors import InputError
from dialact.files import Input
from dialact.server.refusals import RefusedError
from dialact.server.uploads import check_recording, keep
from dialact.speech import audio

PLAYLIST = "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:9,\n{}\n#EXT-X-ENDLIST\n"


def encode(path, codec, seconds=1, **options):
    with av.open(str(path), "w", **options) as file:
        stream = file.add_stream(codec, 48_000, layout="mono", bit_rate=64_000)
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 48_000 * seconds), np.float32), "fltp", "mono")
        frame.rate = 48_000
        file.mux(stream.encode(frame) + stream.encode(None))
    return Input(path, path.name)


@given(
    st.none()
    | st.text()
    | st.sampled_from(["../../a.txt", "/a.txt", "C:\\b\\a.WAV", "a./..", "a.txt\n", "-"])
)
def test_no_name_leaves_the_folder(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("upload")
    kept = keep(io.BytesIO(b"words"), name, folder / "file")
    assert list(folder.iterdir()) == [kept.path]
    assert kept.path.name.replace(".", "").isalnum()
    assert kept.name
    assert "/" not in kept.name


def test_a_list_of_files_posing_as_sound_is_refused(examples, tmp_path):
    shutil.copy(examples / "call.opus", tmp_path / "private.opus")
    (posing := tmp_path / "file.wav").write_text("ffconcat version 1.0\nfile private.opus\n")
    with av.open(str(posing)) as followed:  # what FFmpeg does if it is left to itself
        assert followed.streams.audio[0].channels == 2
    with pytest.raises(InputError, match="not a recording"):
        check_recording(Input(posing, "posing.wav"), minutes=10)


@pytest.mark.parametrize("name", ["list.wav", "list.m3u8"])
def test_a_playlist_reaches_neither_a_file_nor_an_address(server, tmp_path, name):
    private = encode(tmp_path / "private.aac", "aac").path
    with socket.create_server(("127.0.0.1", 0)) as bait:
        for target in (private, f"http://127.0.0.1:{bait.getsockname()[1]}/a.aac"):
            files = {"file": ("a.csv", b"start,end,text\n0,1,Hi."), "audio": (name, PLAYLIST.format(target))}
            answer = server.http.post("/report", files=files)
            assert answer.json()["detail"].startswith(f"{name}: not a recording, or damaged")
        bait.setblocking(False)
        with pytest.raises(BlockingIOError):
            bait.accept()


def test_an_xml_entity_reads_no_file(server, tmp_path):
    (private := tmp_path / "private.txt").write_text("zebra")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{private.as_uri()}">]>'
    answer = server.upload("/tag/file", "a.eaf", f'<?xml version="1.0"?>{entity}<a>&e;</a>'.encode())
    assert answer.status_code == 422
    assert "entities" in answer.text
    assert "zebra" not in answer.text


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        *((suffix, "pcm_s16le") for suffix in ("wav", "w64", "caf", "avi", "mkv", "mov")),
        *((suffix, "pcm_s16be") for suffix in ("aiff", "au")),
        *((suffix, "aac") for suffix in ("aac", "m4a", "mp4", "flv", "mts")),
        *((suffix, "libopus") for suffix in ("opus", "webm")),
        *[("flac", "flac"), ("mp3", "libmp3lame"), ("mpg", "mp2"), ("wma", "wmav2")],
    ],
)
def test_usual_containers_pass(tmp_path, suffix, codec):
    recording = encode(tmp_path / f"a.{suffix}", codec)
    check_recording(recording, minutes=1)
    with pytest.raises(RefusedError, match="longer than"):
        check_recording(recording, minutes=0.01)


def test_length_is_measured_where_the_header_has_none(tmp_path):
    streamed = encode(tmp_path / "a.webm", "libopus", seconds=4, options={"live": "1"})
    assert audio.probe(streamed.path).duration is None
    with pytest.raises(RefusedError, match="longer than"):
        check_recording(streamed, minutes=0.05)
