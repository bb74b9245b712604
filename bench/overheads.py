"""What Heddle costs around the kernels: workers, launches, idling, start-up and compiling."""

import math
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import harness
from harness import FAILED, OVERHEAD, REGULAR, Build, Column, Result
from targets import Row, share

STARTUP = OVERHEAD / "startup.cu"
LARGE_KERNEL = "-DSTAGES=100"
CACHE_VARIABLES = ["HEDDLE_CACHE_DIR", "POCL_CACHE_DIR"]  # Intel's runtime keeps no cache


@dataclass
class Start:
    """The best of several runs of the start-up program."""

    cold_ms: Result
    warm_ms: Result
    resident_mb: Result  # with a warm cache
    device: str = harness.ABSENT

    def compile_ms(self) -> Result:
        if isinstance(self.cold_ms, str) or isinstance(self.warm_ms, str):
            return FAILED
        return self.cold_ms - self.warm_ms


def bound_for(peer: Column, runtime: str, bound: float) -> float | None:
    """Some targets are set against one runtime, which its label names."""
    return bound if peer.label.startswith(runtime) else None


def scaling(heddle: Column, folder: Path, rounds: int) -> list[Row]:
    program = REGULAR / "nbody.cu"
    subjects = [(heddle, "HEDDLE_THREADS", 1.9), (harness.OPENMP, "OMP_NUM_THREADS", None)]
    columns = [
        Column(f"{column.label} {count}", column.build, {**column.environment, variable: count})
        for column, variable, _ in subjects
        for count in "12"
    ]
    results = harness.measure([program], columns, folder, rounds)
    rows = []
    for column, _, bound in subjects:
        one, two = (results[program, f"{column.label} {count}"] for count in "12")
        measure = f"{column.label}, nbody on two workers (ms), speed-up over one"
        rows.append(Row(measure, harness.ratio(one, two), (two, one), at_least=bound))
    return rows


def launching(heddle: Column, peers: Sequence[Column], folder: Path, rounds: int) -> list[Row]:
    launch, idle = OVERHEAD / "launch.cu", OVERHEAD / "idle.cu"
    results = harness.measure([launch, idle], [heddle, *peers], folder, rounds)
    return [
        share(
            f"{measure}, share of {peer.label}'s",
            results[program, heddle.label],
            results[program, peer.label],
            bound_for(peer, "intel", 0.5) if program == launch else None,
        )
        for program, measure in [
            (launch, "empty launch and synchronize (us)"),
            (idle, "processor time in an idle second (ms)"),
        ]
        for peer in peers
    ]


def time_start(column: Column, cache: str, folder: Path) -> tuple[Result, str]:
    environment = {**column.environment, **dict.fromkeys(CACHE_VARIABLES, cache)}
    column = replace(column, environment=environment)
    began_ms = time.clock_gettime(time.CLOCK_MONOTONIC) * 1e3
    clock_ms, output = harness.run_for_output(STARTUP, column, folder)
    return clock_ms if isinstance(clock_ms, str) else clock_ms - began_ms, output


def time_starts(columns: Sequence[Column], folder: Path, rounds: int) -> list[Start]:
    failed = harness.build_all([STARTUP], columns, folder)
    initial = [failed.get((STARTUP, column.label), math.inf) for column in columns]
    starts = [Start(value, value, value) for value in initial]
    for _ in range(rounds):
        for column, start in zip(columns, starts, strict=True):
            if isinstance(start.warm_ms, str):
                continue
            with tempfile.TemporaryDirectory(dir=folder) as cache:
                cold_ms, _ = time_start(column, cache, folder)
                warm_ms, output = time_start(column, cache, folder)
            resident_mb = warm_ms
            if not isinstance(warm_ms, str):
                resident_mb = int(harness.field_of(output, "resident_kib")) * 1024 / 1e6
            start.cold_ms = harness.best(start.cold_ms, cold_ms)
            start.warm_ms = harness.best(start.warm_ms, warm_ms)
            start.resident_mb = harness.best(start.resident_mb, resident_mb)
            start.device = harness.field_of(output, "device")
    return starts


def with_large_kernel(column: Column) -> Column:
    build = replace(column.build, name=f"{column.build.name}-large", flags=(LARGE_KERNEL,))
    return replace(column, build=build)


def starting(heddle: Column, peers: Sequence[Column], folder: Path, rounds: int) -> list[Row]:
    """Also prints which device and which drivers answered."""
    columns = [heddle, *peers]
    ours, *theirs = usual = time_starts(columns, folder, rounds)
    large, *theirs_large = time_starts([with_large_kernel(c) for c in columns], folder, rounds)
    devices = [[column.label, start.device] for column, start in zip(columns, usual, strict=True)]
    harness.print_table([["runtime", "device or version"], *devices])

    rows = []
    for peer, start, start_large in zip(peers, theirs, theirs_large, strict=True):
        of = f"share of {peer.label}'s"
        warm_bound, cold_bound = bound_for(peer, "pocl", 0.33), bound_for(peer, "intel", 1)
        rows += [
            share(f"warm start (ms), {of}", ours.warm_ms, start.warm_ms, warm_bound),
            share(f"cold start (ms), {of}", ours.cold_ms, start.cold_ms, cold_bound),
            share(f"cold start, 10x kernel (ms), {of}", large.cold_ms, start_large.cold_ms),
            share(f"resident when warm (MB), {of}", ours.resident_mb, start.resident_mb),
        ]
    resident_mb = None if isinstance(ours.resident_mb, str) else ours.resident_mb
    growth = "compiling the 10x kernel (ms), multiple of the usual one's"
    return [
        *rows,
        Row("resident when warm", resident_mb, at_most=30, unit=" MB"),
        share(growth, large.compile_ms(), ours.compile_ms(), 10),
    ]


def time_build(build: Build, folder: Path) -> Result:
    began = time.monotonic()
    status, output = harness.execute(build.command(REGULAR / "triad.cu", folder))
    if status != 0:
        harness.complain(f"triad ({build.name}) did not build", output)
        return FAILED
    return (time.monotonic() - began) * 1e3


def building(heddle: Column, nvcc: str | None, folder: Path, rounds: int) -> list[Row]:
    ours: Result = math.inf
    theirs: Result = math.inf if nvcc else harness.ABSENT
    for _ in range(rounds):
        ours = harness.best(ours, time_build(heddle.build, folder))
        if nvcc:
            theirs = harness.best(theirs, time_build(Build("cuda", "nvcc", (nvcc,)), folder))
    measure = "heddle-cc on triad.cu (ms), speed-up over nvcc"
    return [Row(measure, harness.ratio(theirs, ours), (ours, theirs), at_least=1.5)]
