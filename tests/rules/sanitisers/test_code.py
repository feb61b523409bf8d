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
    assert shapes["skipped"] == shapes["unchecked"] == []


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
    LOOP.replace(
        "BODY", "if (TEST) {\ncontinue\n} else if other {\ncontinue\n}\nkept = append(kept, e)"
    ),
    "all := c.Env\nc.Env = nil\n"
    "for _, e := range all {\nif !(TEST) {\nc.Env = append(c.Env, e)\n}\n}",
    "c.Env = lo.Filter(c.Env, func(e EnvVar, _ int) bool { return !(TEST) })",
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


def test_a_name_that_doubles_in_a_loop_stays_short(repo):
    rounds = '"x", ' * 60
    body = (
        f'key := "a"\nfor range []string{{{rounds}}} {{ key = key + key }}\ndelete(p.Labels, key)'
    )
    repo.write("p/f.go", f"package p\n\n//crddoc:sanitiser\nfunc F(p *Pod) {{\n{body}\n}}".encode())
    [finding] = repo.findings(RULE)
    assert len(finding["message"]) < 1000


def test_code_with_too_many_paths_is_unchecked(repo):
    code = "".join(f"func f{n}(p *Pod) {{ f{n + 1}(p); f{n + 1}(p) }}\n" for n in range(40))
    repo.write("p/f.go", f"package p\n\n//crddoc:sanitiser\n{code}func f40(*Pod) {{}}".encode())
    assert "its calls branch too often" in repo.run("check", "--select", RULE).stdout


@pytest.mark.parametrize(
    ("code", "what"),
    [
        ("kube.Harden(pod)", "hands the input to code that crddoc cannot read"),
        ("if err := kube.Harden(&pod.Spec); err != nil { return }", "hands the input"),
        ('reflect.ValueOf(pod).Elem().FieldByName("HostPID").SetZero()', "changes what another"),
        ("kube.SpecOf(pod).HostPID = false", "changes what another module made of the input"),
        ("pod = kube.Hardened(pod)", "goes on with what another module made of the input"),
        ("kube.Harden(pod.Spec.Containers)", "hands the input"),
        ("return kube.Hardened(pod)", "returns what another module made of the input"),
        ("delete(pod, someKey())", "changes something that has no name"),
    ],
)
@pytest.mark.parametrize(("directive", "strict_status"), [("", 0), ("//crddoc:sanitiser", 1)])
def test_code_that_fits_no_pattern_is_unchecked_with_its_line(
    repo, code, what, directive, strict_status
):
    doc = f"// Copy sanitises a pod:\n// - UID is cleared\n// - hostPID is off\n{directive or '//'}"
    body = f'pod.UID = ""\nlog.Printf("%v", pod)\n{code}'
    repo.write("p/f.go", f"package p\n{doc}\nfunc Copy(pod *Pod) {{\n{body}\n}}".encode())
    assert repo.check("--select", RULE)["status"] == 0
    done = repo.run("check", "--select", RULE, "--strict", "--verbose")
    assert done.returncode == strict_status
    assert f"Copy cannot be checked in full: at p/f.go:9 it {what}" in done.stdout
