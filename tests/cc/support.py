"""What the tool tests share: the tree under test, and a folder for each test to work in."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
TREE = Path(os.environ.get("HEDDLE_TREE", HERE / "../../build")).resolve()
CC = TREE / "bin/heddle-cc"
HEDDLE = TREE / "bin/heddle"
TOOLKIT = TREE / "lib/heddle/toolkit"

# Prints the value that a kernel computed.
PROGRAM = r"""
#include <cstdio>
#ifndef VALUE
#define VALUE 42
#endif
__device__ int result;
__global__ void compute() { result = VALUE; }
int main(int count, char **words) {
    int value = 0;
    compute<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, result, sizeof value);
    printf("%d", value);
    for (int i = 1; i < count; i++)
        printf("|%s", words[i]);
    return count - 1;
}
"""


class ToolTest(unittest.TestCase):
    patience = 240  # seconds, for each command

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name).resolve()
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.scratch)}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text(errors="replace")

    def run_tool(self, *command, status=0):
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=self.patience,
        )
        self.assertEqual(result.returncode, status, f"{command}\n{result.stdout}{result.stderr}")
        return result

    def output(self, *command, status=0):
        return self.run_tool(*command, status=status).stdout

    def compile(self, *arguments):
        result = self.run_tool(CC, *arguments)
        self.assertEqual(result.stderr, "")
        return result.stdout

    def refused(self, *arguments):
        """What a compilation that must fail says."""
        message = self.run_tool(CC, *arguments, status=1).stderr
        self.assertEqual(list(self.scratch.iterdir()), [])
        return message

    def traced(self, *command):
        """Run a command, and check that it opens no file of NVIDIA's toolkit."""
        log = self.folder / "trace"
        calls = "trace=open,openat,execve"
        output = self.output("strace", "-fqz", "--seccomp-bpf", "-e", calls, "-o", log, *command)
        names = set(re.findall(r'(?:open|openat|execve)\([^"]*"([^"]+)"', log.read_text()))
        opened = {os.path.realpath(name) for name in names if os.path.isfile(name)}
        self.assertTrue(any(path.startswith(str(TOOLKIT)) for path in opened))
        foreign = [path for path in opened if re.match(r"/(usr/local|opt|usr/lib)/cuda", path)]
        self.assertEqual(foreign, [])
        return output
