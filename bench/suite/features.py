"""The cost of each feature in features.toml, relative to a plain run with triangles."""

import re
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import nan
from pathlib import Path

from PIL import Image, ImageDraw

from harness import Images, Measurement, Row, Runner, print_table, run_process


def create_input(runner: Runner, name: str, image: Image.Image, job: str) -> None:
    mask = Image.new("L", image.size)
    ImageDraw.Draw(mask).ellipse((0, 0, image.width - 1, image.height - 1), fill=255)
    variants = {"in-mask.png": mask, "in-cutout.png": Image.merge("RGBA", [*image.split(), mask])}
    if name.endswith(".json"):
        run_process(runner.make_command(f"in.png {job} -o {name}"), runner.directory)
    elif name.endswith(".toml"):
        (runner.directory / name).write_text("[[stage]]\nshapes = 50\n[[stage]]\nshapes = 150\n")
    elif name.endswith((".avif", ".heic")):  # Pillow 9 has no encoder for these.
        run_process(["vips", "copy", "in.png", name], runner.directory)
    else:
        variants.get(name, image).save(runner.directory / name)


def measure_feature(runner: Runner, template: str, image: Image.Image, count: int) -> Measurement:
    options, side = runner.options, max(image.size)
    if template == "{library}":
        (runner.directory / "in.rgba").write_bytes(image.convert("RGBA").tobytes())
        command = [runner.executable.with_name("library_bench"), "in.rgba", *image.size, count]
        command += [options.effort, options.device, options.threads, options.repeats]
        return Measurement(float(run_process(command, runner.directory)))
    size_and_effort = f"--size {side} --effort {options.effort}"
    job = f"-n {count} {size_and_effort}"
    arguments = template.format(
        size_and_effort=size_and_effort,
        job=job,
        plain=f"in.png {job} -o out/a.svg",
        box=",".join(str(length // divisor) for divisor in (4, 2) for length in image.size),
        layers=f"{count // 4},{count // 2},{count}",
        upscaled_size=min(8 * side, 32768),
        forza_shape_count=min(count, 2995),
    )
    for name in re.findall(r"\bin[-.]\S+", arguments):
        if not (runner.directory / name).exists():
            create_input(runner, name, image, job)
    return runner.measure_likeness(arguments)


def measure_features(runner: Runner, image: Image.Image, count: int) -> Iterator[Row]:
    groups = tomllib.loads(Path(__file__).with_name("features.toml").read_text())
    programs = groups.pop("requires") | {"call": runner.executable.with_name("library_bench")}
    help_text = run_process([runner.executable, "--help-all"]).decode()
    kinds = re.findall(r"[\w-]+", re.split(r"Takes\s+triangle,", help_text)[1].partition(".")[0])
    groups["kind"] = {kind: f"{{plain}} --shape {kind}" for kind in kinds} | groups["kind"]
    selected = runner.options.select_names([x for group in groups for x in (group, *groups[group])])
    reference, plain, failures = runner.get_builds().get("reference"), Measurement(), []
    for group, name in ((g, n) for g in groups for n in groups[g] if {g, n} & {"plain", *selected}):
        cost, reference_seconds, label = Measurement(), nan, name
        try:
            if name in programs and not shutil.which(programs[name]):
                label += f" (not run: no {Path(programs[name]).name})"
            else:
                cost = measure_feature(runner, groups[group][name], image, count)
        except RuntimeError as error:
            label += " (failed)"
            failures.append(f"{group} {name}: {error}")
        if reference and label == name:
            with suppress(RuntimeError, FileNotFoundError):  # The reference may lack the feature.
                reference_seconds = measure_feature(reference, groups[group][name], image, count)[0]
        plain = cost if group == "plain" else plain
        row = {"Group": group, "Feature": label, **cost.get_cost_cells()}
        row["Time / plain"] = cost.seconds / plain.seconds
        yield row | ({"Time / reference": cost.seconds / reference_seconds} if reference else {})
    if failures:
        raise RuntimeError("\n".join(failures))


def run_features(runner: Runner, images: Images) -> None:
    for name, count in zip(images, runner.options.get_shape_counts(len(images)), strict=True):
        image, image_runner = images[name], replace(runner, directory=runner.directory / name)
        image_runner.directory.mkdir()
        title = f"Features: {name}, {image.width} × {image.height}, {count} shapes"
        title += f", {runner.options.effort} effort, on {runner.options.device}"
        print_table(title, measure_features(image_runner, image.convert("RGB"), count))
