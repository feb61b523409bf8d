"""Links stay links, and the patch of `--diff` names what `fix` writes."""

import shutil

import pytest
from helpers.example import BASES, GREENHOUSES, SPRINKLERS, reword
from helpers.fixing import HOSE, HOSE_TYPES, assert_patch_does_the_same, changed_files


def link(repo, path, target):
    (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / path).symlink_to(target)


def files_link_to_the_originals(repo):
    for path in (GREENHOUSES, SPRINKLERS):
        link(repo, "chart/crds/" + path.rpartition("/")[2], f"../../{path}")


def directory_links_to_the_originals(repo):
    link(repo, "chart/crds", f"../{BASES}")


def output_is_a_link(repo):
    shutil.move(repo.root / BASES, repo.root / "chart/crds")
    link(repo, BASES, "../../chart/crds")


def two_links_to_a_file_that_is_not_found(repo):
    shutil.move(repo.root / GREENHOUSES, repo.root / "greenhouses.crd")
    link(repo, GREENHOUSES, "../../../greenhouses.crd")
    link(repo, "greenhouses.yaml", "greenhouses.crd")


@pytest.mark.parametrize(
    "lay",
    [
        files_link_to_the_originals,
        directory_links_to_the_originals,
        output_is_a_link,
        two_links_to_a_file_that_is_not_found,
    ],
)
def test_a_file_is_written_once_by_whichever_names_it_goes(built, lay):
    built.write("chart/Chart.yaml", "name: garden\nversion: 1.0.0\n")
    lay(built)
    reword(built)
    built.write(HOSE_TYPES, HOSE)
    assert_patch_does_the_same(built)
    assert "wall vents" in built.read(GREENHOUSES)
    assert "kind: Hose" in built.read(f"{BASES}/garden.example.com_hoses.yaml")
    assert built.git("diff", "--cached", "--diff-filter=T") == ""  # no link became a file
    assert built.check()["findings"] == []


def test_nothing_is_written_outside_the_repository(built):
    outside = built.root.parent / "outside"
    outside.mkdir()
    shutil.rmtree(built.root / BASES)
    link(built, BASES, outside)
    built.commit()
    assert built.run("fix").returncode != 0
    assert (list(outside.iterdir()), changed_files(built)) == ([], [])
