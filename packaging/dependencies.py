"""Which of the installed distributions the app needs, going by pyproject.toml."""

from importlib.metadata import Distribution, distribution, packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def needed_distributions() -> dict[str, Distribution]:
    """The app itself, and everything that installing it brings in."""
    found: dict[str, Distribution] = {}
    seen: set[tuple[str, str]] = set()
    waiting = [("antiphon", "")]
    while waiting:
        name, extra = wanted = waiting.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        found[name] = distribution(name)
        for requirement in map(Requirement, found[name].requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
                required = canonicalize_name(requirement.name)
                waiting += [(required, extra) for extra in ("", *requirement.extras)]
    return found


def development_modules() -> list[str]:
    """Libraries import some of these if they happen to be installed, which would freeze them."""
    needed = needed_distributions()
    return [
        module
        for module, owners in packages_distributions().items()
        if module.isidentifier() and not needed.keys() & set(map(canonicalize_name, owners))
    ]
