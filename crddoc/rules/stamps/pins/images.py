"""The images that the repository deploys, once kustomizations and parent charts have had a say."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

from crddoc.files.tree import ancestors, is_within, join, parent
from crddoc.readers.prose import key_of
from crddoc.readers.versions import release_numbers
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.known import GENERIC
from crddoc.rules.stamps.pins.charts import ChartPins
from crddoc.rules.stamps.pins.dockerfiles import is_dockerfile, read_dockerfile
from crddoc.rules.stamps.pins.manifests import (
    YAML_ENDINGS,
    Image,
    read_images,
    search_images,
    search_other_names,
)
from crddoc.rules.stamps.pins.modules import ModulePins
from crddoc.rules.stamps.pins.pin import Pin, PinningFiles

# A directory of CRDs, or a file that is named as controller-gen names one.
_CRDS = lazy_regex(r"(?:^|/|-)crds?/|(?:^|/)[a-z][a-z0-9-]*+(?:\.[a-z][a-z0-9-]*+){2,}_\w+s\.yaml$")
_WHOLE_REFERENCE = lazy_regex(r"^[\w.-]++[/:]\w")
_TAG = lazy_regex(r":[^/]*$")


def software_of(image: str) -> str:
    """`mill` for `quay.io/gears/mill:v1`, and for `quay.io/mill/controller`."""
    *owners, name = _TAG.sub("", image).split("/")
    is_named_by_owner = name in GENERIC and owners and "." not in owners[-1]
    return owners[-1] if is_named_by_owner else name


class ImagePins:
    def __init__(self, files: PinningFiles, modules: ModulePins, charts: ChartPins) -> None:
        self._files = files
        self._modules = modules
        self._charts = charts

    @cached_property
    def _manifests(self) -> list[str]:
        paths = self._files.named(lambda name: name.endswith(YAML_ENDINGS))
        return list(filter(self._may_deploy, paths))

    def _may_deploy(self, path: str) -> bool:
        # A subchart's templates take their images from its values.
        chart, templates, _ = path.partition("/templates/")
        if templates and self._charts.holder_of(chart) is not None:
            return False
        return not _CRDS.search(path)

    @cached_property
    def _references(self) -> set[str]:
        searched = self._files.read(search_images, self._manifests)
        return {image for _, images in searched for image in images}

    @property
    def names(self) -> set[str]:
        """Those of other people's images."""
        images = (image for image in self._references if _WHOLE_REFERENCE.search(image))
        own = set(map(software_of, filter(self._is_rebuilt, self._references)))
        return set(map(software_of, images)) - own

    @cached_property
    def _files_by_key(self) -> dict[str, set[str]]:
        files: dict[str, set[str]] = {}
        for search in (search_images, search_other_names):
            for path, images in self._files.read(search, self._manifests):
                for image in images:
                    files.setdefault(key_of(software_of(image)), set()).add(path)
        return files

    @cached_property
    def _in_dockerfiles(self) -> list[Image]:
        read = self._files.read(read_dockerfile, self._files.named(is_dockerfile))
        return [image for _, dockerfile in read for image in dockerfile.images]

    def _in_manifests(self, paths: Collection[str]) -> list[Image]:
        read = self._files.read(read_images, sorted(paths))
        return [image for _, images in read for image in images]

    def of(self, keys: Collection[str]) -> list[Pin]:
        """Its images, and the `appVersion` of each chart for it that gives none of them a tag."""
        paths = {path for key in keys for path in self._files_by_key.get(key, ())}
        images = _after_kustomize([*self._in_manifests(paths), *self._in_dockerfiles])
        images = [image for image in images if key_of(software_of(image.name)) in keys]
        pins = list(self.pins_of([self._after_parent_chart(image) for image in images]))
        return [*pins, *(app for app in self._charts.apps(keys) if not self._is_tagged(app, pins))]

    def pins_of(self, images: list[Image]) -> Iterator[Pin]:
        """An image that the repository rebuilds counts only where no original is deployed."""
        originals = [image for image in images if not self._is_rebuilt(image.name)]
        return filter(None, map(self._pin, originals or filter(self._has_tag_of_original, images)))

    def _pin(self, image: Image) -> Pin | None:
        name, (directory, _, file) = software_of(image.name), image.file.rpartition("/")
        if image.tag:
            return Pin(name, image.tag, image.file, image.line)
        if directory in self._charts.directories:
            app = self._charts.app_of(directory)
            return app._replace(name=name) if app and app.version else None
        return None if "values" in file else Pin(name, "latest", image.file, image.line)

    def _after_parent_chart(self, image: Image) -> Image:
        """A subchart's image as the values of the chart that holds it override it."""
        holder = self._charts.holder_of(parent(image.file))
        subchart = None if holder is None else self._charts.app_of(parent(image.file))
        if holder is None or subchart is None:
            return image
        for override in self._in_manifests([join(holder, "values.yaml")]):
            if override.tag and override.keys == (subchart.name, *image.keys):
                return override._replace(name=override.name or image.name)
        return image

    def _is_tagged(self, app: Pin, pins: list[Pin]) -> bool:
        """Whether a chart, or the one that wraps it, has a pin of its own for its software."""
        charts = [path for path in ancestors(parent(app.file)) if path in self._charts.directories]
        return any(is_within(pin.file, charts[-1]) for pin in pins)

    def _is_rebuilt(self, image: str) -> bool:
        """Whether an image is published under the repository's name or its owner's."""
        namespaces = image.lower().split("/")[:-1]
        return any(
            namespace == home.owner.lower() or f"-{namespace}".endswith(f"-{home.name.lower()}")
            for home in self._modules.own_homes
            for namespace in namespaces
        )

    def _has_tag_of_original(self, image: Image) -> bool:
        """Whether a rebuilt image is tagged with its software's version, not the repository's."""
        homes = self._modules.own_homes
        is_part = any(f"/{home.owner}/{home.name}/".lower() in f"/{image.name}" for home in homes)
        return not is_part and bool(release_numbers(image.tag)) and image.tag not in self._own_tags

    @cached_property
    def _own_tags(self) -> set[str]:
        """The tag of the repository's own image, and any that several of its images share."""
        images = [image for image in self._references if self._is_rebuilt(image)]
        tagged = {(software_of(image), image.rpartition(":")[2]) for image in images}
        own_names = {home.name for home in self._modules.own_homes}
        uses = Counter(tag for _, tag in tagged)
        return {tag for name, tag in tagged if name in own_names or uses[tag] > 2}


def _after_kustomize(images: list[Image]) -> list[Image]:
    """Without the references that a kustomization rewrites."""
    rewriters: dict[str, set[str]] = {}
    for image in images:
        if image.replaces:
            rewriters.setdefault(image.replaces, set()).add(parent(image.file))
    return [image for image in images if not _is_rewritten(image, rewriters.get(image.name))]


def _is_rewritten(image: Image, rewriters: set[str] | None) -> bool:
    if not rewriters or image.replaces:
        return False
    is_placeholder = image.tag in ("", "latest") or "base" in image.file.split("/")
    return is_placeholder or not rewriters.isdisjoint(ancestors(image.file))
