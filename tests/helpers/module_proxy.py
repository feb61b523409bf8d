"""A Go module proxy in a directory, and an operator whose types come from it."""

import base64
import hashlib
import json
import shutil
import zipfile

from helpers.example import SHARED, TYPES


def go_hash(files):
    """The `h1:` hash of go.sum."""
    lines = [
        f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n"
        for name, text in sorted(files.items())
    ]
    return "h1:" + base64.b64encode(hashlib.sha256("".join(lines).encode()).digest()).decode()


class ModuleProxy:
    def __init__(self, root):
        self.root = root

    def publish(self, module, files, go="1.21"):
        """Offer `path@version`, and return its lines for go.sum."""
        path, version = module.split("@")
        go_mod = f"module {path}\n\ngo {go}\n"
        members = {f"{module}/{name}": text for name, text in (files | {"go.mod": go_mod}).items()}
        directory = self.root / path / "@v"
        directory.mkdir(parents=True, exist_ok=True)
        (directory / f"{version}.info").write_text(json.dumps({"Version": version}))
        (directory / f"{version}.mod").write_text(go_mod)
        with zipfile.ZipFile(directory / f"{version}.zip", "w") as archive:
            for name, text in members.items():
                archive.writestr(name, text)
        return (
            f"{path} {version} {go_hash(members)}\n"
            f"{path} {version}/go.mod {go_hash({'go.mod': go_mod})}\n"
        )

    def add_to(self, repo, module, files, **options):
        """Publish a module, and require it in a repository."""
        _append(repo, "go.mod", f"require {module.replace('@', ' ')}\n")
        _append(repo, "go.sum", self.publish(module, files, **options))

    def take_shared_package(self, operator, module, **options):
        """Move the example operator's shared package to a module, where a comment is reworded."""
        source = operator.read(SHARED).replace("valve", "tap")
        shutil.rmtree(operator.root / "api/shared")
        for path in (TYPES, "api/v1/sprinkler_types.go"):
            operator.edit(path, "example.com/greenhouse/api", module.partition("@")[0])
        operator.write("go.sum", "")  # so that apimachinery is never asked for
        self.add_to(operator, module, {"shared/schedule.go": source}, **options)
        return source


def _append(repo, path, text):
    repo.write(path, (repo.read(path) + text).encode())
