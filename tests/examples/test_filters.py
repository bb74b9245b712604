"""The filters do what they say, on pictures as users have them. GraphicsMagick makes those."""

import random
import statistics
import struct
import unittest
import zlib

from support import ExampleTest

WIDTH, HEIGHT = 37, 22


class Filters(ExampleTest):
    programs = ("run-filters",)

    def make(self, name, colour_at, *options, size=(WIDTH, HEIGHT)):
        width, height = size
        samples = [s for y in range(height) for x in range(width) for s in colour_at(x, y)]
        (self.folder / "raw").write_bytes(bytes(samples))
        raw = "-size", f"{width}x{height}", "-depth", "8", "rgba:raw"
        self.output("gm", "convert", *raw, *options, name)

    def rows_after(self, action, name):
        """The result, as rows of (red, green, blue, opacity)."""
        width = int(self.output("./run-filters", action, name, "out.png").split()[-3])
        self.output("gm", "convert", "out.png", "-depth", "8", "rgba:raw")
        pixels = list(struct.iter_unpack("4B", (self.folder / "raw").read_bytes()))
        return [pixels[start : start + width] for start in range(0, len(pixels), width)]

    def assert_colour(self, got, want):
        self.assertLessEqual(max(abs(a - b) for a, b in zip(got, want, strict=True)), 4, got)

    def refusal(self, name, out="kept.png"):
        (self.folder / "kept.png").write_text("kept")
        message = self.output("./run-filters", "denoise", name, out, status=1)
        self.assertEqual((self.folder / "kept.png").read_text(), "kept")
        return message

    def test_denoise_smooths_but_keeps_an_edge(self):
        noise = random.Random(1)
        self.make(
            "a.png", lambda x, y: [(60 if x < 18 else 200) + noise.randint(-12, 12)] * 3 + [255]
        )
        rows = self.rows_after("denoise", "a.png")
        for x, level in (17, 60), (18, 200):
            self.assertLess(statistics.pstdev([row[x][0] for row in rows], level), 4)

    def test_sharpen_overshoots_at_an_edge_only(self):
        self.make("a.png", lambda x, y: [100 if x < 18 else 160] * 3 + [255])
        row = [pixel[0] for pixel in self.rows_after("sharpen", "a.png")[0]]
        self.assertEqual([row[0], row[17], row[18], row[-1]], [100, 76, 184, 160])

    def test_upscale_continues_a_slope(self):
        self.make("a.png", lambda x, y: [4 * x, 8 * y, 0, 255])
        rows = self.rows_after("upscale", "a.png")
        self.assertEqual((len(rows[0]), len(rows)), (2 * WIDTH, 2 * HEIGHT))
        self.assertEqual(rows[10][20:22], [(39, 38, 0, 255), (41, 38, 0, 255)])

    def test_every_kind_of_file_gives_its_colour(self):
        orange, grey = (255, 120, 30, 255), (90, 90, 90, 255)
        for name, colour, *options in (
            ("grey.png", grey, "-type", "Grayscale"),
            ("palette.png", orange, "-type", "Palette"),
            ("deep.png", orange, "-depth", "16", "-interlace", "Line"),
            ("grey.jpg", grey, "-type", "Grayscale"),
            ("progressive.jpg", orange, "-interlace", "Line"),
            ("print.jpg", orange, "-colorspace", "CMYK"),
        ):
            with self.subTest(name):
                self.make(name, lambda x, y, colour=colour: colour, *options, size=(1, 1))
                odd_name = "|été [0] 'one'.txt"
                (self.folder / name).rename(self.folder / odd_name)
                self.assert_colour(self.rows_after("upscale", odd_name)[1][1], colour)

    def test_transparent_colours_do_not_leak(self):
        self.make("a.png", lambda x, y: (0, 0, 200, 255) if x < 18 else (255, 0, 0, 0))
        *colour, opacity = self.rows_after("upscale", "a.png")[0][36]
        self.assertEqual((colour, opacity), ([0, 0, 200], 52))
        self.assertIn("transparent", self.refusal("a.png", "out.jpg"))

    def test_a_turned_photo_comes_out_upright(self):
        self.make("a.jpg", lambda x, y: [250 if x < 16 else 0] * 3 + [255])
        turn_right = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
        data = (self.folder / "a.jpg").read_bytes()
        marker = struct.pack(">HH", 0xFFE1, 2 + len(turn_right))
        (self.folder / "a.jpg").write_bytes(data[:2] + marker + turn_right + data[2:])
        rows = self.rows_after("denoise", "a.jpg")
        self.assertEqual(len(rows), WIDTH)
        self.assert_colour(rows[0][0], (250, 250, 250, 255))
        self.assert_colour(rows[-1][0], (0, 0, 0, 255))

    def test_refusals_name_the_cause(self):
        noise = random.Random(2)
        for name, cause in ("cut.jpg", "Premature end"), ("cut.png", "Corrupt|[Rr]ead"):
            self.make(name, lambda x, y: [*noise.randbytes(3), 255])
            data = (self.folder / name).read_bytes()
            (self.folder / name).write_bytes(data[:-200])
            self.assertRegex(self.refusal(name), f"{name}: .*({cause})")

        header = b"IHDR" + struct.pack(">II", 9000, 9000) + data[24:29]
        huge = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
        for content, cause in (huge, "64 million"), (b"", "empty"), (b"words", "not a PNG"):
            (self.folder / "bad.png").write_bytes(content)
            self.assertIn(cause, self.refusal("bad.png"))
        self.assertIn("No such file", self.refusal("missing.png"))
        self.assertIn("the original", self.refusal("kept.png"))
        self.assertIn("must end in", self.refusal("cut.png", "out.gif"))
        self.make("whole.png", lambda x, y: [x, y, 0, 255])
        (self.folder / "folder.png").mkdir()
        self.assertIn("Is a directory", self.refusal("whole.png", "folder.png"))
        self.assertEqual(list(self.folder.glob("*.part")), [])


if __name__ == "__main__":
    unittest.main()
