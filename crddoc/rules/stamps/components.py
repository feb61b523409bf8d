"""The components that a repository's comments may speak of, by name."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps import known
from crddoc.rules.stamps.english.lexicon import listed_words
from crddoc.rules.stamps.english.products import is_product, is_proper, subjects_in
from crddoc.rules.stamps.known import GENERIC, OWN, Component, Nature
from crddoc.rules.stamps.pins.charts import ChartPins
from crddoc.rules.stamps.pins.images import ImagePins
from crddoc.rules.stamps.pins.modules import ModulePins

# "X operator" is other software than X, with versions of its own.
OFFSHOOTS = ("operator", "controller", "exporter", "csi", "cni")
_OFFSHOOT = lazy_regex(f"(.+?)(?:ingress)?({'|'.join(OFFSHOOTS)})")
_OPERAND = lazy_regex(
    r"(?:cluster-api-)?provider-(.+)"
    r"|(.+?)(?:-(?:k8s|kubernetes|platform|cluster|on-k8s|operator))++"
)
# `x-provider-y` is X itself, built for Y. Only Cluster API is installed apart from its providers.
_PLUGIN = lazy_regex(r"(?!cluster-api)(.+?)-(?:provider|extension)-.+")
_SERVES_OTHERS = lazy_regex(r"operator|provider|controller")


class Components:
    def __init__(
        self, project: Project, modules: ModulePins, images: ImagePins, charts: ChartPins
    ) -> None:
        self._project = project
        self._modules = modules
        self._images = images
        self._charts = charts

    @cached_property
    def certain(self) -> dict[str, Component]:
        """By key, the names that mean a component however they are written."""
        return self._well_known | dict.fromkeys(self._own_keys, OWN) | dict(self._configured())

    @cached_property
    def by_key(self) -> dict[str, Component]:
        return {key: found for found in self._learned() for key in found.keys} | self.certain

    @cached_property
    def libraries(self) -> set[str]:
        """The names that only `go.mod` gives. Many are ordinary words, such as `backoff`."""
        names = set(self._modules.names).difference(self._run, self.certain)
        return {name for name in names if not (name.startswith("go") or name.endswith("go"))}

    def named(self, key: str) -> Component | None:
        if key in self.by_key:
            return self.by_key[key]
        offshoot = _OFFSHOOT.fullmatch(key) if key.endswith(OFFSHOOTS) else None
        kin = self.certain.get(offshoot[1]) if offshoot else None
        if not offshoot or not kin:
            return None
        # In a repository called x-operator, "the X controller" is the repository.
        is_own = any(offshoot[1] in own for own in self._own_keys)
        if is_own or kin.nature in (Nature.OWN, Nature.FOUNDATION):
            return OWN
        return Component(f"{kin.name.lower()}-{offshoot[2]}", (key,), kin.nature, kin.keys[0])

    def declares(self, name: str) -> bool:
        return any(package.declares(name) for package in self._project.api.packages)

    def products_in(self, prose: str) -> frozenset[str]:
        """The third parties that nothing names but one file's comments, which are one to a line."""
        unknown = (name for name in subjects_in(prose) if not self._is_known(name))
        proper = (name for name in unknown if is_proper(name, prose))
        return frozenset(name for name in proper if self._is_third_party(name, prose))

    def _is_known(self, name: str) -> bool:
        keys = list(map(key_of, [name, *name.split()]))
        return keys[0] in GENERIC or keys[1] in listed_words() or any(map(self.named, keys))

    def _is_third_party(self, name: str, prose: str) -> bool:
        key = key_of(name)
        homes = self._modules.own_homes
        if any(key in key_of(home.owner) for home in homes):
            return False
        # Millstone is a third party to `openmillstone-operator`, and not to `millstone-tools`.
        if holders := [home.name for home in homes if key in key_of(home.name)]:
            return all(map(_SERVES_OTHERS.search, holders))
        return is_product(name, prose) and not (key in self._programs or self.declares(name))

    @cached_property
    def _well_known(self) -> dict[str, Component]:
        return {key: found for found in known.well_known() for key in found.keys}

    @cached_property
    def _own_keys(self) -> set[str]:
        """What the repository is called, going by its modules."""
        keys = set()
        for home in self._modules.own_homes:
            owner, name = key_of(home.owner).removeprefix("project"), key_of(home.name)
            keys |= {name, owner + name, owner if name in ("api", "apis") else ""}
            if plugin := _PLUGIN.fullmatch(home.name):
                keys.add(key_of(plugin[1]))
            # An owner's name may have a suffix that its products' names lack.
            keys.update(key + name for key in self._well_known if owner.startswith(key))
        aliases = [self._well_known[key].keys for key in keys if key in self._well_known]
        return keys.union(*aliases) - GENERIC - {""}

    @cached_property
    def _programs(self) -> set[str]:
        """The keys of those that the repository builds."""
        mains = (path for path in self._project.go_paths if path.endswith("/main.go"))
        return {key_of(path.split("/")[-2]) for path in mains}

    def _operands(self) -> Iterator[str]:
        """X, for a repository such as `x-operator` or `x/operator`."""
        for owner, name, _ in self._modules.own_homes:
            if match := _OPERAND.fullmatch(name):
                yield match[1] or match[2]
            elif name == "operator":
                yield owner

    @cached_property
    def _run(self) -> set[str]:
        """The names of what the repository operates, and of what it deploys and does not build."""
        deployed = {*self._images.names, *self._charts.names}
        return {*self._operands(), *(one for one in deployed if key_of(one) not in self._programs)}

    def _learned(self) -> Iterator[Component]:
        for name in sorted(filter(_is_distinctive, self._run.union(self._modules.names))):
            stem, _, part = name.rpartition("-")
            is_own_part = not self._own_keys.isdisjoint(accumulate(stem.lower().split("-")))
            # `x-controller` is all there is to X.
            is_whole = part in ("controller", "manager") and _is_distinctive(stem)
            if not is_own_part:
                yield known.component(f"{name}|{stem}" if is_whole else name)

    def _configured(self) -> Iterator[tuple[str, Component]]:
        for table in self._project.config.settings.component:
            usual = self._well_known.get(key_of(table.name), Component("", ()))
            keys = (*filter(None, map(key_of, (table.name, *table.aliases))), *usual.keys)
            nature = Nature.SOFTWARE if table.pin_file else usual.nature
            found = OWN if table.own else Component(table.name, keys, nature, usual.family)
            yield from ((key, found) for key in keys)


def _is_distinctive(name: str) -> bool:
    return len(name) > 2 and key_of(name) not in GENERIC and name not in listed_words()
