"""Steps are derived from each shape of code, and nothing else is taken for a step."""

import random

import pytest
from helpers.harness import TESTDATA, Repo

RULE = "sanitisation-list"
SHAPES = TESTDATA / "sanitisers" / "shapes"


def deeds(findings):
    """What each finding says the code does, by file and line."""
    return sorted(
        (one["file"], one["line"], one["message"].split(" ", 1)[1].partition(", which")[0])
        for one in findings
    )


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("shapes")).copy("sanitisers/shapes").check("--select", RULE)


@pytest.mark.parametrize("file", sorted(path.name for path in SHAPES.glob("*.go")))
def test_each_shape_gives_the_step_written_beside_it(shapes, file):
    lines = enumerate((SHAPES / file).read_text().splitlines(), 1)
    wanted = [(file, n, line.partition("// want ")[2]) for n, line in lines if "// want " in line]
    assert [found for found in deeds(shapes["findings"]) if found[0] == file] == wanted
    assert shapes["skipped"] == []


def quoted(names):
    return ", ".join(f'"{name}"' for name in names)


# Ways to write "this element is one of these", and ways to filter by that.
TESTS = [
    lambda names: " || ".join(f'e.Name == "{name}"' for name in names),
    lambda names: "!(" + " && ".join(f'"{name}" != e.Name' for name in names) + ")",
    lambda names: f"slices.Contains([]string{{{quoted(names)}}}, e.Name)",
    lambda names: f"sets.New({quoted(names)}).Has(e.Name)",
    lambda names: (
        f"func() bool {{ switch e.Name {{ case {quoted(names)}: return true }}; return false }}()"
    ),
]
LOOP = "var kept []EnvVar\nfor _, e := range c.Env {\nBODY\n}\nc.Env = kept"
FILTERS = [
    LOOP.replace("BODY", "if (TEST) {\ncontinue\n}\nkept = append(kept, e)"),
    LOOP.replace("BODY", "if !(TEST) {\nkept = append(kept, e)\n}"),
    LOOP.replace("BODY", "switch {\ndefault:\nkept = append(kept, e)\ncase (TEST):\n}"),
    LOOP.replace(
        "BODY", "ok := true\nif (TEST) {\nok = false\n}\nif ok {\nkept = append(kept, e)\n}"
    ),
    "c.Env = slices.DeleteFunc(c.Env, func(e EnvVar) bool { return TEST })",
    "for i, e := range c.Env {\nif (TEST) {\nc.Env = append(c.Env[:i], c.Env[i+1:]...)\n}\n}",
]


def test_a_filter_gives_the_same_names_however_it_is_written(repo):
    choose = random.Random(5)
    wanted = {}
    for index in range(60):
        names = [f"VAR_{n}" for n in choose.sample(range(50), choose.randint(1, 4))]
        test = choose.choice(TESTS)(names) + choose.choice(["", "", " || false"])
        test = choose.choice([test, f"strict && ({test})", f'({test}) && e.Value != "x"'])
        body = choose.choice(FILTERS).replace("TEST", test)
        source = (
            f"package p\n\n//crddoc:sanitiser\nfunc F(c *Container, strict bool) {{\n{body}\n}}\n"
        )
        repo.write(f"p{index}/f.go", source.encode())
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        wanted[f"p{index}/f.go"] = f"drops {listed} from Env"
    found = deeds(repo.findings(RULE))
    assert [(file, deed) for file, _, deed in found] == sorted(wanted.items())


def test_code_with_too_many_paths_is_unchecked(repo):
    code = "".join(f"func f{n}(p *Pod) {{ f{n + 1}(p); f{n + 1}(p) }}\n" for n in range(40))
    repo.write("p/f.go", f"package p\n\n//crddoc:sanitiser\n{code}".encode())
    assert "f0 in p/f.go is too complex to follow" in repo.run("check", "--select", RULE).stdout
