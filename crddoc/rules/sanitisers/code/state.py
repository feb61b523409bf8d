"""Where the walk through a sanitiser stands: its calls, its loops and how it got there."""

from crddoc.rules.sanitisers.code.chance import ALWAYS, MAYBE, NEVER, Chance, Fact
from crddoc.rules.sanitisers.code.values import Closure, Made, Ref, Scope, Text, Value, as_ref
from crddoc.rules.sanitisers.steps import ELEMENT, Name, Site

_MOST_WORK = 2_000_000


class TooComplexError(Exception):
    """The code has more paths than are worth following."""


class Exit:
    """A loop or switch that `break` and `continue` lead out of."""

    def __init__(self, label: str, is_loop: bool) -> None:
        self.label = label
        self.is_loop = is_loop
        self.broken = NEVER
        self.continued = NEVER


class Frame:
    """One call."""

    def __init__(self, function: Closure, entry: Chance) -> None:
        self.function = function
        self.scope: Scope = function.scope.new_child()
        self.line = 0
        self.entry = entry  # the chance of the call, and of the current statement within it
        self.reach = ALWAYS
        self.exits: list[Exit] = []
        self.results: list[str] = []  # the variables that a bare `return` gives
        self.returns: list[tuple[Chance, Value]] = []


class Loop:
    """A pass over the elements of a part of the input."""

    def __init__(self, collection: Ref, site: Site, depth: int) -> None:
        self.depth = depth
        self.collection = collection
        self.element = collection.child(ELEMENT, collection.depth)
        self.site = site
        # For each collection that is filled, the chance that the element goes into it,
        # and the chance that something else does.
        self.kept: dict[Made, Chance] = {}
        self.replaced: dict[Made, Chance] = {}
        self.aborted = NEVER  # giving up on an element is not filtering it out
        self.in_place = Made()  # stands for the collection, when elements move up within it


class State:
    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.loops: list[Loop] = []
        self.tested: dict[Name, Site] = {}  # where elements were last compared with each name
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise TooComplexError

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def depth(self) -> int:
        return len(self.frames) - 1

    @property
    def reach(self) -> Chance:
        """The chance of the current statement, from the start of the innermost loop."""
        return self.frame.entry.both(self.frame.reach)

    def site(self, depth: int | None = None) -> Site:
        """The current line of a call, or of the innermost if that call has ended."""
        frame = self.frames[self.depth if depth is None else min(depth, self.depth)]
        return frame.function.file, frame.line

    def loop_over(self, value: Value) -> Loop | None:
        """The innermost loop, if the value is its element or a part of that."""
        ref = as_ref(value)
        return (
            self.loops[-1] if ref and self.loops and ref.is_under(self.loops[-1].element) else None
        )

    def undecided(self, *operands: Value) -> Chance:
        """A condition of which nothing is known but what it looks at."""
        reads = [one.field for one in operands if isinstance(one, Ref) and self.loop_over(one)]
        return MAYBE._replace(reads=frozenset(reads))

    def some_element(self) -> Chance:
        """Whether something held for any element of an inner collection."""
        return MAYBE._replace(reads=frozenset([""] if self.loops else []))

    def condition(self, value: Value) -> Chance:
        if isinstance(value, Ref) and value.chosen and not value.chosen.named:
            return value.chosen
        return value if isinstance(value, Chance) else self.undecided(value)

    def is_one_of(self, subject: Value, texts: list[Text]) -> Chance:
        """Whether a value is one of some strings or patterns."""
        if isinstance(subject, Ref) and subject.field.lower() == "kind" and len(texts) == 1:
            return is_kind(texts[0].name.text)
        texts = [text for text in texts if any(map(str.isalpha, text.name.text))]
        if not (texts and isinstance(subject, Ref) and self.loop_over(subject)):
            return self.undecided(subject)
        named = {}
        for text in texts:
            name = text.name._replace(any_case=text.name.any_case or subject.any_case)
            self.tested[name] = self.site(text.depth)
            named[name] = 1.0
        return Chance(0.0, named)

    def is_empty(self, value: Value) -> Chance:
        """Whether a value is nil, empty or zero."""
        if not (ref := as_ref(value)):
            return MAYBE
        facts = frozenset([Fact("empty", ref.path)])
        if self.loop_over(ref) and ref.path[-1] != ELEMENT:
            trait = Name(ref.field, "trait")
            self.tested[trait] = self.site()
            return Chance(1.0, {trait: 0.0}, if_true=facts)
        return MAYBE._replace(if_true=facts)


def is_kind(name: str) -> Chance:
    """Whether the object is of one type."""
    if name in ("", "Object", "Unstructured") or not name[0].isupper():
        return MAYBE
    return MAYBE._replace(if_true=frozenset([Fact("kind", (name,))]))
