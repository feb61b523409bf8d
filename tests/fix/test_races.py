"""`fix` beside an editor: a file that is saved after any one of its readings is never damaged."""

import subprocess
import sys
from itertools import count

import pytest
from helpers.example import GREENHOUSES, reword
from helpers.harness import ENVIRONMENT

NOTE = "# A note that was saved meanwhile.\n"
README = "README.md"
SANITISER = """
    package pods

    // Scrub copies a pod.
    //
    //   - Drops NodeName.
    //
    //crddoc:sanitiser
    func Scrub(pod *Pod) *Pod {
        copied := pod.DeepCopy()
        copied.NodeName = ""
        return copied
    }
"""
# Runs `crddoc fix`, and puts a note on top of one file just after its nth reading.
FIX_BESIDE_AN_EDITOR = """
import pathlib, sys
from crddoc.cli.main import main
from crddoc.files.directory import Directory

file, note, turn = sys.argv[1:]
read, readings = Directory.read, []

def read_then_save(tree, path):
    content = read(tree, path)
    readings.append(path)
    if path == file and readings.count(file) == int(turn):
        pathlib.Path(file).write_bytes(note.encode() + content)
    return content

Directory.read = read_then_save
sys.argv = ["crddoc", "fix"]
main()
"""


@pytest.mark.parametrize("file", [GREENHOUSES, README])
def test_a_file_saved_meanwhile_is_fixed_or_left_as_saved(operator, file):
    reword(operator)
    operator.write("pods/scrub.go", SANITISER)
    operator.write(README, "<!-- crddoc:sanitiser Scrub -->\n- Stale.\n<!-- crddoc:end -->\n")
    stale = operator.read(file)
    operator.run("fix")
    fixed = operator.read(file)
    assert fixed != stale
    for turn in count(1):
        operator.write(file, stale.encode())
        command = [sys.executable, "-c", FIX_BESIDE_AN_EDITOR, file, NOTE, str(turn)]
        done = subprocess.run(command, cwd=operator.root, env=ENVIRONMENT, capture_output=True)
        result = done.returncode, operator.read(file)
        if result == (0, fixed):
            break  # it was not read so many times
        assert result in [(0, NOTE + fixed), (2, NOTE + stale)], done.stderr
    assert turn > 1
