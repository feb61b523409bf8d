"""Go that is valid and hard to read, and Go that only looks unreadable."""

import pytest
from helpers.example import TYPES, drift, reword

from crddoc.files.directory import Directory
from crddoc.readers.go.declarations import read_go_file
from crddoc.readers.go.large_files import LargeFile
from crddoc.readers.go.outline import imported_paths, outline
from crddoc.readers.go.toplevel import top_level


@pytest.mark.parametrize(
    "code",
    [
        'func name(funcName string) *string {\n\treturn new(funcName + "-x")\n}',
        "const ( Low = 1; High = 2 )",
        "var size = new(structure.Size + 1)",
        "func (b Bed) Map[T any](f func(Bed) T) T {\n\treturn f(b)\n}",
        "func later(\n\ta int,\n) int {\n\treturn a |> double ?? 0\n}",
        "const text = `\nfunc quoted() {\n\t`\n\nfunc real() {\n}",
        "const text = `\nfunc quoted() {\n\t` + func() string {\n\treturn ``\n}()",
    ],
)
def test_code_that_the_grammar_may_not_know_hides_no_type(operator, code):
    operator.edit(TYPES, "\ntype GreenhouseList", f"\n{code}\n\ntype GreenhouseList")
    assert drift(operator)["status"] == 0
    reword(operator)
    [finding] = drift(operator)["findings"]
    assert finding["line"] == operator.line(TYPES, "wall vents")


@pytest.mark.parametrize("path", [TYPES, "api/v1/doc.go"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_go_in_utf16_is_refused(operator, path, encoding):
    operator.write(path, operator.read(path).encode(encoding))
    done = operator.run("check")
    assert done.returncode == 2 and f"{path}: it is UTF-16" in done.stderr


def tree_with(tmp_path, source):
    (tmp_path / "a.go").write_text(source)
    return Directory(str(tmp_path))


def test_each_declaration_has_its_own_comment(tmp_path):
    source = (
        "package p\n\n// Unused.\nconst (\n\t// Both.\n\tA, B = 1, 2\n)\n\n"
        "var (\n\tC int // trails\n\t// Mine.\n\tD = 3\n)\n\n"
        "// Does it.\n//go:noinline\nfunc (l *List[T]) Do() {}\n"
    )
    found = top_level(tree_with(tmp_path, source), "a.go").declarations
    assert [(one.label, one.line, [text for text, _ in one.doc.lines]) for one in found] == [
        ("A", 6, ["Both."]),
        ("C", 10, []),
        ("D", 12, ["Mine."]),
        ("List.Do", 17, ["Does it."]),
    ]
    assert list(found[0].values) == ["A", "B"]
    assert found[-1].comments == [("// Does it.", 15), ("//go:noinline", 16)]


def test_the_outline_sees_a_type_after_a_comment_that_ends_in_the_word(tmp_path):
    source = (
        'package p\nimport (\n\t// a (first) one\n\tx "a/b"\n)\n// A is a\n//   type\ntype A int\n'
    )
    tree = tree_with(tmp_path, source)
    assert outline(tree, "a.go").type_names == ["A"]
    assert imported_paths(tree, "a.go") == ["a/b"]


def test_a_large_file_read_in_pieces_gives_the_same_types(tmp_path):
    types = (
        f'// T{n} is one.\ntype T{n} struct {{\n\tF x.Y `json:"f"`\n}}\n\ntype S{n} string\n'
        for n in range(30)
    )
    cut_in_a_string = "const c = `\n}\n`\n\ntype Last int\n"
    tree = tree_with(tmp_path, 'package p\n\nimport "x"\n\n' + "\n".join([*types, cut_in_a_string]))
    whole, large = read_go_file(tree, "a.go"), LargeFile(tree, "a.go")
    parts = {name: large.declaring(name) for name in whole.types}
    assert {name for name, part in parts.items() if part is None} == {"S29", "Last"}
    for name, part in parts.items():
        assert part is None or (part.types[name], part.imports) == (
            whole.types[name],
            whole.imports,
        )
