"""Usage: from_help.py TREE VERSION [EMULATOR]...

Fills in the templates of the manual pages and the shells' completions from what the tree's programs
print for --help, so that each option is described once. Writes them under TREE/share.
"""

import gzip
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

OUTPUTS = {
    "heddle.1": "man/man1/heddle.1.gz",
    "heddle-cc.1": "man/man1/heddle-cc.1.gz",
    "completion.bash": "bash-completion/completions/heddle",
    "completion.zsh": "zsh/site-functions/_heddle",
    "completion.fish": "fish/vendor_completions.d/heddle.fish",
}

# These shells load a command's completion from the file of its name.
LINKS = {
    "bash-completion/completions/heddle-cc": "heddle",
    "fish/vendor_completions.d/heddle-cc.fish": "heddle.fish",
}


@dataclass
class Entry:
    heading: str
    term: str  # such as "-o, --output FILE"
    text: str


@dataclass
class Option:
    names: list[str]
    value: str  # the word that must follow, or ""
    text: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value else []


def parse_help(help_text: str) -> list[Entry]:
    """An entry is indented by two spaces, and its text goes on in lines that are indented more."""
    entries: list[Entry] = []
    heading = ""
    for line in help_text.splitlines():
        if re.fullmatch(r"\S.*:", line):
            heading = line[:-1]
        elif re.match(r"  \S", line):
            term, _, text = line.strip().partition("  ")
            entries.append(Entry(heading, term, text.strip()))
        elif line.startswith("   ") and entries:
            entries[-1].text = f"{entries[-1].text} {line.strip()}".strip()
    return entries


def options_in(entries: list[Entry]) -> list[Option]:
    matches = [(re.match(r"(-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?", e.term), e) for e in entries]
    return [Option(m[1].split(", "), m[2] or "", entry.text) for m, entry in matches if m]


def commands_in(entries: list[Entry]) -> list[tuple[str, str]]:
    return [(e.term.split()[1], e.text) for e in entries if e.heading == "Commands"]


def roff(text: str) -> str:
    """A line may break after each of a list's choices."""
    escapes = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "|": r"|\:"}
    return r"\&" + "".join(escapes.get(letter, letter) for letter in text)


def manual_list(entries: list[Entry]) -> str:
    lines = []
    heading = entries[0].heading if entries[0].heading == entries[-1].heading else None
    for entry in entries:
        if entry.heading != heading:
            heading = entry.heading
            lines.append(f".SS {roff(heading)}")
        lines += [".TP", rf"\fB{roff(entry.term)}\fR", roff(entry.text)]
    return "\n".join(lines)


def bash_cases(entries: list[Entry]) -> str:
    """The arms of a `case` on the word before the cursor."""
    options = options_in(entries)
    arms = [
        f"{'|'.join(option.names)}) choices={shlex.quote(' '.join(option.choices))} ;;"
        for option in options
        if option.value
    ]
    names = " ".join(name for option in options for name in option.names)
    return "\n    ".join([*arms, f"*) options={shlex.quote(names)} ;;"])


def zsh_specifications(entries: list[Entry]) -> str:
    def specification(name: str, option: Option) -> str:
        text = re.sub(r"[][\\:]", r"\\\g<0>", option.text)
        action = f"({' '.join(option.choices)})" if option.choices else "_files"
        return shlex.quote(f"*{name}[{text}]" + (f":value:{action}" if option.value else ""))

    options = options_in(entries)
    return "\n    ".join(specification(name, option) for option in options for name in option.names)


def fish_rules(entries: list[Entry]) -> str:
    """`$scope` says for which command they hold."""

    def rule(option: Option) -> str:
        words = ["-d", option.text] if option.text else []
        for name in option.names:
            words += ["-l" if name.startswith("--") else "-o", name.lstrip("-")]
        if option.value:
            words += ["-xa", " ".join(option.choices)] if option.choices else ["-r"]
        return "complete $scope " + shlex.join(words)

    return "\n".join(map(rule, options_in(entries)))


def command_list(entries: list[Entry], form: str, separator: str) -> str:
    return separator.join(shlex.quote(form.format(*command)) for command in commands_in(entries))


# In a template, @FORM HELP@ stands for the entries of that help in that form, and
# @FORM HELP/Heading@ for those under one heading.
FORMS: dict[str, Callable[[list[Entry]], str]] = {
    "manual": manual_list,
    "bash": bash_cases,
    "zsh": zsh_specifications,
    "fish": fish_rules,
    "bash-commands": lambda entries: command_list(entries, "{}", " "),
    "zsh-commands": lambda entries: command_list(entries, "{}:{}", " "),
    "fish-commands": lambda entries: command_list(entries, "{}\t{}", " "),
}


def main() -> None:
    tree, version, emulator = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]

    def fill(field: re.Match[str]) -> str:
        form, (program, *arguments), heading = field[1], field[2].split(), field[3]
        command = [*emulator, str(tree / "bin" / program), *arguments, "--help"]
        entries = parse_help(subprocess.check_output(command, text=True))
        chosen = [entry for entry in entries if heading in (None, entry.heading)]
        if not chosen:
            sys.exit(f"from_help.py: {shlex.join(command)} printed nothing for {field[0]}")
        return FORMS[form](chosen)

    for template, output in OUTPUTS.items():
        text = (Path(__file__).parent / "templates" / template).read_text()
        text = re.sub(r"@([a-z-]+) ([a-z -]+)(?:/([^@]+))?@", fill, text)
        contents = text.replace("@VERSION@", version).encode()
        path = tree / "share" / output
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(contents, mtime=0) if path.suffix == ".gz" else contents)
    for name, target in LINKS.items():
        (tree / "share" / name).unlink(missing_ok=True)
        (tree / "share" / name).symlink_to(target)


if __name__ == "__main__":
    main()
