"""Finding sanitisers and their READMEs, declaring them, --since, and mirrored blocks."""

import codecs

import pytest

RULE = "sanitisation-list"
CODE = "internal/podcopy/copy.go"
README = "charts/pod-copy/README.md"


@pytest.fixture
def copier(repo):
    repo.copy("sanitisers/copier").commit()
    return repo


def check(repo, *arguments):
    return repo.check("--select", RULE, *arguments)


def messages(repo, *arguments):
    return [finding["message"] for finding in repo.findings(RULE, *arguments)]


def function(doc, body='pod.NodeName = ""\npod.UID = ""', name="Copy"):
    comment = "".join(f"// {line}\n" for line in doc.split("\n"))
    return f"package p\n\n{comment}func {name}(pod *Pod) {{\n{body}\n}}\n".encode()


def test_texts_that_agree_pass(copier):
    report = check(copier)
    assert (report["status"], report["findings"], report["skipped"]) == (0, [], [])


def test_a_new_step_is_reported_on_its_line_with_both_texts(copier):
    copier.edit(CODE, "\treturn out", "\tout.Spec.Affinity = nil\n\treturn out")
    [finding] = copier.findings(RULE)
    assert finding["message"] == (
        "ForDebugging clears Affinity, which neither its doc comment nor its README mentions"
    )
    assert (finding["file"], finding["line"]) == (CODE, copier.line(CODE, "Affinity = nil"))
    assert [(place["file"], place["line"]) for place in finding["related"]] == [
        (CODE, copier.line(CODE, "- hostNetwork")),
        (README, copier.line(README, "sanitised")),
    ]


def test_each_text_is_told_what_it_lacks(copier):
    copier.edit(CODE, '"NO_PROXY":', '"NO_PROXY", "FTP_PROXY", "CA_BUNDLE":')
    assert messages(copier) == [
        "ForDebugging drops FTP_PROXY and CA_BUNDLE from Env, "
        "but its doc comment lacks FTP_PROXY and CA_BUNDLE and its README CA_BUNDLE"
    ]


def test_verbose_shows_the_words_that_cover_each_step(copier):
    output = copier.run("check", "--select", RULE, "--verbose").stdout
    assert (
        'clears HostNetwork; doc comment: "hostNetwork"; README: "no host networking" (words)'
        in output
    )
    assert "1 sanitiser" in output


def test_line_ends_and_byte_order_marks_change_nothing(copier):
    copier.edit(CODE, "\treturn out", "\tout.Spec.Affinity = nil\n\treturn out")
    clean = check(copier)
    for path in (CODE, README):
        copier.write(path, codecs.BOM_UTF8 + copier.read(path).replace("\n", "\r\n").encode())
    assert check(copier) == clean


@pytest.mark.parametrize(
    "lead_in",
    [
        "Copy sanitizes a pod:",
        "Copy takes a pod and sanitises it:",
        "Copy returns a sanitised copy of a pod, without:",
        "Copy makes a deep copy of a pod, sanitized for export:",
        "Copy yields a sanitised pod. The method removes:",
        "Copy prepares a pod.\n\nSanitisation steps:",
        "Copy sanitises a pod.\n\nThe following fields are removed:\n",
    ],
)
def test_an_announced_list_is_found(repo, lead_in):
    repo.write("p/copy.go", function(f"{lead_in}\n  * nodeName"))
    assert messages(repo) == ["Copy clears UID, which its doc comment does not list"]


def test_a_name_can_announce_the_list_and_a_block_comment_can_hold_it(repo):
    source = (
        b"package p\n\n/*\nsanitizePod removes:\n\n - nodeName\n*/\nfunc sanitizePod(pod *Pod) {\n"
    )
    repo.write("p/copy.go", source + b'pod.NodeName = ""\npod.UID = ""\n}\n')
    assert messages(repo) == ["sanitizePod clears UID, which its doc comment does not list"]


def test_an_unrelated_list_never_fires(repo):
    docs = [
        "Copy removes:\n- nodeName",
        "Copy does not sanitise. It removes:\n- nodeName",
        "Copy expects a sanitised pod, and removes:\n- nodeName",
        "Copy stores the sanitised pod. Steps:\n1. clear nodeName",
        "Copy calls sanitizeName, and removes:\n- nodeName",
        "Copy works in steps:\n1. clear nodeName\n2. sanitise the rest",
        "Copy sanitises a pod.\n\nParameters:\n- pod: loses its nodeName",
        "Copy sanitises a pod. It is called from:\n- the nodeName webhook",
        "Copy sanitises a pod.\n\nTODO:\n- drop hostPID",
        "Copy sanitises a pod.\n\nThe scheduler later sets:\n- hostIP",
        "Copy sanitises a pod for these teams:\n- storage\n- networking",
        "Copy sanitises:\n- drops secrets\n- drops noise\n- hides the rest",
        "Copy sanitises a pod if:\n- its nodeName is set",
    ]
    for index, doc in enumerate(docs):
        repo.write(f"p{index}/copy.go", function(doc))
    assert check(repo)["findings"] == []


@pytest.mark.parametrize(
    ("doc", "body", "reason"),
    [
        ("Copy thins:\n- server state\n- node bindings", 'pod.UID = ""', "no bullet names"),
        ("Copy thins:\n- drops sensitive annotations", 'pod.UID = ""', "no bullet names"),
        ("Copy filters on these conditions:\n1. If it is old", 'pod.UID = ""', "no bullet names"),
        ("Copy thins. It keeps:\n- name", 'pod.UID = ""', "no bullet names"),
        ("Copy drops:\n- hostPID", "return &Spec{Image: pod.Image}", "nothing that has a name"),
        ("Copy tidies:\n- spaces are trimmed", "print(pod)", "nothing that has a name"),
    ],
)
def test_a_list_that_cannot_be_checked_by_name_is_unchecked(repo, doc, body, reason):
    repo.write("p/copy.go", function(doc, body))
    repo.write("crddoc.toml", '[[sanitiser]]\nfunction = "Copy"\nfile = "p/copy.go"\n')
    report = check(repo)
    assert report["findings"] == []
    [unchecked] = report["unchecked"]
    assert "Copy cannot be checked by name" in unchecked["reason"] and reason in unchecked["reason"]


def test_a_field_of_the_packages_own_type_is_no_category(repo):
    repo.write(
        "p/copy.go", function("Copy sanitises:\n- the pass phrase is cleared", "pod.Pin = 0")
    )
    assert messages(repo) == []
    repo.write("p/types.go", "package p\n\ntype Pod struct{ PassPhrase, Pin string }\n")
    assert messages(repo) == [
        'the doc comment of Copy lists "pass phrase", which its code does not change',
        "Copy clears Pin, which its doc comment does not list",
    ]


def test_a_function_that_does_nothing_backs_no_bullet(repo):
    repo.write("p/copy.go", function("Copy sanitises:\n- hostPID is turned off", ""))
    assert messages(repo) == [
        'the doc comment of Copy lists "hostPID", which its code does not change'
    ]


def test_a_removed_step_may_be_named_outside_the_passage(repo):
    doc = "Copy sanitises:\n- nodeName is cleared"
    readme = "It is sanitised: no node name.\n\n# More\n\n`hostPID` is off. See `hostIPC`.\n"
    body = 'pod.NodeName = ""\npod.HostPID = false\npod.HostIPC = false'
    repo.write("p/copy.go", function(doc + "\n- no hostPID or hostIPC", body))
    repo.write("p/README.md", readme)
    repo.commit()
    repo.write("p/copy.go", function(doc, 'pod.NodeName = ""'))
    assert messages(repo, "--since", "HEAD") == [
        "Copy no longer clears HostPID, but its README still says so"
    ]


def test_a_sanitiser_of_strings_has_no_steps(repo):
    repo.write(
        "p/name.go",
        """
        package p

        // SanitizeName sanitizes a name:
        //   - digits are removed from the name
        //   - CamelCase is replaced
        func SanitizeName(name string) []rune {
            var kept []rune
            for _, r := range name {
                if !unicode.IsDigit(r) {
                    kept = append(kept, r)
                }
            }
            return kept
        }
        """,
    )
    report = check(repo)
    assert report["findings"] == [] and "nothing that has a name" in report["skipped"][0]["reason"]


def test_a_keep_list_may_not_name_what_is_dropped(repo):
    repo.write("p/copy.go", function("Copy sanitises a pod. It keeps:\n- UID\n- labels"))
    assert messages(repo) == ["Copy clears UID, which its doc comment says is kept"]


@pytest.mark.parametrize(
    ("bullets", "levels"),
    [
        ("- nodeName is cleared", ["error"]),
        ("- the node name is cleared", ["error"]),
        ("- spec.nodeName: set by whatever schedules it; never read here", ["error"]),
        ("- nodeName is cleared\n- its identity is dropped", ["warning"]),
        ("- drops nodeName and its identity", ["warning"]),
        ("- nodeName is cleared, so that the UID is the new pod's", ["warning"]),
        ("- drops nodeName and UIDValue", ["warning", "warning"]),
        ("- drops nodeName, UID and hostPID", ["error"]),
        ("- drops nodeName, UID and Tolerations", ["error"]),
        ("- drops nodeName, UID and the tolerations", ["warning"]),
    ],
)
def test_only_a_certain_gap_is_an_error(repo, bullets, levels):
    repo.write("p/copy.go", function(f"Copy sanitises a pod:\n{bullets}"))
    assert [finding["level"] for finding in repo.findings(RULE)] == levels


@pytest.mark.parametrize(
    ("bullet", "code"),
    [
        (
            "kubectl annotations are dropped",
            'delete(pod.Annotations, "kubectl.kubernetes.io/"+key)',
        ),
        ("anything from a secret is dropped", "pod.Env = lo.Reject(pod.Env, ref.IsSet)"),
        ("the flags are dropped", "pod.Args = nil"),
        ("HTTP_PROXY is dropped", 'delete(pod.Env, strings.ToUpper("http_proxy"))'),
    ],
)
def test_a_true_bullet_that_cannot_be_tied_to_its_step_is_no_error(repo, bullet, code):
    doc = f"Copy sanitises a pod:\n- UID is cleared\n- {bullet}"
    repo.write("p/copy.go", function(doc, f'pod.UID = ""\n{code}'))
    assert {finding["level"] for finding in repo.findings(RULE)} == {"warning"}


@pytest.mark.parametrize(
    ("name", "level"), [("the containers", "warning"), ("`Containers`", "error")]
)
def test_a_broader_word_may_take_a_step_in(repo, name, level):
    body = "pod.Containers = nil\npod.InitContainers = nil"
    repo.write("p/copy.go", function(f"Copy sanitises a pod:\n- drops {name}", body))
    assert [finding["level"] for finding in repo.findings(RULE)] == [level]


@pytest.mark.parametrize(("new_bullet", "level"), [("", "error"), ("\n- no ties", "warning")])
def test_a_new_step_is_certainly_unlisted_unless_new_words_may_mean_it(repo, new_bullet, level):
    doc = "Copy sanitises a pod:\n- nodeName is cleared\n- its identity is dropped"
    repo.write("p/copy.go", function(doc))
    repo.commit()
    body = 'pod.NodeName = ""\npod.UID = ""\npod.Finalizers = nil'
    repo.write("p/copy.go", function(doc + new_bullet, body))
    [finding] = repo.findings(RULE, "--since", "HEAD")
    assert (finding["level"], "Finalizers" in finding["message"]) == (level, True)


def test_a_gap_in_a_readme_is_an_error_if_it_is_declared_or_the_step_is_new(copier):
    copier.edit(CODE, "\treturn out", "\tout.Spec.Overhead = nil\n\treturn out")
    copier.edit(CODE, "- TRACE_* is", "- TRACE_* and overhead are")
    assert [finding["level"] for finding in copier.findings(RULE)] == ["warning"]
    assert check(copier, "--since", "HEAD")["status"] == 1
    copier.edit(
        CODE, "func ForDebugging", f"//crddoc:sanitiser readme=/{README}\nfunc ForDebugging"
    )
    assert check(copier)["status"] == 1


def test_a_name_in_a_sentence_may_not_be_meant_as_a_step(repo):
    source = function("Copy clears nodeName and UID. It also drops hostPID.")
    repo.write("p/copy.go", source.replace(b"func", b"//crddoc:sanitiser\nfunc"))
    [finding] = repo.findings(RULE)
    assert (finding["level"], 'lists "hostPID"' in finding["message"]) == ("warning", True)


def test_the_suggested_bullet_closes_the_gap(repo):
    doc = "Copy sanitises a pod:\n- nodeName is cleared"
    body = (
        'pod.NodeName = ""\npod.Labels = nil\npod.Spec.Template.Labels = nil\n'
        'delete(pod.Annotations, "a.io/b")\npod.Args = append(pod.Args, "--dry-run")'
    )
    repo.write("p/copy.go", function(doc, body))
    bullets = [finding["advice"].split("`")[1] for finding in repo.findings(RULE)]
    assert bullets[2] == "- drops a.io/b from Annotations"
    repo.write("p/copy.go", function("\n".join([doc, *bullets]), body))
    assert messages(repo) == []


def test_an_alias_may_hold_any_punctuation(repo):
    doc = "Copy sanitises a pod:\n- nodeName is cleared\n- its serial/tracking id is dropped"
    directive = b'//crddoc:sanitiser alias=UID:"serial/tracking id"\nfunc'
    repo.write("p/copy.go", function(doc).replace(b"func", directive))
    assert messages(repo) == []


def test_another_package_keeps_its_readme(repo):
    repo.write("a/p/copy.go", function("Copy sanitises:\n- nodeName\n- UID"))
    repo.write("b/p/README.md", "Sanitises HTML.\n")
    assert len(messages(repo)) == 2
    repo.write("b/p/html.go", "package p\n")
    assert messages(repo) == []


@pytest.mark.parametrize("by", ["directive", "table"])
def test_a_function_opts_in_with_a_readme_and_aliases(repo, by):
    source = function("Copy unbinds the pod from its machine, and clears the UID.")
    repo.write("docs/copy.md", "Copies lose their machine.\n")
    if by == "directive":
        directive = b'//crddoc:sanitiser readme=../docs/copy.md alias=NodeName:"its machine"\n'
        source = source.replace(
            b"func", directive + b"//crddoc:sanitiser alias=NodeName:machine\nfunc"
        )
    else:
        repo.write(
            "crddoc.toml",
            """
            [[sanitiser]]
            function = "Copy"
            file = "p/copy.go"
            readme = "docs/copy.md"
            aliases = { NodeName = ["machine"] }
            """,
        )
    repo.write("p/copy.go", source)
    assert messages(repo) == ["Copy clears UID, which its README does not mention"]


@pytest.mark.parametrize(
    ("table", "error"),
    [
        ('function = "Cpoy"\nfile = "p/copy.go"', "has no function 'Cpoy'; did you mean 'Copy'?"),
        ('function = "Copy"\nfile = "p/gone.go"', "file p/gone.go does not exist"),
        ('function = "Copy"\nfile = "p/copy.go"\nreadme = "x.md"', "README x.md does not exist"),
        ('function = "Copy"\nfile = "../copy.go"', "outside the repository"),
    ],
)
def test_a_declaration_that_leads_nowhere_is_an_error(repo, table, error):
    repo.write("p/copy.go", function("Copy copies."))
    repo.write("crddoc.toml", f"# Settings\n[[sanitiser]]\n{table}\n")
    done = repo.run("check", "--select", RULE)
    assert done.returncode == 2 and "crddoc.toml:2: " in done.stderr and error in done.stderr


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("//crddoc:sanitiser readme=x.md\nfunc F() {}", "README p/x.md does not exist"),
        ("//crddoc:sanitiser raedme=x.md\nfunc F() {}", "not 'raedme=x.md'"),
        ('//crddoc:sanitiser alias=A:"b\nfunc F() {}', "no closing quotation"),
        ("//crddoc:sanitiser\ntype T int", "must stand in the doc comment of a function"),
    ],
)
def test_a_wrong_directive_is_an_error(repo, source, error):
    repo.write("p/copy.go", f"package p\n\n{source}\n")
    done = repo.run("check", "--select", RULE)
    assert done.returncode == 2 and "p/copy.go:3: " in done.stderr and error in done.stderr


def test_a_broken_file_is_never_clean(copier):
    copier.edit(CODE, "return out", "return out)")
    assert "Go syntax error" in check(copier)["skipped"][0]["reason"]


def test_a_directive_silences_one_step(copier):
    ignored = "\tout.Spec.Affinity = nil //crddoc:ignore sanitisation-list never set\n"
    copier.edit(CODE, "\treturn out", f"{ignored}\tout.Spec.Overhead = nil\n\treturn out")
    assert [message.split(",")[0] for message in messages(copier)] == [
        "ForDebugging clears Overhead"
    ]


def test_since_holds_back_a_gap_until_it_widens(copier):
    copier.edit(CODE, '"NO_PROXY":', '"NO_PROXY", "A_PROXY", "B_PROXY":')
    copier.commit()
    copier.edit(CODE, "ForDebugging", "ForSupport", 2)
    copier.edit(CODE, "/NO_PROXY", "/NO_PROXY/A_PROXY")
    assert messages(copier, "--since", "HEAD") == []
    copier.edit(CODE, '"B_PROXY":', '"B_PROXY", "C_PROXY":')
    assert "C_PROXY" in messages(copier, "--since", "HEAD")[0]


def test_since_holds_back_an_old_gap_when_another_function_gains_a_list(copier):
    copier.write("charts/other/Chart.yaml", "apiVersion: v2\nname: other\nversion: 1.0.0\n")
    copier.edit(CODE, "\treturn out", "\tout.Spec.Affinity = nil\n\treturn out")
    copier.write("p/p.go", function("Copy copies a pod."))
    copier.commit()
    copier.write(
        "p/p.go", function("Copy sanitises a pod:\n- nodeName is cleared\n- uid is cleared")
    )
    assert len(messages(copier)) == 1
    assert messages(copier, "--since", "HEAD") == []


def test_since_reports_a_removed_step_until_both_texts_let_it_go(copier):
    copier.edit(CODE, "\tout.Spec.HostNetwork = false\n", "")
    assert 'lists "hostNetwork"' in messages(copier)[0]
    [finding] = copier.findings(RULE, "--since", "HEAD")
    assert finding["message"] == (
        "ForDebugging no longer clears HostNetwork, but its doc comment and README still say so"
    )
    assert finding["line"] == copier.line(CODE, "- hostNetwork")
    copier.edit(CODE, "hostNetwork is turned off, and ", "")
    [finding] = copier.findings(RULE, "--since", "HEAD")
    assert (finding["file"], finding["line"]) == (README, copier.line(README, "host networking"))
    copier.edit(README, "no host networking, ", "")
    assert messages(copier, "--since", "HEAD") == []


def test_since_finds_a_removed_step_in_any_sentence_of_the_passage(copier):
    copier.edit(README, "The copy is sanitised", "There is one copy. It is sanitised")
    copier.commit()
    copier.edit(CODE, "\tout.Spec.HostNetwork = false\n", "")
    [message] = messages(copier, "--since", "HEAD")
    assert message.endswith("its doc comment and README still say so")


def test_since_knows_which_words_the_remaining_steps_need(copier):
    copier.edit(CODE, ', "NO_PROXY":', ":")
    copier.edit(CODE, ', "TRACE_PORT"', "")
    assert messages(copier, "--since", "HEAD") == [
        "ForDebugging no longer drops NO_PROXY from Env, but its doc comment still says so"
    ]


def test_since_reports_a_case_rule_that_has_lost_its_spellings(copier):
    copier.edit(CODE, '"NO_PROXY":', '"NO_PROXY", "http_proxy":')
    copier.edit(CODE, "/NO_PROXY)", "/NO_PROXY, in upper and lower case)")
    copier.commit()
    copier.edit(CODE, ', "http_proxy"', "")
    [message] = messages(copier, "--since", "HEAD")
    assert "no longer drops http_proxy" in message


def test_a_removed_step_with_a_bullet_of_its_own_is_one_finding(copier):
    copier.edit(CODE, "\t\tc.LivenessProbe = nil\n", "")
    assert 'lists "liveness probe"' in messages(copier)[0]
    [message] = messages(copier, "--since", "HEAD")
    assert "no longer clears LivenessProbe" in message


def test_moving_a_step_into_a_helper_removes_nothing(copier):
    copier.edit(CODE, "out.Spec.HostNetwork = false", "isolate(&out.Spec)")
    helper = "package podcopy\n\nfunc isolate(spec *PodSpec) {\n\tspec.HostNetwork = false\n}\n"
    copier.write("internal/podcopy/isolate.go", helper)
    assert messages(copier, "--since", "HEAD") == []


BLOCK = """
<!-- crddoc:sanitiser ForDebugging -->

- hostNetwork is turned off, and the DNS policy goes back to ClusterFirst;
- the proxy env (HTTP_PROXY/NO_PROXY) is dropped, since a copy needs no egress;
- TRACE\\_\\* is dropped;
- the liveness probe is removed, so that a breakpoint does not restart it.

<!-- crddoc:end -->
"""
EMPTY_BLOCK = "\n<!-- crddoc:sanitiser ForDebugging -->\n<!-- crddoc:end -->\n"


def test_fix_writes_a_stale_block_and_nothing_else(copier):
    copier.write(README, f"# Copies\n{EMPTY_BLOCK}\nMore.\n".replace("\n", "\r\n").encode())
    [finding] = copier.findings(RULE)
    assert (finding["file"], finding["line"]) == (README, 3)
    copier.run("fix")
    assert copier.read(README) == f"# Copies\n{BLOCK}\nMore.\n".replace("\n", "\r\n")
    assert messages(copier) == []


def test_a_block_in_a_list_item_keeps_its_margin(copier):
    def in_item(block):
        return "1. Copies:\n" + "\n".join(line and f"   {line}" for line in block.split("\n"))

    copier.write("README.md", in_item(EMPTY_BLOCK).encode())
    copier.run("fix")
    assert copier.read("README.md") == in_item(BLOCK)
    assert messages(copier) == []


def test_a_block_may_be_reformatted_but_not_reworded(copier):
    copier.write(README, BLOCK.replace("\n- ", "\n* ").replace(", and", ",\n  and").encode())
    assert messages(copier) == []
    copier.edit(README, "turned off", "off")
    assert messages(copier) == [
        "the mirrored list is not the one in the doc comment of ForDebugging"
    ]


def test_fix_leaves_an_ignored_block_and_an_example_alone(copier):
    copier.write(README, EMPTY_BLOCK.encode())
    copier.write("README.md", f"```{EMPTY_BLOCK}```\n")
    copier.write("crddoc.toml", f'[[ignore]]\nrule = "{RULE}"\nfile = "{README}"\n')
    copier.commit()
    copier.run("fix")
    assert copier.git("status", "--short") == ""


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("ForDebugging", "ForDebuging", "did you mean 'ForDebugging'?"),
        ("<!-- crddoc:end -->", "", "needs <!-- crddoc:end -->"),
    ],
)
def test_a_wrong_marker_is_an_error(copier, old, new, error):
    copier.write(README, BLOCK.replace(old, new).encode())
    done = copier.run("check", "--select", RULE)
    assert done.returncode == 2 and f"{README}:2: " in done.stderr and error in done.stderr


@pytest.fixture
def importer(repo):
    """A sanitiser whose key is made of constants that are two imports away."""
    repo.write("go.mod", "module example.com/m\n")
    repo.write("charts/c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n")
    repo.write("domain/domain.go", 'package domain\n\nconst Name = "a.io"\n')
    keys = 'import "example.com/m/domain"\n\nconst Owner = domain.Name + "/owner"\n'
    repo.write("keys/keys.go", f"package keys\n\n{keys}")
    repo.write("other/other.go", "package other\n\nconst Limit = 1\n")
    body = 'delete(pod.Labels, keys.Owner)\npod.UID = ""'
    source = function("Copy sanitises a pod:\n- a.io/owner is dropped", body)
    repo.write("p/copy.go", source.replace(b"p\n", b'p\n\nimport "example.com/m/keys"\n', 1))
    repo.commit()
    return repo


def test_since_follows_a_change_through_the_imports(importer):
    importer.edit("domain/domain.go", "a.io", "b.io")
    assert messages(importer, "--since", "HEAD") == messages(importer, "--since", "HEAD", "--whole")
    assert messages(importer, "--since", "HEAD") == [
        "Copy no longer drops a.io/owner from Labels, but its doc comment still says so",
        "Copy drops b.io/owner from Labels, which its doc comment does not list",
    ]


def test_since_does_not_read_a_sanitiser_beyond_the_change(importer):
    importer.edit("other/other.go", "1", "2")
    assert "Copy" in importer.run("check", "--select", RULE, "--verbose").stdout
    done = importer.run("check", "--select", RULE, "--verbose", "--since", "HEAD")
    assert done.returncode == 0 and "Copy" not in done.stdout
