"""F0 frame error on Bagshaw's FDA set, and the speed of all tracks and features, beside Praat.

    python benchmarks/pitch.py PITCH_FDA [LONG_RECORDING...]

PITCH_FDA holds each sentence as .flac and .f0ref (Hz every 15 ms, 0 where unvoiced).
"""

from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import parselmouth
from common import FOLDER, Stopwatch, read_sound

from dialact.conversation import Conversation
from dialact.prosody.features import features
from dialact.prosody.sides import stretches
from dialact.prosody.tracks import Tracks, measure
from dialact.speech import audio
from dialact.tables import table

TUNING_SENTENCES = 15
"""The tracker's constants were chosen on this many of each speaker's 50 sentences."""
OFFSETS = np.arange(-0.012, 0.0121, 0.002)
Contour = tuple[float, np.ndarray]
"""The first frame's time, and F0 every 10 ms."""


def telephone(samples: np.ndarray) -> np.ndarray:
    hertz = np.fft.rfftfreq(samples.shape[1], 1 / 8000).clip(min=1)
    gain = 1 / np.sqrt((1 + (300 / hertz) ** 8) * (1 + (hertz / 3400) ** 16))
    return np.fft.irfft(np.fft.rfft(samples) * gain, samples.shape[1]).astype(np.float32)


def noisy(samples: np.ndarray) -> np.ndarray:
    noise = np.random.default_rng(0).normal(0, samples.std() * 10 ** (-10 / 20), samples.shape)
    return (samples + noise).astype(np.float32)


def ours(samples: np.ndarray) -> Contour:
    return 0.0, np.nan_to_num(measure([samples]).channels[0].f0)


def praat(samples: np.ndarray, rate: int = 8000) -> Contour:
    pitch = parselmouth.Sound(samples, rate).to_pitch_ac(time_step=0.01)
    return pitch.x1, pitch.selected_array["frequency"]


def errors(contours: list[Contour], references: list[np.ndarray], offset: float) -> tuple[float, float]:
    """Frame error, and gross errors among the frames that both call voiced."""

    def at_reference_times(first: float, f0: np.ndarray, count: int) -> np.ndarray:
        frames = np.round((np.arange(count) * 0.015 + offset - first) * 100).astype(int)
        return f0[frames.clip(0, len(f0) - 1)]

    pairs = zip(contours, references, strict=True)
    found = np.concatenate([at_reference_times(*contour, len(reference)) for contour, reference in pairs])
    true = np.concatenate(references)
    wrong = np.abs(found - true) > 0.2 * true
    return wrong.mean(), wrong[(found > 0) & (true > 0)].mean()


def accuracy(paths: list[Path]) -> str:
    references = [np.loadtxt(path.with_suffix(".f0ref")) for path in paths]
    untouched = [i for i, path in enumerate(paths) if int(path.stem[2:]) > TUNING_SENTENCES]
    narrow = [read_sound(path, 8000) for path in paths]
    runs = {"Praat, 20 kHz": [praat(read_sound(path, 20000), 20000) for path in paths]}
    for name, change in {"8 kHz": lambda x: x, "300 to 3400 Hz": telephone, "10 dB SNR": noisy}.items():
        runs[f"Praat, {name}"] = [praat(change(samples)) for samples in narrow]
        runs[f"dialact, {name}"] = [ours(change(samples)) for samples in narrow]
    rows = []
    for name, contours in runs.items():
        offset = min(OFFSETS, key=lambda offset: errors(contours, references, offset))
        held_out = errors([contours[i] for i in untouched], [references[i] for i in untouched], offset)
        shares = *errors(contours, references, offset), held_out[0], errors(contours, references, 0)[0]
        rows.append([name, *(f"{share:.2%}" for share in shares), f"{offset * 1000:.0f}"])
    return table(rows, ["", "frame error", "gross", "sentences 16-50", "at offset 0", "best offset, ms"])


def everything(path: Path) -> Tracks:
    tracks = measure(audio.chunks(path, 8000))
    features(Conversation(stretches(tracks)), tracks)
    return tracks


def pitch_and_intensity(path: Path) -> None:
    for channel in parselmouth.Sound(str(path)).extract_all_channels():
        channel.to_pitch_ac(time_step=0.01)
        channel.to_intensity(time_step=0.01)


def on_all(job: Callable[[Path], object], paths: list[Path]) -> tuple[float, float]:
    with Stopwatch() as spent:
        for path in paths:
            job(path)
    return spent.wall, spent.cpu


def speed(sets: dict[str, list[Path]]) -> str:
    """From the file to the result; the best of three alternating runs."""
    rows = []
    for name, paths in sets.items():
        seconds = sum(everything(path).duration for path in paths)
        runs = [[on_all(job, paths) for job in (everything, pitch_and_intensity)] for _ in range(3)]
        for clock, (mine, theirs) in zip(("wall", "CPU"), np.min(runs, axis=0).T, strict=True):
            rows.append(
                [name, clock, f"{seconds / mine:,.0f}", f"{seconds / theirs:,.0f}", f"{theirs / mine:.1f}"]
            )
    return table(rows, ["", "clock", "dialact, x real time", "Praat", "ratio"])


@click.command(help=__doc__)
@click.argument("fda", type=FOLDER)
@click.argument("recordings", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--speed-only", is_flag=True)
def main(fda: Path, recordings: tuple[Path, ...], speed_only: bool) -> None:
    paths = sorted(fda.glob("*.flac"))
    if not speed_only:
        click.echo(accuracy(paths) + "\n")
    click.echo(speed({"100 sentences": paths, **{path.name: [path] for path in recordings}}))


if __name__ == "__main__":
    main()
