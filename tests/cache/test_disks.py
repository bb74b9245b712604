"""`heddle run` and heddle-cc where a disk is full, missing or unfit, and when they are killed."""

import os
import signal
import subprocess
import unittest

from support import CC, HEDDLE, PROGRAM, ToolTest

# The warning shows each compilation.
PLAIN = '#warning compiling\n#include <stdio.h>\nint main(void) { printf("%d", VALUE); }\n'

# Stands in for the host compiler, and signals its whole job once there is work to interrupt.
INTERRUPTING = "#!/bin/sh\nkill -INT 0\n"

CAN_MOUNT = subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0


class Cached(ToolTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"
        self.environment["HEDDLE_CACHE_DIR"] = str(self.cache)
        self.write("plain.c", PLAIN)
        self.write("a.cu", "#warning compiling\n" + PROGRAM)

    def run_plain(self, value=7):
        """Whether it was compiled."""
        result = self.run_tool(HEDDLE, "run", "plain.c", f"-DVALUE={value}")
        self.assertEqual(result.stdout, str(value))
        self.assertEqual(list(self.scratch.iterdir()), [])
        return "compiling" in result.stderr

    def start(self, *command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes, **options)


class Programs(Cached):
    def test_many_at_once_compile_once(self):
        runs = [self.start(HEDDLE, "run", "plain.c", "-DVALUE=7") for _ in range(8)]
        outputs, messages = zip(*(run.communicate(timeout=240) for run in runs), strict=True)
        self.assertEqual(outputs, ("7",) * 8)
        self.assertEqual(sum("compiling" in message for message in messages), 1)

    def test_a_damaged_program_is_compiled_again(self):
        self.assertTrue(self.run_plain())
        (entry,) = self.cache.glob("programs/*/*")
        entry.write_bytes(entry.read_bytes().replace(b"%d", b"%%"))
        self.assertEqual([self.run_plain(), self.run_plain()], [True, False])

    def test_old_programs_make_way(self):
        self.run_plain()
        (entry,) = self.cache.glob("programs/*/*")
        old = entry.rename(entry.with_name("old"))
        os.truncate(old, 512 << 20)
        self.assertTrue(self.run_plain())
        self.assertEqual(list(self.cache.glob("programs/*/*")), [entry])

    def test_a_folder_that_others_can_write_is_not_used(self):
        self.run_plain()
        self.cache.chmod(0o777)
        self.assertFalse(self.run_plain())
        (self.cache / "programs").chmod(0o777)
        message = self.run_tool(HEDDLE, "run", "plain.c", "-DVALUE=7").stderr
        self.assertRegex(message, "(?s)other users can write there.*compiling")

    def test_no_home(self):
        del self.environment["HEDDLE_CACHE_DIR"]
        self.environment.update(HOME=str(self.folder / "missing"), XDG_CACHE_HOME="")
        self.assertEqual(self.output(HEDDLE, "run", "a.cu"), "42")
        self.assertFalse((self.folder / "missing").exists())


class Interruptions(Cached):
    def test_an_interrupt_leaves_nothing(self):
        self.write("interrupting", INTERRUPTING).chmod(0o755)
        run = self.start(
            *[HEDDLE, "run", "plain.c", "-ccbin", "./interrupting"],
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        run.communicate(timeout=240)
        self.assertEqual(run.returncode, -signal.SIGINT)
        self.assertEqual([*self.scratch.iterdir(), *self.cache.glob("programs/*/*")], [])

    def test_a_killed_compiler_leaves_no_object_without_device_code(self):
        os.mkfifo(self.folder / "pause.h")
        self.write("paused.cu", '#ifdef __CUDA_ARCH__\n#include "pause.h"\n#endif\n' + PROGRAM)
        compiler = self.start(CC, "-c", "paused.cu")
        with open(self.folder / "pause.h", "w"):  # until the device pass has opened it
            compiler.kill()
            compiler.wait()
        compiler.communicate(timeout=240)  # until the passes, which share its output, have ended
        self.assertEqual(list(self.folder.glob("*.o")), [])

    def test_a_parent_with_no_streams_that_ignores_its_children(self):
        def neglect():
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            os.close(0)

        run = self.start(HEDDLE, "run", "a.cu", preexec_fn=neglect)
        self.assertEqual(run.communicate(timeout=240)[0], "42")


@unittest.skipUnless(CAN_MOUNT, "no mount namespace is allowed here")
class Mounts(Cached):
    def on_tmpfs(self, folder, options, script, status=0):
        """In the script, $0 is heddle and $1 is heddle-cc."""
        (self.folder / folder).mkdir(exist_ok=True)
        script = f"mount -t tmpfs -o mode=700,{options} none {folder} && {script}"
        return self.run_tool("unshare", "-rm", "sh", "-c", script, HEDDLE, CC, status=status)

    def test_a_cache_where_nothing_may_run(self):
        log = "strace -fqq --seccomp-bpf -e trace=execve"
        script = f'"$0" run a.cu 2>/dev/null && {log} "$0" run a.cu'
        result = self.on_tmpfs("cache", "noexec", script)
        self.assertEqual(result.stdout, "4242")
        self.assertNotRegex(result.stderr, "compiling|heddle-codegen")

    def test_a_cache_that_fills_up(self):
        # There is room for the lists of the preludes, and at first for the kernel.
        fill = "rm cache/kernels/*/* && ! cat /dev/zero >cache/rest"
        script = f'"$0" run a.cu && {fill} && "$0" run a.cu && find cache -name "*.partial"'
        self.assertEqual(self.on_tmpfs("cache", "size=128k", script).stdout, "4242")

    def test_a_read_only_home(self):
        del self.environment["HEDDLE_CACHE_DIR"]
        self.environment.update(HOME=str(self.folder / "home"), XDG_CACHE_HOME="")
        self.assertEqual(self.on_tmpfs("home", "ro", '"$0" run a.cu').stdout, "42")

    def test_a_temporary_folder_with_no_room_for_a_prelude(self):
        script = 'for i in 1 2; do TMPDIR= "$1" -ptx a.cu -o "$i.ptx"; done; "$1" -ptx a.cu'
        self.on_tmpfs("scratch", "size=1m", script)
        self.assertEqual(self.read("a.ptx"), self.read("1.ptx"))

    def test_a_full_temporary_folder(self):
        self.run_tool(CC, "a.cu")
        fill = "! cat /dev/zero >scratch/rest 2>/dev/null"
        script = f'{fill} && ./a.out && ! "$1" -c a.cu && ls scratch'
        result = self.on_tmpfs("scratch", "size=16k", script)
        self.assertEqual(result.stdout, "42rest\n")
        self.assertIn("No space left on device", result.stderr)
        self.assertEqual(list(self.folder.glob("*.o")), [])


if __name__ == "__main__":
    unittest.main()
