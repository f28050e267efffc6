"""Whether YAML is a Compose file. CI pipelines, Helm values and Symfony have `services` too."""

import re
from typing import Final

from formats.structured.values import Items, Map, Scalar, Value

TOP_KEYS: Final = (
    "version",
    "name",
    "include",
    "services",
    "networks",
    "volumes",
    "secrets",
    "configs",
    "models",
)
_TELLING_KEYS: Final = (
    *("image", "build", "extends", "ports", "depends_on", "environment", "env_file", "volumes", "networks"),
    *("command", "restart", "profiles", "deploy", "labels", "container_name", "network_mode", "links"),
)
_GLANCED_CHARACTERS: Final = 200_000


def services_of(root: Map) -> Value | None:
    """The first version of the format has its services at the top."""
    return root if _is_first_version(root) else root.get("services")


def is_compose(root: Value | None) -> bool:
    if not isinstance(root, Map):
        return False
    services = services_of(root)
    keys = [key for key in root.entries if not key.startswith("x-")]
    strangers = sum(key not in TOP_KEYS for key in keys)
    if not isinstance(services, Map):
        return isinstance(root.get("include"), Items) and not strangers and _includes_compose(root)
    members = [service for service in services.entries.values() if isinstance(service, Map)]
    if services is root or not strangers:
        return any(not service.entries.keys().isdisjoint(_TELLING_KEYS) for service in members)
    return 2 * strangers <= len(keys) and any(map(_has_image, members))


def looks_like_compose(text: str) -> bool:
    """The same question for text that does not parse."""
    text = text[:_GLANCED_CHARACTERS]
    keys = [key for key in re.findall(r"(?m)^([\w.-]++):", text) if not key.startswith("x-")]
    is_mostly_known = 2 * sum(key in TOP_KEYS for key in keys) >= len(keys)
    return "services" in keys and is_mostly_known and bool(re.search(r"\b(?:image|build|ports):", text))


def _has_image(service: Value) -> bool:
    return isinstance(service, Map) and any(
        isinstance(service.get(key), Scalar) for key in ("image", "build")
    )


def _is_first_version(root: Map) -> bool:
    services = [service for service in root.entries.values() if isinstance(service, Map)]
    if len(services) < len(root.entries) or not all(
        _has_image(each) or each.get("extends") for each in services
    ):
        return False
    is_wired = any(
        isinstance(each.get(key), Items) for each in services for key in ("links", "ports", "volumes")
    )
    return is_wired and not any(each.get("script") for each in services)


def _includes_compose(root: Map) -> bool:
    """GitLab's pipelines have `include` too."""
    included = root.entries["include"]
    items = included.items if isinstance(included, Items) else []
    paths = (item.get("path") if isinstance(item, Map) else item for item in items)
    return any(isinstance(path, Scalar) and "compose" in path.text for path in paths)
