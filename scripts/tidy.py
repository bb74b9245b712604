#!/usr/bin/env python3
"""Usage: tidy.py BUILD_FOLDER [PATH]...

Run clang-tidy on every tracked source, or those under the paths, with the flags it is built with.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

EXAMPLE_PACKAGES = ("GraphicsMagick++", "ompi-c")
GCC_ONLY_FLAGS = ("-fno-gnu-unique",)

# These exist to test the dialect that only the plugin accepts, and clang-tidy cannot load it.
DIALECT_TESTS = {
    "endurance.cu",
    "every_interface.cu",
    "groups_with_atomics_and_pipelines.cu",
    "nvcc_dialect.cu",
    "plugin.cu",
    "shared_object_with_empty_constructor.cu",
    "texture_references.cu",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(
        command, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=ROOT
    ).stdout


def compiler_flags(command: str, source: Path) -> list[str] | None:
    """The flags of the step that compiles the source, in a command of the build."""
    for step in command.split(" && "):
        words = shlex.split(step)
        if "-c" in words and str(source) in words:
            first = next(i for i, word in enumerate(words) if word.startswith("-"))
            return [word for word in words[first:] if word not in (str(source), *GCC_ONLY_FLAGS)]
    return None


def built_sources(build: Path) -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads(output_of("ninja", "-C", build, "-t", "compdb")):
        source = Path(entry["file"])
        if found := compiler_flags(entry["command"], source):
            flags[source] = found
    return flags


def cuda_flags(build: Path) -> list[str]:
    """What heddle-cc gives the host pass, which parses device code too."""
    plan = output_of(build / "bin/heddle-cc", "--dryrun", "-arch=sm_80", "-c", "source.cu")
    command = next(line for line in plan.splitlines() if "--cuda-host-only" in line)
    flags = compiler_flags(command, Path("source.cu")) or []
    return [flag for flag in flags if "plugin=" not in flag] + [f"-I{ROOT}/src"]


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    known, cuda = built_sources(build), cuda_flags(build)
    cuda += output_of("pkg-config", "--cflags", *EXAMPLE_PACKAGES).replace("-I", "-isystem").split()
    # Tests compile some host sources as a user would.
    plain = [
        "-isystem",
        str(build / "lib/heddle/toolkit/include"),
        f"-I{ROOT}/src",
        "-D_GNU_SOURCE",
    ]

    def tidy(source: Path) -> bool:
        flags = known.get(source, cuda if source.suffix == ".cu" else plain)
        quiet = ["-Wno-error", "-Wno-unknown-warning-option"]
        command = ["clang-tidy-19", "--quiet", str(source), "--", *flags, *quiet]
        result = subprocess.run(command, cwd=build, text=True, capture_output=True)
        if result.returncode:
            print(result.stdout or result.stderr, end="", flush=True)
        return result.returncode == 0

    tracked = [
        ROOT / name for name in output_of("git", "ls-files", "-z", *sys.argv[2:]).split("\0")
    ]
    sources = [
        path
        for path in tracked
        if path.suffix in (".c", ".cpp", ".cu") and path.name not in DIALECT_TESTS
    ]
    print(f"lint: clang-tidy-19, on {len(sources)} files", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(tidy, sources))) else 1


if __name__ == "__main__":
    sys.exit(main())
