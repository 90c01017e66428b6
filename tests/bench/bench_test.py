"""Runs the benchmarks on tiny images, and checks their errors and tables but not their times.

The environment variable LIKENESS names the executable.
"""

import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from PIL import Image

LIKENESS = Path(os.environ["LIKENESS"]).absolute()
SUITE = Path(__file__).resolve().parents[2] / "bench/suite"
Tables = dict[str, list[dict[str, str]]]


class BenchTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.directory / "images").mkdir()
        (self.directory / "images/notes.txt").write_text("not an image")
        gradient = Image.linear_gradient("L").resize((32, 24))
        radial = Image.radial_gradient("L").resize((32, 24))
        self.image = Image.merge("RGB", [gradient, radial, gradient.rotate(180)])
        self.image.save(self.directory / "images/scene.png")
        self.image.putalpha(radial)

    def run_command(self, *command: object, status: int = 0) -> str:
        """Returns standard output, or standard error if the expected `status` is nonzero."""
        arguments = [*map(str, command)]
        result = subprocess.run(arguments, cwd=self.directory, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stderr if status else result.stdout

    def run_bench(self, arguments: str, status: int = 0) -> str:
        flags = "images -n 8 --repeats 1 --device cpu -j 1 --effort draft --peers none --plot="
        command, *overrides = arguments.split()
        program = [sys.executable, "-B", SUITE, command, "--likeness", LIKENESS]
        return self.run_command(*program, *flags.split(), *overrides, status=status)

    def read_tables(self, arguments: str) -> Tables:
        tables = {}
        for section in self.run_bench(arguments).split("### ")[1:]:
            title, _, *lines = section.strip().splitlines()
            headings, _, *rows = (line[2:-2].split(" | ") for line in lines)
            tables[title] = [dict(zip(headings, row, strict=True)) for row in rows]
        return tables

    def score_svg(self, svg: str, name: str) -> float:
        """The RMSE according to `likeness score`, which shares no code with the suite."""
        self.run_command("rsvg-convert", svg, "-o", "rendering.png")
        output = self.run_command(LIKENESS, "score", "rendering.png", f"images/{name}.png")
        return float(output.split()[-1])

    def test_compare_reports_the_svg_error_against_published_results(self) -> None:
        (self.directory / "peer.csv").write_text("image,rmse,seconds\n# comment\nscene,40,2\n")
        tables = self.read_tables(
            "compare --only draft --keep svgs --published peer.csv --plot a.svg"
        )
        rmse = self.score_svg("svgs/scene-draft.svg", "scene")
        # The tables round to two decimals, and values below 1 to three.
        self.assertAlmostEqual(
            float(tables["RMSE of the exported SVG"][0]["draft"]), rmse, delta=0.011
        )
        [row] = tables["Against peer"]
        self.assertAlmostEqual(float(row["MSE ratio, draft"]), (rmse / 40) ** 2, delta=0.002)
        self.assertLessEqual(float(row["Our RMSE then"]), 40)
        self.assertGreater(float(tables["Peak memory (MB)"][0]["draft"]), 1)
        self.assertIn(">peer<", (self.directory / "a.svg").read_text())

    def test_compare_runs_a_peer_and_a_reference_build(self) -> None:
        self.image.save(self.directory / "images/translucent.png")
        for name in ("primitive-copy", "release"):
            (self.directory / name).symlink_to(LIKENESS)
        tables = self.read_tables(
            "compare --only draft --peers ./primitive-copy --reference ./release"
        )
        first, second, mean = (
            float(x["primitive-copy"]) for x in tables["RMSE of the exported SVG"]
        )
        self.assertGreater(mean, 0)
        self.assertAlmostEqual(mean, math.sqrt(first * second), delta=0.02)
        self.assertEqual(
            [x["MSE ratio, draft"] for x in tables["Against reference-draft"]], ["1.00"] * 3
        )

    def test_dataset_reports_the_mean_of_the_psnrs(self) -> None:
        self.image.save(self.directory / "images/translucent.png")
        [[row]] = self.read_tables("dataset --keep svgs").values()
        errors = [self.score_svg(f"svgs/current-8/{x}.svg", x) for x in ("scene", "translucent")]
        expected = sum(20 * math.log10(255 / rmse) for rmse in errors) / 2
        self.assertAlmostEqual(float(row["Mean PSNR (dB)"]), expected, delta=0.02)

    def test_every_feature_runs(self) -> None:
        [rows] = self.read_tables("features").values()
        self.assertEqual([row["Feature"] for row in rows if row["Time / plain"] == "-"], [])
        self.assertLessEqual({"rectangle", "mix", "heic", "call"}, {row["Feature"] for row in rows})

    def test_scaling_grows_its_jobs_tenfold(self) -> None:
        tables = self.read_tables("scaling --steps 1 -j 3 --seconds 0.05 --batch 2 --population 8")
        shapes, pixels, threads, [classic], [batch] = tables.values()
        self.assertEqual([row["Shapes"] for row in shapes], ["8", "80"])
        self.assertEqual([row["Size"] for row in pixels], ["32 × 24", "101 × 76"])
        self.assertEqual([row["Threads"] for row in threads], ["1", "2", "3"])
        self.assertEqual((classic["Population"], batch["Images"]), ("8", "2"))

    def test_errors_name_their_cause(self) -> None:
        self.assertIn("--only takes draft", self.run_bench("compare --only fast", status=1))
        self.assertIn("hexagon", self.run_bench("dataset --shape hexagon", status=1))


if __name__ == "__main__":
    unittest.main()
