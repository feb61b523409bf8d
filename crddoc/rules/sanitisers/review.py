"""Sets the code of one sanitiser beside its texts, and beside itself before a change."""

from collections import ChainMap
from collections.abc import Iterator, Sequence

from crddoc.files.layout import go_sources
from crddoc.files.tree import Tree, parent, shared_depth
from crddoc.findings import Place
from crddoc.project import Project
from crddoc.rules.sanitisers.code.source import Code, Symbols
from crddoc.rules.sanitisers.code.statements import trace_of
from crddoc.rules.sanitisers.discover import Listed, Sanitisers
from crddoc.rules.sanitisers.doc_comment import DocComment
from crddoc.rules.sanitisers.mirror import Mirrors
from crddoc.rules.sanitisers.readme import Readme
from crddoc.rules.sanitisers.steps import Step
from crddoc.rules.sanitisers.text.mentions import Mention

Text = DocComment | Readme
Gaps = dict[Text, list[Step]]  # the steps that each text lacks


class Review:
    """Raises ReadError if a file that it needs cannot be read."""

    def __init__(self, project: Project, sanitiser: Listed, mirrors: Mirrors) -> None:
        self.sanitiser, file = sanitiser, sanitiser.file
        self.label = sanitiser.function.label
        self.place = Place(file, sanitiser.function.line, "function")
        symbols = Symbols(project.go.package(parent(file)), file)
        self.trace = trace_of(Code(sanitiser.function.node, file, symbols, ChainMap()))
        self.steps = self.trace.steps
        self.identities = {step.identity for step in self.steps}
        self.doc = DocComment(sanitiser, self.trace)
        self.found: dict[Text, list[Mention]] = {self.doc: self.doc.found}
        # A mirrored block takes the place of the checks on prose.
        has_prose = not (sanitiser in mirrors.mirrored or self.doc.obstacle)
        self.readme = self._readme(project.tree, mirrors.sanitisers) if has_prose else None
        if self.readme:
            self.found[self.readme] = self.readme.covering(self.steps)

    def gaps(self, steps: Sequence[Step]) -> Gaps:
        covered = {text: {one.step for one in found} for text, found in self.found.items()}
        return {text: [step for step in steps if step not in covered[text]] for text in covered}

    def is_certain(self, text: Text, step: Step, old: "Review") -> bool:
        """Whether a gap stands however the plain English in a text is read."""
        is_new = step.identity not in old.identities
        if isinstance(text, DocComment):
            return text.surely_lacks(step, old.doc.texts if is_new else set())
        is_left_alone = old.readme is not None and old.readme.passage == text.passage
        return bool(self.sanitiser.readme) or (is_new and is_left_alone)

    def earlier(self, before: "list[Review]", after: "list[Review]") -> "Review":
        """The same function at the base, or else itself. It may have moved or been renamed."""
        taken = {(one.sanitiser.file, one.label) for one in after if one is not self}
        free = [old for old in before if (old.sanitiser.file, old.label) not in taken]
        best = max(free, key=self._likeness, default=self)
        return best if self._likeness(best) >= 2 else self

    def _likeness(self, old: "Review") -> int:
        same_package = parent(old.sanitiser.file) == parent(self.sanitiser.file)
        same_list = 2 * len(old.doc.texts & self.doc.texts) > len(old.doc.texts)
        return [old.label == self.label, same_package, same_list].count(True)

    def still_named(self, old: "Review") -> Iterator[tuple[Mention, Text]]:
        """Where a text names a step that the change removed, in words that no other step needs."""
        gone = self._gone_since(old)
        for text, found in self.found.items() if gone else ():
            needed = set(map(_words, found))
            for mention in text.covering([*self.steps, *gone]):
                is_in_passing = (mention.how, mention.phrase.stance) == ("elsewhere", "remark")
                if mention.step in gone and not is_in_passing and _words(mention) not in needed:
                    yield mention, text

    def _gone_since(self, old: "Review") -> list[Step]:
        now, then = self.trace, old.trace
        has_more_unread = len(now.unread) > len(then.unread)
        copies_more = not now.copied_fields <= then.copied_fields
        if old.doc.obstacle or has_more_unread or copies_more:
            return []  # a step may only have moved to where it cannot be seen by name
        # The holder of a name changes when the code only gets at it by another way.
        moved = {step.name.text for step in self.steps if step.identity not in old.identities}
        gone = (step for step in old.steps if step.identity not in self.identities)
        return [step for step in gone if step.name.text not in moved]

    def _readme(self, tree: Tree, others: Sanitisers) -> Readme | None:
        sanitiser = self.sanitiser
        if sanitiser.readme:
            return Readme(tree, sanitiser.readme, sanitiser, self.doc.found)
        for path in _nearby_readmes(tree, sanitiser, others):
            readme = Readme(tree, path, sanitiser, self.doc.found)
            is_about_it = sanitiser.function.name in readme.passage or readme.in_passage(self.steps)
            is_own = is_about_it or _has_no_rival(tree, sanitiser, others, parent(path))
            if is_own and readme.speaks_of_sanitising:
                return readme
        return None


def _nearby_readmes(tree: Tree, sanitiser: Listed, others: Sanitisers) -> list[str]:
    """Those that have the word and may be a function's, likeliest first."""
    home = parent(sanitiser.file)
    paths = [path for path in others.readme_paths if sanitiser.is_at_home_in(parent(path))]
    # Of README.md and README.zh.md, the shorter name is the original.
    paths.sort(key=lambda path: (parent(path) != home, -shared_depth(path, home), len(path)))
    return [path for path in filter(tree.is_file, paths) if b"saniti" in tree.read(path).lower()]


def _has_no_rival(tree: Tree, sanitiser: Listed, others: Sanitisers, directory: str) -> bool:
    """Whether a README there can be about no other sanitiser or Go package."""
    home = parent(sanitiser.file)
    is_alone = [parent(one.file) for one in others.listed].count(home) == 1
    has_other_go = directory != home and go_sources(tree.files_in(directory))
    return is_alone and not has_other_go


def _words(mention: Mention) -> tuple[object, ...]:
    return mention.phrase.line, mention.phrase.text, mention.token, mention.how == "case rule"
