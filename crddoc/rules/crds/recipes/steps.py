"""What each command of the build does to files that hold CRDs."""

import posixpath
from collections.abc import Callable, Iterable, Iterator

from crddoc.files.tree import escapes, join
from crddoc.readers.build.commands import Command, split_arguments
from crddoc.readers.build.reading import Reading
from crddoc.readers.build.text import UNKNOWN_PART, has_wildcard, pipes_in
from crddoc.readers.crd.discover import SUFFIXES
from crddoc.rules.crds.recipes import editors
from crddoc.rules.crds.recipes.flow import OWN_NAME, FileStep
from crddoc.rules.crds.recipes.kustomize import built_from
from crddoc.rules.crds.recipes.model import GeneratorRun, LaterEdit, UnreadStep
from crddoc.rules.crds.recipes.programs import (
    own_program,
    paths_named_by,
    runs_inline_script,
    starts_the_generator,
)

_BELOW = "**/*"  # every file in a directory, at any depth


def generation_steps(run: GeneratorRun, command: Command) -> list[FileStep]:
    if run.is_schemapatch:  # it fills in the files that are there, whatever their names
        manifests = command.path(dict(run.options).get("manifests", ""))
        # Those that it reads may be temporary copies, or bare of any schema and so not followed.
        sources = dict.fromkeys([run.output, manifests])
        return [
            FileStep("write", join(one, "*"), join(run.output, "*"), run=run) for one in sources
        ]
    if run.output:
        return [FileStep("write", target=join(run.output, OWN_NAME), run=run)]
    return [FileStep("append", target=command.output, run=run)] if command.output else []


def steps_of(command: Command, reading: Reading) -> list[FileStep]:
    if not command.words:
        return [FileStep("empty", target=_as_glob(command.output))]
    if command.program in _BYSTANDERS:
        return []
    steps = _PROGRAMS.get(command.program, _unread)(command, reading)
    if command.may_be_skipped:
        steps = map(_for_some_files, steps)
    return [step if step.action == "remove" else _with_globs(step) for step in steps]


def _for_some_files(step: FileStep) -> FileStep:
    """A copy that a loop may skip leaves what is there, and is not sure to take every CRD."""
    if step.action not in ("write", "append") or step.source == step.target:
        return step
    return step._replace(action="append", is_selective=True)


def _with_globs(step: FileStep) -> FileStep:
    return step._replace(source=_as_glob(step.source), target=_as_glob(step.target))


def _as_glob(path: str) -> str:
    """A file whose name is partly unknown may be any that fits. Its directory must be known."""
    directory, name = posixpath.split(path)
    return posixpath.join(directory, UNKNOWN_PART.sub("*", name)) if "." in name else path


def _paths(command: Command, with_values: str = "") -> list[str]:
    return list(map(command.path, split_arguments(command.arguments, with_values).operands))


def _copy(command: Command, reading: Reading) -> Iterator[FileStep]:
    """cp, mv, install, ln and rsync."""
    arguments = split_arguments(command.arguments, "-t --target-directory -m --exclude --include")
    words = [*arguments.operands, *arguments.values("-t", "--target-directory")]
    is_selective = arguments.has("--exclude", "--include")
    for word in words[:-1]:
        for source, target in _copies(command, word, words[-1], reading):
            yield FileStep("write", source, target, is_selective=is_selective)
            if command.program == "mv":
                yield FileStep("remove", source)


def _copies(command: Command, word: str, to: str, reading: Reading) -> list[tuple[str, str]]:
    """The globs of the files that one operand stands for, each with where they go.

    That depends on whether the target is a directory by then. Outside the tree it may be either.
    """
    source, target = command.path(word), command.path(to)
    if has_wildcard(posixpath.basename(target)):  # a loop's variable, which stands for a file
        return [(source, target)]
    if source.endswith(SUFFIXES) or reading.is_file(source):
        is_directory = to.endswith("/") or reading.is_directory(target)
        return [(source, path) for path in _targets_of_file(source, target, is_directory)]
    if target.endswith(SUFFIXES):  # from a temporary file
        return [(source, target)]
    inside = join(target, posixpath.basename(source))
    if has_wildcard(source) or reading.is_directory(inside):
        directories = [inside]
    else:
        directories = [target, inside] if escapes(target) else [target]
    contents = [(join(source, _BELOW), join(directory, _BELOW)) for directory in directories]
    return [(source, inside), *contents]


def _targets_of_file(source: str, target: str, is_directory: bool) -> list[str]:
    if "." in posixpath.basename(target) and not is_directory:
        return [target]
    inside = join(target, posixpath.basename(source))
    may_be_file = escapes(target) and not has_wildcard(source)
    return [inside, target] if may_be_file else [inside]


def _remove(command: Command, reading: Reading) -> Iterator[FileStep]:
    for path in _paths(command):
        yield FileStep("remove", path)
        if not path.endswith(SUFFIXES):
            yield FileStep("remove", join(path, _BELOW))


def _printed(
    command: Command, files: list[str], *changes: LaterEdit | UnreadStep, is_selective: bool = False
) -> list[FileStep]:
    """A command prints its files, or with none its input."""
    sources = [command.input if path == command.path("-") else path for path in files]
    return [
        FileStep("append", source, command.output, changes, is_selective=is_selective)
        for source in sources or [command.input]
        if source and command.output
    ]


def _pass_through(command: Command, reading: Reading) -> list[FileStep]:
    """A program that changes the form of the data at most."""
    return _printed(command, _paths(command, "-n -c"))


def _echo(command: Command, reading: Reading) -> list[FileStep]:
    pipes = pipes_in(" ".join(command.arguments))
    return _printed(command, pipes) if pipes else []


def _tee(command: Command, reading: Reading) -> Iterator[FileStep]:
    for path in _paths(command):
        if "-a" not in command.arguments:
            yield FileStep("empty", target=path)
        yield from _printed(command._replace(output=path), [])
    yield from _printed(command, [])


def _edited(command: Command, reading: Reading) -> Iterable[FileStep]:
    call = editors.EDITORS[command.program](command, reading)
    files = list(map(command.path, call.files))
    if call.is_in_place:
        return [FileStep("write", path, path, call.changes) for path in files]
    if call.split_into:
        command = command._replace(output=command.path(call.split_into))
    return _printed(command, files, *call.changes, is_selective=call.is_selective)


def _kustomize(command: Command, reading: Reading) -> Iterator[FileStep]:
    """`kustomize build` or `kubectl kustomize`."""
    arguments = split_arguments(command.arguments, "-o --output --load-restrictor")
    verb, directory, *_ = [*arguments.operands, ".", "."]
    if verb not in ("build", "kustomize"):
        return
    named = arguments.value("-o", "--output")
    target = command.path(named) if named else command.output
    if not target:
        return
    built = built_from(reading, command.path(directory))
    if named and target not in dict(built):  # it reads all its files before it writes one
        yield FileStep("empty", target=target)
    if named and not target.endswith(SUFFIXES):
        target = join(target, "*.yaml")
    yield from (FileStep("append", source, target, patches) for source, patches in built)
    if not built:  # the build writes the kustomization itself, as `kustomize create` does
        yield FileStep("append", join(command.path(directory), "*.yaml"), target, is_selective=True)


def _kubectl(command: Command, reading: Reading) -> Iterable[FileStep]:
    if not any(word.startswith("--local") for word in command.words):
        return _kustomize(command, reading)
    call = editors.local_kubectl(command, reading)
    return _printed(command, list(map(command.path, call.files)), *call.changes)


def _operator_sdk(command: Command, reading: Reading) -> list[FileStep]:
    arguments = split_arguments(command.arguments, "--output-dir --input-dir")
    if arguments.operands[:2] != ["generate", "bundle"]:
        return []
    bundle = command.path(arguments.value("--output-dir") or "bundle")
    read = arguments.value("--input-dir")
    source = join(command.path(read), _BELOW) if read else command.input
    return [FileStep("write", source, join(bundle, f"manifests/{OWN_NAME}"))] if source else []


def _helmify(command: Command, reading: Reading) -> list[FileStep]:
    chart = "".join(_paths(command, "-f")[-1:]) or command.path("chart")
    return _printed(command._replace(output=join(chart, "*/*-crd.yaml")), [])


def _unread(command: Command, reading: Reading) -> Iterable[FileStep]:
    """Any other program may change the files that it is given, or what it prints of them."""
    program = own_program(command, reading)
    change = UnreadStep(command.origin, program or command.program)
    paths = [path for path in paths_named_by(command) if path != program]
    if command.output:
        sources = list(dict.fromkeys([*paths, *_files_at(paths), command.input]))
        return _printed(command, sources, change, is_selective=True)
    if program:
        return _of_own_program(change, paths, starts_the_generator(program, reading))
    globs = [_BELOW] if runs_inline_script(command) else _files_at(paths)
    return [FileStep("touch", glob, changes=(change,)) for glob in globs]


def _of_own_program(change: UnreadStep, paths: list[str], generates: bool) -> Iterator[FileStep]:
    """Of a program that starts the generator, only it knows where the CRDs go."""
    for glob in [_BELOW] if generates else _files_at(paths):
        yield FileStep("rewrite", glob, glob, (change,))
    if not any("crd" in path for path in paths):  # then it may know by itself where they are
        yield FileStep("touch", _BELOW, changes=(change,))


def _files_at(paths: list[str]) -> list[str]:
    """Each manifest itself, and a glob for each directory."""
    return [path if path.endswith(SUFFIXES) else join(path, "*") for path in paths]


# Programs that are often given CRD files, and write none.
_BYSTANDERS = frozenset(
    """
    test [ ls diff cmp git mkdir chmod touch curl wget helm oc kind go gofmt wc md5sum sha256sum tar
    basename dirname realpath readlink mktemp pwd which command find controller-gen
    crdoc crd-ref-docs gen-crd-api-reference-docs helm-docs yamllint kubeconform addlicense
    gh docker cosign zip gzip head stat du file opm kube-linter
    license-eye ltag copywrite reuse yamlfix
    """.split()  # noqa: SIM905
)
_PROGRAMS: dict[str, Callable[[Command, Reading], Iterable[FileStep]]] = {
    **dict.fromkeys(["cp", "mv", "install", "ln", "rsync"], _copy),
    **dict.fromkeys(["cat", "tail", "gojsontoyaml", "yj", "yamlfmt", "prettier"], _pass_through),
    **dict.fromkeys(["echo", "printf"], _echo),
    **dict.fromkeys(["tee", "sponge"], _tee),
    **dict.fromkeys(editors.EDITORS, _edited),
    "rm": _remove,
    "kustomize": _kustomize,
    "kubectl": _kubectl,
    "operator-sdk": _operator_sdk,
    "helmify": _helmify,
}
