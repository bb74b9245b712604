"""Processors with fewer features than this one, as glibc can make a process believe."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RANDOM_KERNELS = sys.argv.pop(1)
GOLDENS = Path(__file__).resolve().parents[1] / "random/goldens.txt"
SEEDS = 12
ONLY_SSE2 = "-AVX512F,-AVX2,-AVX,-FMA,-SSE4_2,-SSE4_1,-SSSE3,-POPCNT,-LZCNT,-BMI1,-BMI2,-MOVBE"


def check_seeds(cache, hidden):
    """Returns the files that the cache holds afterwards."""
    settings = {
        "HEDDLE_DEVICE": "cpu",
        "HEDDLE_CACHE_DIR": cache,
        "GLIBC_TUNABLES": f"glibc.cpu.hwcaps={hidden}",
    }
    command = [RANDOM_KERNELS, "check", GOLDENS, "1", str(SEEDS)]
    subprocess.run(command, env=os.environ | settings, check=True)
    return set(Path(cache).rglob("*.so"))


class FewerFeatures(unittest.TestCase):
    def test_sse2_gets_code_of_its_own_and_the_same_answers(self):
        with tempfile.TemporaryDirectory() as cache:
            wide = check_seeds(cache, "")
            narrow = check_seeds(cache, ONLY_SSE2) - wide
            self.assertEqual(len(narrow), SEEDS)
            code = subprocess.check_output(["objdump", "--disassemble", *narrow], text=True)
        self.assertIn("%xmm", code)
        for newer in ("%ymm", "%zmm", "\tvmov", "\tpshufb", "\tpopcnt", "\tshlx"):
            self.assertFalse(newer in code, newer)


if __name__ == "__main__":
    unittest.main()
