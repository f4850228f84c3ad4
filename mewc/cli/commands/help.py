"""`mew help` and `--help`."""

import shutil
import textwrap

from mewc.cli.arguments import COMMANDS, SHORT_OPTIONS, Arguments, Parameter, parameters_of

_EXAMPLES = """\
examples:
  mew new hello && mew hello             start a program and run it
  mew run tool.mew -- a.txt b.txt        pass arguments to a program
  mew compile --target native -o out     build an executable
  mew emit lir --function area           see what the compiler makes of a function

`mew PATH` is short for `mew run PATH`. `mew COMMAND --help` lists a command's options.
`mew --version` prints the version."""
_LABEL_WIDTH = 24


def execute(arguments: Arguments) -> int:
    if arguments.topic:
        _describe(arguments.topic)
    else:
        print("usage: mew [COMMAND] [PATH] [OPTIONS] [-- ARGS]\n\nThe compiler for the Mew language.\n\ncommands:")
        print("".join(f"  {name:<9} {summary}\n" for name, (summary, _) in COMMANDS.items()), end="")
        print(f"  {'build':<9} run the tasks of the build.mew in the current folder; without one, compile\n")
        print(_EXAMPLES)
    return 0


def _describe(command: str) -> None:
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


def _operand(parameter: Parameter) -> str:
    return {"1": "{}", "?": "[{}]", "*": "[{}...]"}[parameter.count].format(parameter.value)


def _print_row(label: str, text: str) -> None:
    width = max(shutil.get_terminal_size().columns - 2, 2 * _LABEL_WIDTH)
    first, later = f"  {label} ".ljust(_LABEL_WIDTH), " " * _LABEL_WIDTH
    print(textwrap.fill(text, width, initial_indent=first, subsequent_indent=later))
