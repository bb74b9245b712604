"""Kernels for x86 processors that have fewer features than this one, or more."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RANDOM_KERNELS, CODEGEN = sys.argv.pop(1), sys.argv.pop(1)
GOLDENS = Path(__file__).resolve().parents[1] / "random/goldens.txt"
SEEDS = 12
ONLY_SSE2 = "-AVX512F,-AVX2,-AVX,-FMA,-SSE4_2,-SSE4_1,-SSSE3,-POPCNT,-LZCNT,-BMI1,-BMI2,-MOVBE"
AVX512 = "+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd"


def check_seeds(cache, hidden):
    """Has glibc hide features, and returns the files that the cache holds afterwards."""
    settings = {
        "HEDDLE_DEVICE": "cpu",
        "HEDDLE_CACHE_DIR": cache,
        "GLIBC_TUNABLES": f"glibc.cpu.hwcaps={hidden}",
    }
    command = [RANDOM_KERNELS, "check", GOLDENS, "1", str(SEEDS)]
    subprocess.run(command, env=os.environ | settings, check=True)
    return set(Path(cache).rglob("*.so"))


class OtherFeatures(unittest.TestCase):
    def test_sse2_gets_code_of_its_own_and_the_same_answers(self):
        with tempfile.TemporaryDirectory() as cache:
            wide = check_seeds(cache, "")
            narrow = check_seeds(cache, ONLY_SSE2) - wide
            self.assertEqual(len(narrow), SEEDS)
            code = subprocess.check_output(["objdump", "--disassemble", *narrow], text=True)
        self.assertIn("%xmm", code)
        for newer in ("%ymm", "%zmm", "\tvmov", "\tpshufb", "\tpopcnt", "\tshlx"):
            self.assertFalse(newer in code, newer)

    def test_llvm_takes_the_kernels_for_avx512(self):
        for seed in range(1, SEEDS + 1):
            ptx = subprocess.check_output([RANDOM_KERNELS, "print", str(seed)], text=True)
            block = ptx.splitlines()[0].split()[-1]
            options = ["--kernel", "random", "--block", block, "--features", AVX512]
            command = [CODEGEN, *options, "--print", "assembly", "-"]
            code = subprocess.check_output(command, input=ptx, text=True)
            self.assertTrue("%k1" in code, seed)


if __name__ == "__main__":
    unittest.main()
