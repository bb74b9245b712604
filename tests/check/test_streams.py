"""Races between streams: the cases of streams.cu."""

import unittest

from support import HERE, CheckTest, lines_of

SOURCE = HERE / "streams.cu"


def line_marked(word):
    lines = SOURCE.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {word}"))


class Streams(CheckTest):
    def test_only_the_racy_cases_are_reported(self):
        self.compile("-g", SOURCE, "-o", "program")
        lines = {}
        for case in self.output("./program").splitlines():
            with self.subTest(case):
                is_racy = case.startswith("racy")
                # Two accesses at the same instant may miss each other.
                self.environment["HEDDLE_THREADS"] = "1" if is_racy else "2"
                process, results = self.check("--hang-seconds=0", "./program", case, status=is_racy)
                self.assertEqual(process.stdout, "ok\n")
                self.assertEqual(bool(results), is_racy)
                for result in results:
                    self.assertIn("by different streams", result["message"]["text"])
                lines[case] = {line for result in results for line in lines_of(result)}
        for case, words in ("racy read", "producer consumer"), ("racy upload", "upload consumer"):
            self.assertLessEqual({line_marked(word) for word in words.split()}, lines[case])


if __name__ == "__main__":
    unittest.main()
