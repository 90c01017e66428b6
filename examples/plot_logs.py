"""Plots the CSV files of `likeness --log`: plot_logs.py OUTPUT.svg LOG.csv..."""

import argparse
import csv
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("logs", type=Path, nargs="+")
    arguments = parser.parse_args()

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for path in arguments.logs:
        rows = list(csv.DictReader(path.read_text().splitlines()))
        generations, best, mean = (
            [float(row[key]) for row in rows] for key in ("generation", "best_rmse", "mean_rmse")
        )
        (line,) = axes.plot(generations, best, label=path.stem)
        axes.plot(generations, mean, color=line.get_color(), alpha=0.4, linewidth=0.8)
    axes.set(xlabel="Generation", ylabel="RMSE: best (thick) and population mean (thin)")
    axes.legend()
    with rc_context({"svg.fonttype": "none", "path.simplify_threshold": 0.5}):
        figure.savefig(arguments.output)


if __name__ == "__main__":
    main()
