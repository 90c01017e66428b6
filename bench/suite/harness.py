"""What the benchmarks share: process timing, input images, the error metric and tables."""

import io
import json
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import isnan, nan
from pathlib import Path
from statistics import median
from typing import NamedTuple, Self

import numpy as np
from PIL import Image, ImageOps

from options import Options

Images = dict[str, Image.Image]
Row = dict[str, object]


class Measurement(NamedTuple):
    """NaN marks a value that was not measured, and propagates to every ratio and mean."""

    seconds: float = nan
    cpu_seconds: float = nan
    megabytes: float = nan
    rmse: float = nan

    def get_cost_cells(self) -> Row:
        return dict(zip(["Time (s)", "CPU time (s)", "Memory (MB)"], self[:3], strict=True))


def run_process(command: Iterable[object], directory: Path | None = None) -> bytes:
    """Returns standard output, or raises RuntimeError with the first line of standard error."""
    result = subprocess.run([*map(str, command)], cwd=directory, capture_output=True)
    if result.returncode != 0:
        message = result.stderr.decode(errors="replace").partition("\n")[0]
        raise RuntimeError(message or f"{result.args[0]} exited with status {result.returncode}")
    return result.stdout


def find_program(name: str) -> Path:
    if path := shutil.which(name):
        return Path(path).absolute()
    raise FileNotFoundError(f"executable '{name}' not found")


@dataclass(frozen=True)
class Runner:
    """Times processes in `directory`, whose subdirectory `out` is emptied before each run."""

    options: Options
    directory: Path
    executable: Path

    def get_builds(self) -> dict[str, Self]:
        builds = {"current": self}
        if self.options.reference:
            builds["reference"] = replace(self, executable=find_program(self.options.reference))
        return builds

    def make_command(self, arguments: str) -> list[str]:
        arguments += f" --quiet --device {self.options.device} -j {self.options.threads}"
        return [str(self.executable), *arguments.split(), *self.options.flags]

    def measure_command(self, command: list[str], run_count: int) -> Measurement:
        """Returns the median wall time and peak memory, and the mean CPU time."""
        (self.directory / "out").mkdir(exist_ok=True)
        (self.directory / "rss.txt").write_text("")
        # hyperfine 1.15 does not report memory, so GNU time appends each run's peak RSS in KiB.
        timed = shlex.join(["time", "--append", "--output=rss.txt", "--format=%M", *command])
        flags = f"--shell=none --show-output --runs={run_count} --export-json=timing.json".split()
        run_process(
            ["hyperfine", *flags, "-p", "find out -mindepth 1 -delete", timed], self.directory
        )
        timing = json.loads((self.directory / "timing.json").read_text())["results"][0]
        kibibytes = median(map(int, (self.directory / "rss.txt").read_text().split()))
        return Measurement(timing["median"], timing["user"] + timing["system"], kibibytes * 1024e-6)

    def measure_likeness(self, arguments: str) -> Measurement:
        return self.measure_command(self.make_command(arguments), self.options.repeats)


def load_images(options: Options) -> Images:
    """Maps each file's stem to upright 8-bit pixels without metadata, downscaled to --size."""
    images = {}
    for source in map(Path, options.inputs):
        entries = (p for p in source.glob("*") if p.suffix.lower() in Image.registered_extensions())
        for path in sorted(entries) if source.is_dir() else [source]:
            if path.stem in images:
                raise ValueError(f"{path}: more than one input is named '{path.stem}'")
            image = ImageOps.exif_transpose(Image.open(path))
            if image.mode.startswith("I"):  # Pillow would clip 16-bit gray instead of scaling it.
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            image = image.convert("RGBA")
            image.thumbnail((options.size or max(image.size),) * 2, Image.Resampling.LANCZOS)
            image.info.clear()
            is_opaque = np.asarray(image)[..., 3].min() == 255
            images[path.stem] = image.convert("RGB") if is_opaque else image
    if not images:
        raise ValueError(f"no images in {', '.join(options.inputs)}")
    return images


def compute_rmse(svg: Path, target: Image.Image) -> float:
    """RGB RMSE on 0-255 of librsvg's rendering, averaged over black and white backgrounds."""
    png = run_process(["rsvg-convert", "--unlimited", "-w", target.width, "-h", target.height, svg])
    actual = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"), float)
    expected = np.asarray(target.convert("RGBA"), float)
    over_black = (actual[..., :3] * actual[..., 3:] - expected[..., :3] * expected[..., 3:]) / 255
    over_white = over_black + expected[..., 3:] - actual[..., 3:]
    return float(np.sqrt(np.mean(over_black**2 + over_white**2) / 2))


def format_cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return "-" if isnan(value) else f"{value:.{(value < 1) + 2 * (value < 100)}f}"


def print_table(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Prints Markdown row by row, so that an interrupted run keeps its results."""
    for index, row in enumerate(rows):
        if index == 0:
            print(f"\n### {title}\n\n| {' | '.join(row)} |\n|{' --- |' * len(row)}")
        print(f"| {' | '.join(map(format_cell, row.values()))} |", flush=True)
