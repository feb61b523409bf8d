"""Tells which generator a values.yaml is written for."""

from crddoc.files.tree import Tree
from crddoc.readers.helm.values import Values
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.generators.output import ParamGenerator

_FIRST_COZY_SYNTAX = lazy_regex(r"# *+@(?:param|field) ++[\w.]++ ++\{[^\s{}]++\}")


def has_first_cozy_syntax(values: Values) -> bool:
    """Whether most parameters read `@param name {type}`, as before cozyvalues-gen v1."""
    parameters = values.text.count("@param")
    return parameters > 0 and len(_FIRST_COZY_SYNTAX.findall(values.text)) * 2 > parameters


def param_generator(tree: Tree, values: Values) -> ParamGenerator | None:
    if not any(tag in values.text for tag in ("@param", "@field", "@typedef", "@enum")):
        return None
    from crddoc.rules.charts.generators import bitnami, cozy, cozy_annotations

    if cozy_annotations.is_annotated(values):
        typed = tree.memo(cozy_annotations.read_annotations, values.file)
        return cozy.CozyValuesGen(typed, values)
    return bitnami.ReadmeGenerator(values) if bitnami.is_annotated(values) else None
