"""Help, and the answer to a command line that is wrong."""

import difflib
import os
import shutil
import sys
import textwrap
from typing import NoReturn

from mewc.cli.arguments import ALIASES, COMMANDS, SHORT_OPTIONS, Parameter, parameters_of

_WRONG_USAGE = 2
_EXAMPLES = """\
examples:
  mew new hello && mew hello             start a program and run it
  mew run tool.mew -- a.txt b.txt        pass arguments to a program
  mew compile --target native -o out     build an executable
  mew emit lir --function area           see what the compiler makes of a function

`mew PATH` is short for `mew run PATH`. `mew COMMAND --help` lists a command's options.
`mew --version` prints the version."""
_LABEL_WIDTH = 24


def show_help(command: str | None) -> NoReturn:
    if command is None:
        print("usage: mew [COMMAND] [PATH] [OPTIONS] [-- ARGS]\n\nThe compiler for the Mew language.\n\ncommands:")
        print("".join(f"  {name:<9} {summary}\n" for name, (summary, _) in COMMANDS.items()), end="")
        print(f"  {'build':<9} run the tasks of the build.mew in the current folder; without one, compile\n")
        print(_EXAMPLES)
        sys.exit(0)
    summary, parameters = COMMANDS[command][0], parameters_of(command)
    operands = "".join(f" {_operand(parameter)}" for name, parameter in parameters.items() if name[0] != "-")
    print(f"usage: mew {command}{operands} [OPTIONS]\n\n{summary[0].upper()}{summary[1:]}.\n")
    for name, parameter in parameters.items():
        spellings = [short for short, long in SHORT_OPTIONS.items() if long == name] + [name] * (name[0] == "-")
        choices = f": {', '.join(parameter.choices)}" if parameter.choices and name[0] != "-" else ""
        _print_row(f"{', '.join(spellings)} {parameter.value}".strip(), parameter.help + choices)
    _print_row("-h, --help", "show this help")
    if command == "run":
        print("\nWords after `--` are the program's arguments. The exit code is the program's.")
    sys.exit(0)


def _operand(parameter: Parameter) -> str:
    return {"1": "{}", "?": "[{}]", "*": "[{}...]"}[parameter.count].format(parameter.value)


def _print_row(label: str, text: str) -> None:
    width = max(shutil.get_terminal_size().columns - 2, 2 * _LABEL_WIDTH)
    print(
        textwrap.fill(
            text, width, initial_indent=f"  {label} ".ljust(_LABEL_WIDTH), subsequent_indent=" " * _LABEL_WIDTH
        )
    )


def refuse(command: str | None, message: str) -> NoReturn:
    program = f"mew {command}" if command else "mew"
    print(f"{program}: {message}\nSee `{program} --help`.", file=sys.stderr)
    sys.exit(_WRONG_USAGE)


def refuse_if_meant_as_command(word: str) -> None:
    """For a first word that names no command and no file."""
    if word.isalpha() and not os.path.exists(word + ".mew"):
        near = difflib.get_close_matches(word, [*COMMANDS, *ALIASES], 1)
        refuse(
            None,
            f"`{word}` is not a command, a file or a folder" + (f"; did you mean `mew {near[0]}`?" if near else ""),
        )
