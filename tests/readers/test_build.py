"""The commands that the build reader lists. tests/oracle holds it to the real make and bash."""

import random
import textwrap

import pytest
from helpers.builds import MAKEFILES, SCRIPTS, SUPPORT

from crddoc.files.directory import Directory
from crddoc.readers.build.commands import BuildLine, Command
from crddoc.readers.build.reader import BuildReader
from crddoc.readers.build.subject import Subject
from crddoc.readers.build.text import ROOT
from crddoc.readers.build.variables import read_variables


def tree_of(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(
            text if isinstance(text, bytes) else textwrap.dedent(text).encode()
        )
    return Directory(str(root))


def reader_of(root, files):
    go_files = [path for path in files if path.endswith(".go")]
    return BuildReader(tree_of(root, files), Subject(["tool"]), go_files)


def tool_calls(root, files):
    return [command for command in reader_of(root, files).commands if command.program == "tool"]


def shown(commands):
    """Each call as its directory and its arguments, parted by bars."""
    return ["|".join([each.directory, *each.arguments]).replace(ROOT, "ROOT") for each in commands]


@pytest.mark.parametrize(("text", "calls"), MAKEFILES)
def test_a_makefile_is_expanded_as_make_does(tmp_path, text, calls):
    commands = tool_calls(tmp_path, SUPPORT | {"Makefile": text})
    assert shown(each for each in commands if each.origin.entry == "make all") == calls


@pytest.mark.parametrize(("text", "calls"), SCRIPTS)
def test_a_script_is_walked_as_bash_does(tmp_path, text, calls):
    files = SUPPORT | {"Makefile": "all:\n\thack/run.sh one 'two words'\n", "hack/run.sh": text}
    assert (
        shown(each for each in tool_calls(tmp_path, files) if each.origin.entry == "make all")
        == calls
    )


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        (
            "for f in api/*.yaml; do tool $f out/$(basename $f .yaml).yml; done",
            ["|api/*.yaml|out/*.yml"],
        ),
        ("find api -name '*.yaml' -exec tool {} \\;", ["|api/**/*.yaml"]),
        ("ls api/*.yaml | xargs -n 1 tool -i", ["|-i|api/*.yaml"]),
        ("find api -maxdepth 1 | while read -r f; do tool $f; done", ["|api/*"]),
        ('if [ "$(hostname)" = build ]; then tool a; else tool b; fi', ["|a", "|b"]),
        ('case "$1" in a) tool a;; b) tool b;; esac', ["|a", "|b"]),
        ('tool "$FROM_OUTSIDE/a"', ["|⟦FROM_OUTSIDE⟧/a"]),
        ("a=1; read -r a; tool $a", ["|⟦⟧"]),
        ('generate() { tool a; }\n"$@"', ["|a"]),
    ],
)
def test_what_only_running_would_tell_stays_open(tmp_path, text, calls):
    assert shown(tool_calls(tmp_path, {"hack/run.sh": text})) == calls


@pytest.mark.parametrize(
    ("path", "text", "call", "line", "entry"),
    [
        (
            "api/doc.go",
            'package api\n\n//go:generate go run x/tool@v1 {a,b};c "d e"\n',
            "api|{a,b};c|d e",
            3,
            "go generate ./api",
        ),
        ("op/Makefile", "# Why.\ngen:\n\ttrue \\\n\t&& tool a\n", "op|a", 4, "make -C op gen"),
        (
            ".github/workflows/ci.yml",
            """\
            env: {A: one}
            jobs:
              test:
                steps:
                - working-directory: op
                  run: |
                    tool $A ${{ env.A }} ${{ matrix.b }}
            """,
            "op|one|one|⟦matrix.b⟧",
            7,
            "",
        ),
        (
            "Taskfile.yml",
            """\
            vars: {A: one, B: '{{.A}}/two'}
            tasks:
              gen:
                dir: op
                cmds:
                - tool {{.B}}
            """,
            "op|one/two",
            6,
            "task gen",
        ),
        (
            "mise.toml",
            '[env]\nA = "one"\n[tasks.gen]\nrun = "tool $A"\n',
            "|one",
            4,
            "mise run gen",
        ),
        (
            "justfile",
            'a := "one" / "two"\n\ngen: other\n    @tool {{ a }}\n',
            "|one/two",
            4,
            "just gen",
        ),
        ("Earthfile", "gen:\n    ARG A=one\n    RUN tool $A\n", "|one", 3, ""),
    ],
)
def test_each_kind_of_build_file_says_where_and_how_a_command_runs(
    tmp_path, path, text, call, line, entry
):
    [command] = tool_calls(tmp_path, {path: text})
    assert (shown([command]), command.origin) == ([call], BuildLine(path, line, entry))


@pytest.mark.parametrize(
    "words",
    [
        "bin/yq-v4.44.1",
        "/tmp/yq_linux_amd64",
        "⟦YQ_BINARY⟧",
        "env A=b yq",
        "go run -mod mod github.com/mikefarah/yq/v4@v4.44.1",
        "go -C tools tool -modfile=tools.mod yq",
        "docker run --rm -v a:b mikefarah/yq:4",
        "mise exec yq@4 -- yq",
    ],
)
def test_a_program_is_known_behind_whatever_starts_it(words):
    command = Command((*words.split(), "-i"), "", BuildLine("Makefile", 1))
    assert (command.program, command.arguments) == ("yq", ("-i",))


def test_a_part_that_nothing_includes_is_read_with_those_beside_it(tmp_path):
    files = {
        "Makefile": "%:\n\tmake -f make/a.mk -f make/b.mk $(MAKECMDGOALS)\n",
        "make/a.mk": "OUT = out\n",
        "make/b.mk": "gen:\n\ttool $(OUT)\n",
    }
    assert shown(tool_calls(tmp_path, files)) == ["|out"]


def test_a_makefile_saved_on_windows_reads_the_same(tmp_path):
    text = "\ufeffA = one \\\r\n  two\r\nall:\r\n\ttool $(A) \\\r\n\t  three\r\n"
    assert shown(tool_calls(tmp_path, {"Makefile": text.encode()})) == ["|one|two|three"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Makefile", "NAME = vault\nVAULT_VERSION ?= 1.20.0\nX = $(shell date)\n"),
        ("hack/env.sh", 'NAME=vault\nexport VAULT_VERSION="${VAULT_VERSION:-1.20.0}"\nX=$(date)\n'),
        (".github/workflows/ci.yml", "env:\n  VAULT_VERSION: '1.20.0'\n  X: ${{ a }}\n"),
    ],
)
def test_variables_have_their_known_values_and_their_lines(tmp_path, path, text):
    variables = read_variables(tree_of(tmp_path, {path: text}), path)
    assert variables[-1] == ("VAULT_VERSION", "1.20.0", 2)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "Makefile",
            "A = $(A) $(B)\nB = $(call B)\ninclude Makefile\n"
            "all: all\n\tmake A=$(A)x all\n\ttool\n",
        ),
        ("run.sh", "f() { g; g; }; g() { f; f; }; f; ./run.sh; source run.sh; tool"),
    ],
)
def test_a_build_that_starts_itself_ends(tmp_path, path, text):
    reader = reader_of(tmp_path, {path: text})
    assert "tool" in [command.program for command in reader.commands]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "Makefile",
            "".join(f"A{n} = $(A{n + 1})$(A{n + 1})\n" for n in range(40)) + "all:\n\ttool $(A0)",
        ),
        ("run.sh", "a=x\n" + "a=$a$a\n" * 60 + "tool $a"),
    ],
)
def test_a_build_that_doubles_again_and_again_is_cut_short(tmp_path, path, text):
    reader = reader_of(tmp_path, {path: text})
    assert (reader.commands, reader.reading.stopped_at) == ([], path)


def test_one_endless_script_does_not_keep_the_others_from_being_read(tmp_path):
    loops = "for n in 0 1 2 3 4 5 6 7 8 9; do " * 7 + ": tool; " + "done; " * 7
    reader = reader_of(tmp_path, {"a.sh": loops, "b.sh": "tool b"})
    assert [command.words for command in reader.commands] == [("tool", "b")]
    assert reader.reading.stopped_at == "a.sh"


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_build_file_is_read_as_far_as_it_goes(tmp_path, seed):
    chance = random.Random(seed)
    for path, examples in (("Makefile", MAKEFILES), ("hack/run.sh", SCRIPTS)):
        for text, _ in examples:
            letters = list(text)
            for _ in range(3):
                letters[chance.randrange(len(letters))] = chance.choice(
                    "$(){}[]\"'\\\n\t#%:=|<>*\0é"
                )
            for command in reader_of(tmp_path, {path: "".join(letters)}).commands:
                assert all(isinstance(word, str) for word in command.words)
