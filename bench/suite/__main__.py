"""Runs one benchmark. bench/README.md describes them."""

import sys
import tempfile
from pathlib import Path

from compare import run_compare, run_dataset
from features import run_features
from harness import Runner, find_program, load_images
from options import parse_options
from scaling import run_scaling

COMMANDS = {
    "compare": run_compare,
    "dataset": run_dataset,
    "features": run_features,
    "scaling": run_scaling,
}

options = parse_options([*COMMANDS])
try:
    with tempfile.TemporaryDirectory() as directory:
        runner = Runner(options, Path(directory), find_program(options.likeness))
        COMMANDS[options.command](runner, load_images(options))
except (OSError, RuntimeError, ValueError) as error:
    sys.exit(f"bench: {error}")
