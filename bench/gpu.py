#!/usr/bin/env python3
"""Time the programs that `report --pack` put beside this script, on this machine's GPU."""

import argparse
import os
import shutil
import sys
from pathlib import Path

import harness
import targets
from harness import OVERHEAD, Build, Column
from targets import Row

LAUNCH, STARTUP = OVERHEAD / "launch.cu", OVERHEAD / "startup.cu"
DRIVER = Path("lib/heddle/toolkit/lib64/libheddle-driver.so.1")
KERNEL_LIST = "kernels.txt"


def pack(tree: Path, nvcc: str, architecture: str, folder: Path) -> list[str]:
    """Fills a folder that needs only Python and NVIDIA's driver. Returns what did not build."""
    folder.mkdir(parents=True, exist_ok=True)
    compilers = {"heddle": str(tree / "bin/heddle-cc"), "nvcc": nvcc}
    kernels = [program for suite in harness.SUITES for program in harness.programs_of(suite)]
    problems = []
    for programs, defines in (kernels, ["-DTIME_ON_DEVICE"]), ([LAUNCH, STARTUP], []):
        flags = (f"-arch={architecture}", *defines)
        columns = [
            Column(name, Build("cuda", name, (cc,), flags)) for name, cc in compilers.items()
        ]
        problems += harness.problems_in(harness.build_all(programs, columns, folder))
    for file in tree / DRIVER, __file__, harness.__file__, targets.__file__:
        shutil.copy(file, folder)
    (folder / KERNEL_LIST).write_text("".join(f"{program.name}\n" for program in kernels))
    return problems


def run(folder: Path, rounds: int) -> tuple[list[Row], list[str]]:
    """Prints the kernels' times. Returns the summary's rows and the programs that failed."""
    # With Heddle's driver on the path, launches pay for its forwarding as on an installed system.
    path = ":".join(filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")]))
    environment = {"HEDDLE_DEVICE": "gpu", "LD_LIBRARY_PATH": path}
    heddle = Column("heddle", Build("cuda", "heddle"), environment)
    nvcc = Column("nvcc", Build("cuda", "nvcc"))
    columns = [heddle, nvcc]
    outputs = [harness.run_for_output(STARTUP, column, folder)[1] for column in columns]
    ours, theirs = (harness.field_of(output, "device") for output in outputs)
    if ours != theirs or ours == harness.ABSENT:
        return [], [f"the two builds need the same GPU, and found {ours} and {theirs}"]
    print(f"{ours}\n", flush=True)

    kernels = [Path(name) for name in (folder / KERNEL_LIST).read_text().split()]
    results = harness.run_all([*kernels, LAUNCH], columns, folder, rounds, {})
    shares = harness.speedups(results, kernels, [nvcc], [heddle])
    harness.print_times(results, kernels, columns, {"share of nvcc's": shares})
    launches = results[LAUNCH, heddle.label], results[LAUNCH, nvcc.label]
    slowest = targets.extreme(shares, largest=True)
    return [
        Row("GPU kernel time, share of nvcc's, geomean", harness.geomean(shares), at_most=1),
        Row("GPU kernel time, share of nvcc's, worst", slowest, at_most=1.15),
        targets.share("GPU launch and synchronize (us), share of nvcc's", *launches, at_most=1.05),
    ], harness.problems_in(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    harness.add_rounds_option(parser, 3)
    args = parser.parse_args()
    if not (harness.BENCH / KERNEL_LIST).exists():
        parser.error("run the copy of this script that `report --pack FOLDER` puts in FOLDER")
    return targets.print_summary(*run(harness.BENCH, args.rounds))


if __name__ == "__main__":
    sys.exit(main())
