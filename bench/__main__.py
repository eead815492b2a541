"""Prints the figures of docs/performance.md as Markdown."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import uvloop

from . import lambdas, serve
from .measure import hardware


def main() -> None:
    parser = argparse.ArgumentParser(prog=".ci/python -m bench", description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"), metavar="DIR")
    parser.add_argument("--only", choices=["lambdas", "serve"])
    parser.add_argument("--starts", type=int, default=15, help="cold starts of each binary")
    parser.add_argument("--runs", type=int, default=3, help="runs of each load")
    options = parser.parse_args()
    binaries = options.binaries.resolve()
    if not (binaries / "lastro").is_file():
        parser.error(f"{options.binaries} holds no binaries; run `cargo build --release`")
    print(f"## Figures\n\nOn {hardware()}. Each is a median, with the range in brackets.", flush=True)
    with TemporaryDirectory(prefix="lastro-bench-") as folder:
        if options.only != "serve":
            figures = uvloop.run(lambdas.report(binaries, Path(folder), options.starts))
            print(f"\n### Lambda binaries\n\n{figures}", flush=True)
        if options.only != "lambdas":
            figures = uvloop.run(serve.report(binaries, Path(folder), options.starts, options.runs))
            print(f"\n### `lastro serve`\n\n{figures}")


if __name__ == "__main__":
    main()
