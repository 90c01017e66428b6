"""The command line, parsed into typed values."""

import argparse
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import TypeVar, cast

T = TypeVar("T")


def parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected an integer of at least 1; got '{text}'")
    return int(text)


def parse_counts(text: str) -> list[int]:
    return [parse_count(item) for item in text.split(",")]


def parse_names(text: str) -> list[str]:
    return [name for name in text.split(",") if name not in ("", "none")]


def add_flag(parse: Callable[[str], T], default: str, description: str) -> T:
    """Declares a field of Options as a flag. `default` is written as on the command line."""
    metadata = {"type": parse, "default": default, "help": f"{description} [{default}]"}
    return cast(T, field(metadata=metadata))


@dataclass(frozen=True)
class Options:
    command: str
    inputs: list[str]
    likeness: str = add_flag(str, "likeness", "the executable to measure")
    reference: str = add_flag(str, "", "another likeness executable to measure beside it")
    shapes: list[int] = add_flag(parse_counts, "200", "shape counts, comma-separated")
    size: int = add_flag(int, "0", "downscale images to this longer side; 0 keeps their size")
    device: str = add_flag(str, "auto", "passed to likeness")
    threads: int = add_flag(int, "0", "passed to likeness; 0 is every core")
    effort: str = add_flag(str, "normal", "passed to likeness, except by compare")
    flags: list[str] = add_flag(shlex.split, "", "more likeness flags, as in --flags='--seed 2'")
    repeats: int = add_flag(parse_count, "3", "runs per measurement; the median is reported")
    only: list[str] = add_flag(parse_names, "", "efforts, features, groups or studies to run")
    shape: str = add_flag(str, "triangle", "compare, dataset: the shape kind")
    keep: str = add_flag(str, "", "compare, dataset: output directory for the SVGs")
    peers: list[str] = add_flag(parse_names, "primitive,primitive-gpu", "compare: programs or none")
    published: list[str] = add_flag(parse_names, "", "compare: PEER.csv with image,rmse,seconds")
    peer_repeats: int = add_flag(parse_count, "1", "compare: --repeats for the peers")
    plot: str = add_flag(str, "output/error-against-time.svg", "compare: plot file; '' for none")
    steps: int = add_flag(parse_count, "2", "scaling: tenfold increases of shapes and pixels")
    population: list[int] = add_flag(parse_counts, "64,1024", "scaling: sizes for classic mode")
    seconds: float = add_flag(float, "3", "scaling: duration of each classic run")
    batch: int = add_flag(parse_count, "200", "scaling: image count of the placeholder batch")

    def select_names(self, names: list[str]) -> list[str]:
        if unknown := set(self.only) - set(names):
            raise ValueError(f"--only takes {', '.join(names)}; got {', '.join(unknown)}")
        return self.only or names

    def get_shape_counts(self, image_count: int) -> list[int]:
        if len(self.shapes) not in (1, image_count):
            raise ValueError(f"-n has {len(self.shapes)} counts; expected 1 or {image_count}")
        return self.shapes * (image_count // len(self.shapes))


def parse_options(commands: list[str]) -> Options:
    parser = argparse.ArgumentParser("bench", description="Measures likeness; prints Markdown.")
    parser.add_argument("command", choices=commands)
    parser.add_argument("inputs", nargs="+", help="images, or directories of images")
    for option in (option for option in fields(Options) if option.metadata):
        aliases = {"shapes": ["-n"], "threads": ["-j"]}.get(option.name, [])
        parser.add_argument(*aliases, "--" + option.name.replace("_", "-"), **option.metadata)
    return Options(**vars(parser.parse_intermixed_args()))
