"""The README's first program prints what the README shows."""

import re
import unittest

from support import HEDDLE, HERE, ToolTest


def block(language):
    readme = (HERE / "../../README.md").read_text(encoding="utf-8")
    (text,) = re.findall(rf"```{language}\n(.*?)```", readme, re.DOTALL)
    return text


class Readme(ToolTest):
    def test_the_first_program(self):
        command, shown = block("console").split("\n", 1)
        arguments = command.removeprefix("$ heddle ").split()
        self.write(arguments[-1], block("cuda"))
        self.assertEqual(self.output(HEDDLE, *arguments), shown)


if __name__ == "__main__":
    unittest.main()
