"""A benchmark's arguments, and the table that it prints."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Iterable
from pathlib import Path
from shutil import which


def parser_for(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=program, help="a release build of sluice")
    return parser


def program(text: str) -> Path:
    if not which(Path(text).resolve()):
        raise ArgumentTypeError(f"{text} is not a program")
    return Path(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be 1 or more")
    return int(text)


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    lines = [f"| {' | '.join(cells)} |" for cells in [header, *rows]]
    print(lines[0], "|---" * len(header) + "|", *lines[1:], sep="\n", end="\n\n")
