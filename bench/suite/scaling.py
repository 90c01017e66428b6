"""Cost as a function of shape, pixel and thread count, and the throughput of bulk work."""

import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import ImageOps
from PIL.Image import Image, Resampling

from harness import Images, Measurement, Row, Runner, print_table


def measure_job(runner: Runner, image: Image, flags: str) -> tuple[Measurement, dict[str, float]]:
    """Returns the cost and likeness's report."""
    image.save(runner.directory / "in.png")
    job = f"in.png --size {max(image.size)} -o out/a.svg --report out/report.json {flags}"
    cost = runner.measure_likeness(job)
    return cost, json.loads((runner.directory / "out/report.json").read_text())


def measure_growth(runner: Runner, image: Image, study: str) -> Iterator[Row]:
    previous = Measurement()
    for step in range(runner.options.steps + 1):
        count = runner.options.shapes[0] * (10**step if study == "shapes" else 1)
        scaled = ImageOps.scale(image, 10 ** (step / 2) if study == "pixels" else 1)
        cost, report = measure_job(runner, scaled, f"-n {count} --effort {runner.options.effort}")
        row = {"Shapes": count, "Size": f"{scaled.width} × {scaled.height}"} | cost.get_cost_cells()
        row["Generations"] = report["generations"]
        row["Time growth"] = cost.seconds / previous.seconds
        yield row | {"Memory growth": cost.megabytes / previous.megabytes}
        previous = cost


def measure_threads(runner: Runner, image: Image) -> Iterator[Row]:
    options, limit = runner.options, runner.options.threads or len(os.sched_getaffinity(0))
    for threads in sorted({limit, *(2**power for power in range(limit.bit_length()))}):
        on_cpu = replace(runner, options=replace(options, device="cpu", threads=threads))
        cost, report = measure_job(
            on_cpu, image, f"-n {options.shapes[0]} --effort {options.effort}"
        )
        if threads == 1:
            serial_seconds, serial_engine_seconds = cost.seconds, report["seconds"]
        row = {
            "Threads": threads,
            **cost.get_cost_cells(),
            "Speedup": serial_seconds / cost.seconds,
        }
        row["Engine time (s)"] = report["seconds"]
        yield row | {"Engine speedup": serial_engine_seconds / report["seconds"]}


def measure_classic(runner: Runner, image: Image) -> Iterator[Row]:
    shutil.copy(Path(__file__).parents[2] / "configs/classic.toml", runner.directory)
    runner = replace(runner, options=replace(runner.options, repeats=1))
    for population in runner.options.population:
        flags = f"--config classic.toml --population {population} --time {runner.options.seconds}"
        cost, report = measure_job(
            runner, ImageOps.fit(image, (200, 200), Resampling.LANCZOS), flags
        )
        row: Row = {
            "Population": population,
            "Children": report["children"],
            "RMSE": report["rmse"],
        }
        row |= {"Time (s)": cost.seconds, "Children/s": report["children"] / cost.seconds}
        yield row | {"Children/s of engine time": report["children"] / report["seconds"]}


def measure_batch(runner: Runner, image: Image) -> Iterator[Row]:
    width, height, margin, count = 1224, 816, 200, runner.options.batch
    source = ImageOps.fit(image.convert("RGB"), (width + margin, height + margin))
    (runner.directory / "in").mkdir(exist_ok=True)
    for index in range(count):
        left, top = index % margin, 7 * index % margin
        crop = source.crop((left, top, left + width, top + height))
        crop.save(runner.directory / f"in/{index}.jpg", quality=90, subsampling=0)
    cost = runner.measure_likeness("in --max-bytes 1000 -o out/{name}.svg")
    yield {"Images": count, **cost.get_cost_cells(), "Images/s": count / cost.seconds}


def run_scaling(runner: Runner, images: Images) -> None:
    if len(images) > 1 or len(runner.options.shapes) > 1:
        raise ValueError("scaling takes one image and one shape count")
    [image] = images.values()
    for label, build in runner.get_builds().items():
        studies = {
            "shapes": ("Ten times the shapes", measure_growth(build, image, "shapes")),
            "pixels": ("Ten times the pixels", measure_growth(build, image, "pixels")),
            "threads": ("Threads, always on the CPU", measure_threads(build, image)),
            "classic": ("Classic mode: 50 triangles, 200 × 200", measure_classic(build, image)),
            "batch": (
                "1,000-byte placeholders from 1-megapixel JPEGs",
                measure_batch(build, image),
            ),
        }
        for title, rows in (studies[name] for name in runner.options.select_names([*studies])):
            print_table(f"{title} ({label} build, --device {runner.options.device})", rows)
