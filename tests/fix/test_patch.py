import random
import subprocess

from crddoc.fix.saved import Rewrite
from crddoc.fix.splice import Splice
from crddoc.render.fix_patch import render_patch


def test_git_applies_the_patch_of_any_edits(repo):
    rng = random.Random(0)
    rewrites = []
    for number in range(200):
        old = "".join(rng.choices(["a\n", "b\n", "c", "\n"], k=rng.randint(20, 80)))
        cuts = sorted(rng.choices(range(len(old) + 1), k=2 * rng.randint(1, 4)))
        spans = zip(cuts[::2], cuts[1::2], strict=True)
        edits = [Splice(*span, rng.choice(["", "x", "\nx", "x\ny\n"])) for span in spans]
        if (planned := Rewrite(f"{number}.txt", old, edits)).new not in (old, ""):
            repo.write(planned.file, old.encode())
            rewrites.append(planned)
    patch = "".join(map(render_patch, rewrites)).encode()
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=repo.root, check=True)
    assert [repo.read(planned.file) for planned in rewrites] == [
        planned.new for planned in rewrites
    ]


def test_the_patch_of_a_whole_text_that_repeats_itself_is_short():
    version = "".join(f"field{number}:\n  type: string\n" for number in range(400))
    old = version * 5
    new = old.replace("field7:", "added:\nfield7:", 1) + "last:\n"
    patch = render_patch(Rewrite("crd.yaml", old, [Splice(0, len(old), new)]))
    changed = [line for line in patch.splitlines()[3:] if line[0] in "+-"]
    assert changed == ["+added:", "+last:"]
