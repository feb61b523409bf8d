"""Reads the command lines of the programs that edit YAML: yq, jq, sed, perl and grep."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import dropwhile
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.readers.build.commands import Arguments, BuildLine, Command, Words, split_arguments
from crddoc.readers.build.files import build_text
from crddoc.readers.build.reading import Reading
from crddoc.readers.build.text import UNKNOWN, has_wildcard, is_known, is_wholly_unknown
from crddoc.readers.crd.discover import SUFFIXES
from crddoc.readers.yaml import load
from crddoc.rules.crds.recipes.flow import GROUP, PLURAL
from crddoc.rules.crds.recipes.model import Language, LaterEdit, UnreadStep

_YQ_VERBS = ("e", "eval", "ea", "eval-all")
_YQ_FLAGS = (
    "-o --output-format -p --input-format -I --indent -s --split-exp --expression --from-file"
)
_PYTHON_YQ_FLAGS = frozenset(["-y", "-Y", "--yaml-output", "--yaml-roundtrip"])
# How a filter starts that prints every document: a deletion or an assignment, and no `select`.
_KEEPS_DOCUMENTS = (
    r"\.$|del\b|with\b|walk\b|sort_keys|(?!select)[^|]*[^=!<>]=[^=]|(?!select)[^|]*\|="
)
_NAMES = {".metadata.name": f"{PLURAL}.{GROUP}", ".spec.group": GROUP, ".spec.names.plural": PLURAL}
_TWO_VALUES = ("--arg", "--argjson", "--slurpfile", "--rawfile")


class EditorCall(NamedTuple):
    """What one command of an editor changes, and in which files."""

    changes: tuple[LaterEdit | UnreadStep, ...]
    files: list[str]  # as written; with none it reads its input
    is_in_place: bool = False
    is_selective: bool = False  # it may print only some of the documents
    split_into: str = ""  # a glob of the files that it writes, one for each document


def _file_text(command: Command, word: str, reading: Reading) -> str:
    path = command.path(word)
    return build_text(reading.tree, path) if reading.is_file(path) else UNKNOWN


def _without_variables(words: Words) -> tuple[Words, dict[str, str]]:
    """Take out `--arg name value`. Any other `$name` in the program stands for any value."""
    starts = [n for n, word in enumerate(words[:-2]) if word in _TWO_VALUES]
    dropped = {n + offset for n in starts for offset in range(3)}
    variables = {words[n + 1]: words[n + 2] for n in starts if words[n] == "--arg"}
    return tuple(word for n, word in enumerate(words) if n not in dropped), variables


def _with_variables(script: str, variables: dict[str, str]) -> str:
    known = ((name, value) for name, value in variables.items() if is_known(value))
    bindings = (f"{json.dumps(value)} as ${name} | " for name, value in known)
    return "".join([*bindings, script])


def _yq(command: Command, reading: Reading) -> EditorCall:
    """Mike Farah's yq, the Python one that wraps jq, and jq."""
    words, variables = _without_variables(command.arguments)
    is_jq = command.program == "jq" or not _PYTHON_YQ_FLAGS.isdisjoint(words)
    arguments = split_arguments(words, "-f --from-file --indent" if is_jq else _YQ_FLAGS)
    script, files = _script_and_files(arguments)
    if script_file := arguments.value("-f", "--from-file"):
        script = _file_text(command, script_file, reading)
    script = script.replace("\\\n", " ")  # older makes join the lines inside quotes too
    script = _with_loaded_files(script.strip() or ".", command, reading)
    edit = LaterEdit(command.origin, "jq" if is_jq else "yq", _with_variables(script, variables))
    return EditorCall(
        () if script == "." else (edit,),
        files,
        arguments.has("-i", "--inplace", "--in-place"),
        is_selective=not re.match(_KEEPS_DOCUMENTS, script),
        split_into=_split_files(arguments.value("-s", "--split-exp")),
    )


def _script_and_files(arguments: Arguments) -> tuple[str, list[str]]:
    match arguments.operands:  # yq 3 has a verb for each change
        case ["d" | "delete", file, path]:
            return f"del({_from_version_3(path)})", [file]
        case ["w" | "write", file, path, value]:
            is_string = not re.fullmatch(r"true|false|[0-9]+", value)
            literal = json.dumps(value) if is_string else value
            return f"({_from_version_3(path)}) = {literal}", [file]
    operands = list(dropwhile(_YQ_VERBS.__contains__, arguments.operands))
    if arguments.has("--expression", "-f", "--from-file") or all(map(_is_a_file, operands[:1])):
        return arguments.value("--expression"), operands
    return operands[0], operands[1:]


def _split_files(expression: str) -> str:
    """The files that `--split-exp '"crds/" + .metadata.name'` names, as a glob."""
    terms = [term.strip() for term in expression.split("+")]
    glob = "".join(
        term.strip('"') if term.startswith('"') else _NAMES.get(term, "*") for term in terms
    )
    return expression and (glob if glob.endswith(SUFFIXES) else glob + ".yml")


def _is_a_file(word: str) -> bool:
    return word == "-" or (word.endswith(SUFFIXES) and not re.search(r"[ (|=]", word))


def _from_version_3(path: str) -> str:
    """A path of yq 3, as later versions write it."""
    return "." + path.replace(".**.", " | .. | .")


def _with_loaded_files(script: str, command: Command, reading: Reading) -> str:
    """Put the data in place of each `load("file")`."""

    def data(call: re.Match[str]) -> str:
        try:
            return json.dumps(load(_file_text(command, call[1], reading), ""), ensure_ascii=False)
        except ReadError:
            return UNKNOWN

    return re.sub(r'\bload\("([^"]*)"\)', data, script)


def _sed(command: Command, reading: Reading) -> EditorCall:
    # `-i.bak` and BSD's `-i ''` name a backup.
    words = (re.sub(r"^(-[Ern]*i).+", r"\1", word) for word in command.arguments if word)
    kept = tuple("-i" if _may_be_in_place(word) else word for word in words if word != ".bak")
    arguments = split_arguments(kept, "-e --expression -f --file")
    files = arguments.operands
    scripts = arguments.values("-e", "--expression")
    scripts += [_file_text(command, file, reading) for file in arguments.values("-f", "--file")]
    if not scripts:
        scripts, files = files[:1], files[1:]
    language: Language = "sed -E" if arguments.has("-E", "-r", "--regexp-extended") else "sed"
    is_unread = arguments.has("-n", "--quiet", "-z")
    edit = LaterEdit(command.origin, language, "\n".join(scripts))
    return EditorCall(
        (UnreadStep(command.origin, command.program) if is_unread else edit,),
        files,
        arguments.has("-i", "--in-place"),
        is_selective=is_unread,
    )


def _may_be_in_place(word: str) -> bool:
    """Whether a word is a variable such as `$SED_INPLACE`, which holds a portable `-i`."""
    return is_wholly_unknown(word) and bool(re.search(r"(?i)place|sed_?i|flag|opt", word))


def _perl(command: Command, reading: Reading) -> EditorCall:
    """The switches that choose how it loops come first in the script, as on a `#!` line."""
    words = tuple(re.sub(r"^(-[0-9a-z]*?i)\W.*", r"\1", word) for word in command.arguments)
    arguments = split_arguments(words, "-e -E")
    switches = "".join(name[1:] for name, _ in arguments.flags if name in ("-0", "-n", "-p"))
    code = ";".join(arguments.values("-e", "-E"))
    edit = LaterEdit(command.origin, "perl", f"-{switches}\n{code}")
    change = edit if code else UnreadStep(command.origin, command.program)
    return EditorCall((change,), arguments.operands, arguments.has("-i"))


def _grep(command: Command, reading: Reading) -> EditorCall:
    """`grep -v` deletes lines, as sed would. What any other grep prints is no CRD."""
    arguments = split_arguments(command.arguments, "-e --regexp")
    patterns, files = arguments.values("-e", "--regexp"), arguments.operands
    if not patterns:
        patterns, files = files[:1], files[1:]
    if not arguments.has("-v", "--invert-match"):
        return EditorCall((), [UNKNOWN])
    if arguments.has("-F"):
        patterns = [re.sub(r"[\\.*^$[]", r"\\\g<0>", pattern) for pattern in patterns]
    language: Language = "sed -E" if arguments.has("-E", "-P") else "sed"
    # This is `/pattern/d`, with NUL for the delimiter, since a pattern may hold any other.
    script = "\n".join(f"\\\0{pattern}\0d" for pattern in patterns)
    return EditorCall((LaterEdit(command.origin, language, script),), files)


def local_kubectl(command: Command, reading: Reading) -> EditorCall:
    """`patch`, `label` or `annotate` with `--local`, which prints the changed file."""
    arguments = split_arguments(command.arguments, "-f --filename -p --patch --patch-file -o")
    files = arguments.values("-f", "--filename")
    if patch := arguments.value("-p", "--patch") or _metadata_patch(arguments.operands):
        return EditorCall((LaterEdit(command.origin, "patch", patch),), files)
    return EditorCall(tuple(_patches_in(command, arguments.value("--patch-file"), reading)), files)


def _metadata_patch(operands: list[str]) -> str:
    verb, *settings = operands or [""]
    section = {"label": "labels", "annotate": "annotations"}.get(verb)
    values = dict(setting.split("=", 1) for setting in settings if "=" in setting)
    return json.dumps({"metadata": {section: values}}, ensure_ascii=False) if section else ""


def _yaml_patch(command: Command, reading: Reading) -> EditorCall:
    files = split_arguments(command.arguments, "-o --ops-file").values("-o", "--ops-file")
    patches = (patch for file in files for patch in _patches_in(command, file, reading))
    return EditorCall(tuple(patches), [])


def _patches_in(command: Command, word: str, reading: Reading) -> Iterator[LaterEdit]:
    """In a loop over the generator's files, `$file-patch` is for the CRD that it is named after."""
    if not has_wildcard(word):
        yield LaterEdit(command.origin, "patch", _file_text(command, word, reading))
        return
    for path in reading.glob(command.path(word)):
        name = re.search(r"([^/_]+)_(\w+)[^/]*$", path)
        text = build_text(reading.tree, path) if name else UNKNOWN
        crd = re.escape(f"{name[2]}.{name[1]}") if name else ""
        yield LaterEdit(BuildLine(path, 1), "patch", text, crd)


EDITORS: dict[str, Callable[[Command, Reading], EditorCall]] = {
    "yq": _yq,
    "jq": _yq,
    "sed": _sed,
    "perl": _perl,
    "grep": _grep,
    "yaml-patch": _yaml_patch,
}
