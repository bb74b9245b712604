"""A tree that was installed and then moved, in each of the ways that the manual gives."""

import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

from support import TREE, ToolTest

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
TEMPORARY = tempfile.TemporaryDirectory()
PREFIX = Path(TEMPORARY.name).resolve() / "où est Heddle"


def setUpModule():
    unittest.addModuleCleanup(TEMPORARY.cleanup)
    # A component has a manifest of its own, which leaves that of a real install alone.
    command = ["cmake", "--install", TREE, "--strip", "--component", "Unspecified"]
    environment = {**os.environ, "DESTDIR": f"{TEMPORARY.name}/the stage"}
    subprocess.run([*command, "--prefix", "/opt/first"], env=environment, umask=0o077, check=True)
    Path(environment["DESTDIR"], "opt/first").rename(PREFIX)


class InstalledTest(ToolTest):
    def setUp(self):
        super().setUp()
        links = self.folder / "links"
        links.mkdir()
        for name in ("heddle", "heddle-cc"):
            (links / name).symlink_to(PREFIX / "bin" / name)
        self.environment["PATH"] = f"{links}:{os.environ['PATH']}"

    def assert_uses_the_tree(self, program, answer):
        self.assertEqual(self.output(program), answer)
        log = self.run_tool("env", "LD_DEBUG=files", program).stderr
        libraries = re.findall(r"calling init: (.*/lib(?:cu|nv|heddle).*)", log)
        self.assertEqual({Path(path).resolve().parents[4] for path in libraries}, {PREFIX})


class Files(InstalledTest):
    def test_nothing_names_the_folders_of_the_build(self):
        # A name such as /heddle is part of innocent paths too.
        folders = [bytes(folder) + b"/" for folder in (SOURCE, TREE) if len(folder.parts) > 2]
        for path in PREFIX.rglob("*"):
            self.assertTrue(path.resolve(strict=True).is_relative_to(PREFIX), path)
            if path.is_file() and not path.is_symlink() and "cccl" not in path.parts:
                contents = path.read_bytes()
                self.assertEqual([folder for folder in folders if folder in contents], [], path)

    def test_all_may_use_what_was_built(self):
        for built in (*TREE.glob("bin/*"), *TREE.glob("lib/**/*")):
            runs = os.access(built, os.X_OK) and (built.is_dir() or ".so" not in built.name)
            mode = (PREFIX / built.relative_to(TREE)).stat().st_mode & 0o777
            self.assertEqual(mode, 0o755 if runs else 0o644, built)

    def test_it_shadows_no_toolkit(self):
        def names(folder):
            return sorted(path.name for path in (PREFIX / folder).iterdir())

        self.assertEqual(names("."), ["bin", "lib", "share"])
        self.assertEqual(names("bin"), ["heddle", "heddle-cc"])
        self.assertEqual(names("lib"), ["cmake", "heddle", "pkgconfig"])
        self.assertEqual(names("lib/cmake"), ["Heddle"])

    def test_programs_are_stripped(self):
        programs = [PREFIX / "bin/heddle", PREFIX / "lib/heddle/toolkit/lib64/libcuda.so.1"]
        self.assertNotIn(".symtab", self.output("readelf", "--sections", *programs))

    def test_uninstall_leaves_only_what_is_not_ours(self):
        copy = self.folder / "it's here"
        shutil.copytree(PREFIX, copy, symlinks=True, copy_function=os.link)
        foreign = {self.write(copy / name, "") for name in ("bin/nvcc", "lib/pkgconfig/heddles.pc")}
        command = ["make", "-C", SOURCE, "uninstall", f"PREFIX={copy}"]
        self.run_tool(*command)
        self.assertEqual({path for path in copy.rglob("*") if not path.is_dir()}, foreign)
        self.assertIn("not installed", self.run_tool(*command, status=2).stderr)

    def test_the_licences_that_headers_name_are_given(self):
        given = (PREFIX / "share/doc/heddle/copyright").read_text().lower().replace("-", " ")
        pattern = r"SPDX-License-Identifier: +\K.*"
        named = subprocess.run(["grep", "-rhoP", pattern, PREFIX / "lib"], capture_output=True)
        for licence in set(named.stdout.decode().lower().replace("-", " ").splitlines()):
            self.assertRegex(given, rf"\nlicense: {re.escape(licence)}.*\n ")


class Building(InstalledTest):
    def test_a_program_after_its_tree_has_gone(self):
        gone = self.folder / "gone"
        shutil.copytree(PREFIX, gone, symlinks=True, copy_function=os.link)
        self.run_tool(gone / "bin/heddle-cc", HERE / "client/client.c", "-lcublas", "-o", "client")
        shutil.rmtree(gone)
        self.assertEqual(self.output("heddle", "exec", "./client"), "14\n")

    def test_pkg_config(self):
        self.environment["PKG_CONFIG_PATH"] = str(PREFIX / "lib/pkgconfig")
        modules = ["heddle", *(f"heddle-{part}" for part in "driver nvrtc blas fft dnn".split())]
        if (PREFIX / "lib/heddle/toolkit/lib64/libcurand.so").exists():
            modules.append("heddle-rand")
        flags = f"$(pkg-config --cflags --libs {shlex.join(modules)})"
        self.run_tool("sh", "-c", f'eval "cc \\"\\$0\\" {flags}"', HERE / "client/client.c")
        self.assert_uses_the_tree("./a.out", "14\n")

    def build_client(self, *options):
        self.run_tool("cmake", "-G", "Ninja", "-S", HERE / "client", "-B", "out", *options)
        self.run_tool("cmake", "--build", "out")

    def test_find_package(self):
        self.build_client(f"-DCMAKE_PREFIX_PATH={PREFIX}")
        self.run_tool("cmake", "--install", "out", "--prefix", ".")
        for runtime in ("cudart", "cudart_static"):
            self.assert_uses_the_tree(f"bin/{runtime}", "14\n")

    def test_toolchain_file(self):
        self.build_client("--toolchain", PREFIX / "lib/cmake/Heddle/HeddleToolchain.cmake")
        self.assert_uses_the_tree("out/project/reverse", "reversed on 1\n")
        if (PREFIX / "lib/heddle/toolkit/include/cccl").exists():
            self.assertIn(f"CUB_DIR:PATH={PREFIX}/", self.read("out/CMakeCache.txt"))
        self.assertIn(f"CUDA_CUDART:FILEPATH={PREFIX}/", self.read("out/CMakeCache.txt"))

    def test_the_recipe_for_ci(self):
        section = (SOURCE / "docs/ci.md").read_text().split("## Build and test")[1]
        recipe = textwrap.dedent(re.search(r"(?:^    .*\n)+", section, re.MULTILINE)[0])
        shutil.copytree(HERE / "project", self.folder, dirs_exist_ok=True)
        self.run_tool("sh", "-ec", recipe)
        self.assertIn("reversed on 2", self.read("build/Testing/Temporary/LastTest.log"))
        self.assertIn("reverse.cu", self.read("coverage.info"))

        self.environment["PLANT_RACE"] = "1"
        self.run_tool("sh", "-ec", recipe, status=1)
        self.assertEqual(len(json.loads(self.read("findings.sarif"))["runs"][0]["results"]), 1)


# Each prints what its shell offers at the end of the line in $1.
BASH = """
source "$0/share/bash-completion/completions/${1%% *}"
read -ra COMP_WORDS <<<"${1//=/ = }"
[[ $1 != *" " ]] || COMP_WORDS+=("")
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
[[ $(complete -p "${1%% *}") =~ -F\\ ([a-z_]+) ]]
"${BASH_REMATCH[1]}" "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = "set fish_complete_path $argv[1]/share/fish/vendor_completions.d; complete -C $argv[2]"
ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=(${(q)0}/share/zsh/site-functions \$fpath); autoload compinit; compinit -uD"
zpty -w shell "bindkey -e; echo re''ady"
zpty -r shell text '*ready*'
zpty -w shell "$1"$'\t\C-aprint -l START \C-e E""ND'
zpty -r shell text '*END*'
print -r -- "${text##*START}"
"""


def words_of(text):
    return set(text.replace("|", " ").split())


class Help(InstalledTest):
    def test_manual_pages(self):
        helps = {"heddle": [[], ["check"], ["prof"]], "heddle-cc": [[]]}
        for name, commands in helps.items():
            source = gzip.decompress((PREFIX / f"share/man/man1/{name}.1.gz").read_bytes())
            page = self.run_tool(
                "groff", "-man", "-ww", "-Tascii", "-P-cbu", self.write(name, source)
            )
            self.assertEqual(page.stderr, "")
            for command in commands:
                entries = re.findall(r"^  +(.*)", self.output(name, *command, "--help"), re.M)
                self.assertLessEqual(words_of(" ".join(entries)), words_of(page.stdout))

    def test_completion(self):
        self.environment.update(HOME=str(self.folder), TERM="dumb")
        cases = {
            "heddle che": "check",
            "heddle --vers": "--version",
            "heddle check --lea": "--leaks",
            "heddle prof --time-o": "--time-only",
            "heddle run a.cu -use_f": "-use_fast_math",
            "heddle-cc --gpu-ar": "--gpu-architecture",
            "heddle-cc -cudart sh": "shared",
        }
        for shell, script in {"bash": BASH, "fish": FISH, "zsh": ZSH}.items():
            for line, word in cases.items():
                with self.subTest(shell=shell, line=line):
                    self.assertIn(word, self.output(shell, "-c", script, PREFIX, line).split())
        self.assertEqual(self.output("bash", "-c", BASH, PREFIX, "heddle-cc -rdc=t"), "true\n")


if __name__ == "__main__":
    unittest.main()
