"""Rewrites the README blocks that mirror a sanitiser's list."""

import re

from crddoc.engine.ignores import Ignores
from crddoc.project import Project
from crddoc.rules.sanitisers.mirror import mirrors


def mirrored_readmes(project: Project) -> dict[str, tuple[str, str]]:
    """The old and the new text of each README that has a stale block which is not ignored."""
    rule = "sanitisation-list"
    stale = [mirror for mirror in project.shared(mirrors)[0] if mirror.is_stale]
    if not stale or project.config.settings.rules.get(rule) == "off":
        return {}
    ignores = Ignores(project)
    texts: dict[str, tuple[str, str]] = {}
    for mirror in reversed(stale):
        if ignores.apply(mirror.finding._replace(rule=rule)):
            old, new = texts.get(mirror.file, (mirror.source, mirror.source))
            lines = new.split("\n")
            margin = re.sub(r"[^\s>]", " ", lines[mirror.start - 1].partition("<!--")[0])
            block = [(margin + line).rstrip() for line in ("", *mirror.wanted.split("\n"), "")]
            lines[mirror.start : mirror.end - 1] = block
            texts[mirror.file] = old, "\n".join(lines)
    return texts
