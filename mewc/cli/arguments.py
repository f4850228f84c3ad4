"""The commands and their options, as one table, and the reading of a command line.

It is read here and not by argparse, which would add a quarter to a short run just by being imported.
"""

import os
import sys

import mewc
from mewc.driver.options import STAGES, TARGETS, Options
from mewc.driver.paths import BUILD_FILE, runnable_file, starting_file

TYPE_CHECKING = False  # An unchanged `mew run` has no time to import `typing`.
if TYPE_CHECKING:
    from typing import NoReturn

_WRONG_USAGE = 2


class Arguments(Options):
    command = "run"
    path = "."
    paths: tuple[str, ...] | list[str] = ()
    stage = ""
    name = ""
    topic: str | None = None  # The command that `help` is about.
    code: str | None = None
    function: str | None = None
    after: str | None = None
    filter = platform = ""
    watch = json = origins = derived = check = lib = stdio = tool = msbuild = False

    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []  # As given, up to `--`.
        self.program_arguments: list[str] = []

    def starting_file(self) -> str:
        return (runnable_file if self.command in ("run", "publish") else starting_file)(self.path)


class Parameter:
    """Sets the field of `Arguments` that has its name. An option without a `value` is a switch."""

    def __init__(self, help: str, value: str = "", choices: tuple[str, ...] = (), count: str = "1") -> None:
        self.help = help
        self.value = value
        self.choices = choices
        self.count = count  # For an operand: 1, ? or *.


PARAMETERS = {
    "path": Parameter(
        "a .mew file, or a folder with main.mew or lib.mew (default: the current folder)", "PATH", count="?"
    ),
    "paths": Parameter("a .mew file, or a folder of them (default: the current one)", "PATH", count="*"),
    "stage": Parameter("the stage to print", "STAGE", STAGES),
    "name": Parameter("the folder to make", "NAME"),
    "code": Parameter("such as MEW2007 or 2007 (default: list them all)", "CODE", count="?"),
    "--target": Parameter(
        ", ".join([f"{name} ({each.summary})" for name, each in TARGETS.items()]), "TARGET", tuple(TARGETS)
    ),
    "--output": Parameter("the output folder (default: .mew beside the starting file)", "DIR"),
    "--debug": Parameter("do not optimise; keep exact lines and locals"),
    "--force": Parameter("compile the program even if nothing changed"),
    "--verify": Parameter("run the compiler's own verifiers after every pass"),
    "--timings": Parameter("list the time that each stage took"),
    "--ssa": Parameter("put MIR in SSA form"),
    "--watch": Parameter("run again whenever a source file changes"),
    "--json": Parameter("print the diagnostics to standard output as JSON"),
    "--function": Parameter("print only this function, such as area, geo.area or Tank::fill", "NAME"),
    "--derived": Parameter("also show the functions that the compiler writes, in LIR and IL"),
    "--origins": Parameter("show the source place of each MIR statement"),
    "--after": Parameter("print MIR as it is after this pass", "PASS"),
    "--filter": Parameter("run only the tests whose names contain this", "TEXT"),
    "--check": Parameter("write nothing; list the files that would change, and exit with 1 if there are any"),
    "--lib": Parameter("make a library in place of a program"),
    "--for": Parameter("linux-x64 or win-x64 (default: this machine's)", "PLATFORM", ("linux-x64", "win-x64")),
    "--tool": Parameter("pack a program, for `dotnet tool install`"),
    "--msbuild": Parameter("for MSBuild: `new` writes a .mewproj too, and `compile` prints errors in its form"),
    "--stdio": Parameter("talk over standard input and output, as is the default"),
}
_FIELDS = {"--for": "platform"}  # Where the name would not do.
SHORT_OPTIONS = {"-o": "--output"}
ALIASES = {"build": "compile"}  # In a folder without a build file.

_BUILD = "path --target --output --debug --force --verify --timings"
COMMANDS = {
    "run": ("compile if anything changed, then run", f"{_BUILD} --ssa --watch"),
    "compile": ("compile, and print the output's path", f"{_BUILD} --msbuild"),
    "check": ("report errors and warnings", "path --target --json --verify --timings"),
    "test": ("run the [test] functions", "path --target --output --debug --verify --ssa --filter --watch"),
    "publish": ("make a folder that runs without .NET or Python", "path --output --for --target --debug"),
    "pack": ("make a NuGet package of a library or a program", "path --output --tool --debug"),
    "new": ("start a program or library", "name --lib --msbuild"),
    "fmt": ("format source files", "paths --check"),
    "explain": ("explain an error or warning", "code"),
    "emit": (
        "print a stage of the compiler",
        "stage path --function --debug --derived --origins --ssa --after --target --verify --timings",
    ),
    "explore": ("show every stage side by side in a web page", "path --output --debug"),
    "lsp": ("start the language server", "--stdio"),
    "doctor": ("show the tools that mew finds on this machine", ""),
}


def parameters_of(command: str) -> dict[str, Parameter]:
    return {name: PARAMETERS[name] for name in COMMANDS[command][1].split()}


def read_arguments(words: list[str]) -> Arguments:
    """Exits after `--version` or wrong usage."""
    arguments = Arguments()
    if words and _is_script(words[0]):
        arguments.path = words[0]
        arguments.program_arguments = words[2:] if words[1:2] == ["--"] else words[1:]
        return arguments
    if words[:1] == ["build"] and os.path.isfile(BUILD_FILE):
        arguments.path, arguments.program_arguments = BUILD_FILE, words[1:]
        return arguments
    if "--" in words:
        split = words.index("--")
        words, arguments.program_arguments = words[:split], words[split + 1 :]
    arguments.words = words
    first = words[0] if words else "."
    command = _command_named(first)
    arguments.command = command or "run"
    if first in ("-V", "--version"):
        print(f"mew {mewc.__version__}")
        sys.exit(0)
    if first == "help" or "-h" in words or "--help" in words:
        arguments.command = "help"
        arguments.topic = _command_named(words[1]) if first == "help" and words[1:] else command
        return arguments
    if not command and first.isalpha() and not os.path.exists(first) and not os.path.exists(first + ".mew"):
        import difflib

        near = difflib.get_close_matches(first, [*COMMANDS, *ALIASES], 1)
        guess = f"; did you mean `mew {near[0]}`?" if near else ""
        _refuse("", f"`{first}` is not a command, a file or a folder{guess}")
    operands = _read_options(words[1:] if command else words, arguments)
    if not command and operands and _command_named(operands[0]) and not os.path.exists(operands[0]):
        _refuse("run", f"the command comes first: `mew {operands[0]} {first} ...`")
    _read_operands(operands, arguments)
    if problem := _misuse(arguments):
        _refuse(arguments.command, problem)
    is_run = arguments.command in ("run", "test")
    if is_run and TARGETS[arguments.target].module and os.environ.get("MEW_BACKTRACE") == "1":
        arguments.debug = True  # Only then does an executable keep a list of its frames.
    return arguments


def _refuse(command: str, message: str) -> "NoReturn":
    program = f"mew {command}".rstrip()
    print(f"{program}: {message}\nSee `{program} --help`.", file=sys.stderr)
    sys.exit(_WRONG_USAGE)


def _command_named(word: str) -> str | None:
    return word if word in COMMANDS else ALIASES.get(word)


def _is_option(word: str) -> bool:
    return word.startswith("-") and word != "-" and not word[1].isdecimal()


def _read_options(words: list[str], arguments: Arguments) -> list[str]:
    """Gives the other words."""
    parameters = parameters_of(arguments.command)
    operands = []
    rest = iter(words)
    for word in rest:
        if not _is_option(word):
            operands.append(word)
            continue
        name, is_attached, value = word.partition("=")
        if word[:2] in SHORT_OPTIONS:
            name, is_attached, value = SHORT_OPTIONS[word[:2]], word[2:], word[2:].removeprefix("=")
        if name not in parameters:
            _refuse_word(word, arguments)
        if not parameters[name].value:
            if is_attached:
                _refuse(arguments.command, f"{name} takes no value")
            _store(name, True, arguments)
        elif is_attached or not _is_option(value := next(rest, "--")):
            _store(name, value, arguments)
        else:
            _refuse(arguments.command, f"{name} needs a value: {name} {parameters[name].value}")
    return operands


def _read_operands(operands: list[str], arguments: Arguments) -> None:
    for name, parameter in parameters_of(arguments.command).items():
        if _is_option(name):
            continue
        if parameter.count == "*":
            _store(name, operands, arguments)
            operands = []
        elif operands:
            _store(name, operands.pop(0), arguments)
        elif parameter.count == "1":
            meaning = ", ".join(parameter.choices) or parameter.help
            _refuse(arguments.command, f"{parameter.value} is required: {meaning}")
    if operands:
        _refuse_word(operands[0], arguments)


def _store(name: str, value: object, arguments: Arguments) -> None:
    field = _FIELDS.get(name) or name.lstrip("-")
    if (choices := PARAMETERS[name].choices) and value not in choices:
        _refuse(arguments.command, f"`{value}` is not a {field}; choose from {', '.join(choices)}")
    setattr(arguments, field, value)


def _refuse_word(word: str, arguments: Arguments) -> None:
    advice = "; put the program's own arguments after `--`" if arguments.command == "run" else ""
    _refuse(arguments.command, f"unexpected `{word}`{advice}")


def _misuse(arguments: Arguments) -> str:
    """What is wrong with a combination of options that are each valid."""
    if arguments.program_arguments and arguments.command != "run":
        return "only `mew run` takes arguments after `--`"
    if arguments.command == "emit":
        if arguments.stage != "mir" and (arguments.ssa or arguments.origins or arguments.after):
            return "--ssa, --origins and --after are for `mew emit mir`"
        if arguments.derived and arguments.stage not in ("lir", "il"):
            return "--derived is for `mew emit lir` and `mew emit il`"
    elif arguments.ssa and arguments.target != "mir":
        return "--ssa needs --target mir"
    if arguments.command == "publish" and not arguments.output:
        return "name the folder to publish to, with -o DIR"
    if arguments.command == "new" and arguments.msbuild and not arguments.lib:
        return "--msbuild needs --lib"
    if arguments.command in ("compile", "publish") and arguments.target == "mir":
        return "--target mir writes no output; use `mew run --target mir` or `mew emit mir`"
    return ""


def _is_script(path: str) -> bool:
    """Whether the system may have started us for a `#!` line, in which case the other words are the program's."""
    if sys.platform == "win32" or _command_named(path) or not (os.path.isfile(path) and os.access(path, os.X_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(2) == b"#!"
