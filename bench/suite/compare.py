"""Error and cost beside peers and a reference build: image by image, or as one batch."""

import csv
import shutil
import sys
from collections.abc import Iterator
from itertools import product
from math import inf, isnan, log10, nan
from pathlib import Path
from statistics import fmean

import numpy as np
from PIL.Image import Image

from harness import Images, Measurement, Row, Runner, compute_rmse, find_program, print_table
from options import Options

# Indexed by primitive's -m.
MODES = "mix triangle rectangle ellipse circle rotated-rectangle curve rotated-ellipse polygon"
TITLES = ["Wall time (s)", "CPU time (s)", "Peak memory (MB)", "RMSE of the exported SVG"]
Results = dict[str, Measurement]
Peers = dict[str, Path | Results]  # An executable, or published results by image name.


def read_published_results(path: str) -> Results:
    lines = [line for line in Path(path).read_text().splitlines() if line and line[0] != "#"]
    try:
        rows = [row for row in csv.reader(lines) if row[1:] != ["rmse", "seconds"]]
        return {name: Measurement(float(time), rmse=float(rmse)) for name, rmse, time in rows}
    except ValueError as error:
        raise ValueError(f"{path}: expected lines of image,rmse,seconds: {error}") from None


def find_peers(options: Options) -> Peers:
    peers: Peers = {Path(path).stem: read_published_results(path) for path in options.published}
    for program in (program for program in options.peers if Path(program).name not in peers):
        if not shutil.which(program):
            print(f"skipping peer {program}: executable not found", file=sys.stderr)
        elif options.shape not in MODES.split():
            raise ValueError(f"{program} has no mode for --shape {options.shape}")
        else:
            peers[Path(program).name] = find_program(program)
    return peers


def measure_image(runner: Runner, name: str, image: Image, count: int, peers: Peers) -> Results:
    """The keys are EFFORT, reference-EFFORT, PEER, and until-PEER for our run to a peer's RMSE."""
    options, side, svg = runner.options, max(image.size), runner.directory / "out/a.svg"
    job = f"in.png -o out/a.svg --shape {options.shape} -n {count} --size {side}"
    image.save(runner.directory / "in.png")
    results: Results = {}

    def record_result(label: str, command: list[str], run_count: int = options.repeats) -> None:
        # Every run's error is computed, because primitive seeds its generator from the clock.
        runs = (runner.measure_command(command, 1) for _ in range(run_count))
        samples = [run._replace(rmse=compute_rmse(svg, image)) for run in runs]
        run = results[label] = Measurement(*np.median(samples, axis=0).tolist())
        print(f"{name}, {label}: RMSE {run.rmse:.3f} in {run.seconds:.3f} s", file=sys.stderr)
        if options.keep:
            Path(options.keep).mkdir(parents=True, exist_ok=True)
            shutil.copy(svg, Path(options.keep, f"{name}-{label}.svg"))

    for effort in options.select_names(["draft", "normal", "best"]):
        for label, build in runner.get_builds().items():
            command = build.make_command(f"{job} --effort {effort}")
            record_result(f"{label}-{effort}".removeprefix("current-"), command)
    for label, peer in peers.items():
        if isinstance(peer, Path):
            flags = f"-i in.png -o out/a.svg -m {MODES.split().index(options.shape)} -n {count}"
            flags += f" -a 0 -r {side} -s {side} -j {options.threads}"
            record_result(label, [str(peer), *flags.split()], options.peer_repeats)
        else:
            results[label] = peer.get(name, Measurement())
        # --until tests the engine's RMSE, which can be below librsvg's: retry with a lower value.
        threshold = results[label].rmse
        for _ in range(5):
            if threshold > 0:
                record_result(
                    f"until-{label}", runner.make_command(f"{job} --until {threshold:.4f}")
                )
                if (excess := results[f"until-{label}"].rmse - results[label].rmse) <= 0:
                    break
                threshold = min(0.995 * threshold, threshold - excess)
        else:
            results[f"until-{label}"] = Measurement()
    return results


def compute_ratios(results: Results, baseline: str, efforts: list[str]) -> Row:
    """Compares with a peer, or with the reference build at one effort."""
    theirs, ours = results[baseline], results.get(f"until-{baseline}")
    row: Row = {f"MSE ratio, {e}": (results[e].rmse / (theirs.rmse or nan)) ** 2 for e in efforts}
    if ours is None:
        ratios = np.divide(results[efforts[0]][:3], theirs[:3]).tolist()
        return row | dict(
            zip(["Time ratio", "CPU time ratio", "Memory ratio"], ratios, strict=True)
        )
    row |= {"Its time (s)": theirs.seconds, "Our time to its RMSE (s)": ours.seconds}
    return row | {"Our RMSE then": ours.rmse, "Speedup": theirs.seconds / ours.seconds}


def save_plot(path: Path, results: Results, peers: Peers) -> None:
    """Plots RMSE against time: a line through each build's runs, and a point for each peer."""
    from matplotlib import figure, rc_context

    axes = figure.Figure(figsize=(7, 3.8), layout="constrained").subplots()
    series: dict[str, list[tuple[float, float]]] = {}
    for label, run in (item for item in results.items() if not isnan(item[1].rmse)):
        name = "peers" if label in peers else "reference" if "reference-" in label else "likeness"
        series.setdefault(name, []).append((run.seconds, run.rmse))
        if not label.startswith(("until-", "reference-")):
            axes.annotate(label, (run.seconds, run.rmse), (5, 6), textcoords="offset points")
    for name, points in series.items():
        style = {"likeness": "C0o-", "reference": "C7o--", "peers": "C1s"}[name]
        axes.plot(*np.transpose(sorted(points, key=lambda point: point[1])), style, label=name)
    axes.set(xlabel="Wall time of the whole process (s)", ylabel=TITLES[-1], xscale="log")
    axes.set(xmargin=0.15, ymargin=0.3, ylim=(0, None))
    axes.grid(color="0.9", which="both")
    axes.legend(loc="lower left")
    path.parent.mkdir(parents=True, exist_ok=True)
    with rc_context({"svg.fonttype": "none"}):
        axes.figure.savefig(path)


def run_compare(runner: Runner, images: Images) -> None:
    options, peers = runner.options, find_peers(runner.options)
    jobs = zip(images, options.get_shape_counts(len(images)), strict=True)
    table = {name: measure_image(runner, name, images[name], count, peers) for name, count in jobs}
    labels = [*next(iter(table.values()))]
    roots = np.power([[*results.values()] for results in table.values()], 1 / len(table))
    means = dict(zip(labels, map(Measurement._make, roots.prod(axis=0).tolist()), strict=True))
    table |= {"**Geometric mean**": means} if len(table) > 1 else {}

    labels = [label for label in labels if not label.startswith("until-")]
    for index, title in enumerate(TITLES):
        rows: list[Row] = [{x: table[name][x][index] for x in labels} for name in table]
        print_table(title, ({"Image": name, **row} for name, row in zip(table, rows, strict=True)))
    efforts = options.select_names(["draft", "normal", "best"])
    for baseline in (label for label in labels if label not in efforts):
        compared = efforts if baseline in peers else [baseline.removeprefix("reference-")]
        rows = [
            {"Image": name, **compute_ratios(table[name], baseline, compared)} for name in table
        ]
        print_table(f"Against {baseline}", rows)
    if options.plot:
        save_plot(Path(options.plot), means, peers)


def measure_dataset(runner: Runner, images: Images) -> Iterator[Row]:
    options, side = runner.options, max(max(image.size) for image in images.values())
    job = f"in -o out/{{name}}.svg --shape {options.shape} --size {side} --effort {options.effort}"
    (runner.directory / "in").mkdir()
    for name, image in images.items():
        image.save(runner.directory / f"in/{name}.png")
    svgs = [runner.directory / f"out/{name}.svg" for name in images]
    for count, (label, build) in product(options.shapes, runner.get_builds().items()):
        cost = build.measure_likeness(f"{job} -n {count}")
        errors = list(map(compute_rmse, svgs, images.values()))
        psnr = fmean(20 * log10(255 / rmse) if rmse else inf for rmse in errors)
        row = {"Shapes": count, "Build": label, "Mean PSNR (dB)": psnr, "Mean RMSE": fmean(errors)}
        yield (
            row | {"Mean SVG bytes": fmean(x.stat().st_size for x in svgs)} | cost.get_cost_cells()
        )
        if options.keep:
            shutil.copytree(
                svgs[0].parent, Path(options.keep, f"{label}-{count}"), dirs_exist_ok=True
            )


def run_dataset(runner: Runner, images: Images) -> None:
    title = f"{len(images)} images: {runner.options.shape}, {runner.options.effort} effort"
    print_table(title, measure_dataset(runner, images))
