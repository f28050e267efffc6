"""The settings of one source, after options, overrides, the config and defaults are combined."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Final, NamedTuple

from formats.diagram import Arrangement, Direction, XmlLayout
from formats.options import DEFAULT_READING, ReadOptions

if TYPE_CHECKING:
    from converter.icons.model import Library
    from converter.rules.model import Prohibition, Requirement, Selection

PAGE_BACKGROUND: Final = "page"


class Profile(StrEnum):
    STANDARD = auto()  # broken structure fails; drawing defects are warnings
    STRICT = auto()  # every warning fails
    SHOWCASE = auto()  # strict, and the budgets hold


class OwnTheme(NamedTuple):
    """A user's theme. It holds no path, so that stamps are the same on every machine."""

    name: str
    fields_json: str  # with all that it inherits


@dataclass(frozen=True, slots=True)
class DrawOptions:
    """All that affects the cells, and so a page's stamp. What a source says itself wins."""

    theme: str | OwnTheme = "light"
    direction: Direction = Direction.DOWN
    arrangement: Arrangement = Arrangement.LAYERED
    node_gap_px: int = 40
    rank_gap_px: int = 40
    xml: XmlLayout = XmlLayout.KEEP
    # An XML source's fingerprint holds the `repr`, and these do not bear on it.
    legend: bool = field(default=False, repr=False)
    libraries: "tuple[Library, ...]" = field(default=(), repr=False)  # the user's own icons
    own_themes: tuple[OwnTheme, ...] = field(default=(), repr=False)  # those that a source may name

    def own_theme(self, name: str | None) -> OwnTheme | None:
        return next((own for own in self.own_themes if own.name == name), None)


@dataclass(frozen=True, slots=True)
class Budgets:
    """What the `showcase` profile allows on a page."""

    crossings: int = 0
    bends_per_edge: int = 2
    bends: int = 8
    node_gap_px: int = 40
    container_gap_px: int = 20


@dataclass(frozen=True, slots=True)
class CheckOptions:
    profile: Profile = Profile.STANDARD
    budgets: Budgets = Budgets()


@dataclass(frozen=True, slots=True)
class RuleOptions:
    """Each field is a key below `rules` in the config. No stamp holds them: every run applies them anew."""

    require: "tuple[Requirement, ...]" = ()
    forbid: "tuple[Prohibition, ...]" = ()
    no_cycles: "Selection" = ()
    no_unconnected: "Selection" = ()
    deployment: bool = False


NO_RULES: Final = RuleOptions()


@dataclass(frozen=True, slots=True)
class LinkOptions:
    editor: str = "https://app.diagrams.net/"
    lightbox: bool = False
    dark: bool = False
    page: str | None = None  # the name, or the number from 1, of the page to open


@dataclass(frozen=True, slots=True)
class ExportOptions:
    kinds: tuple[str, ...] = ("svg", "png", "link")
    png_scale: float = 2
    png_background: str = PAGE_BACKGROUND  # or `transparent`, or `#rrggbb`
    link: LinkOptions = LinkOptions()


@dataclass(frozen=True, slots=True)
class Options:
    read: ReadOptions = DEFAULT_READING
    draw: DrawOptions = DrawOptions()
    check: CheckOptions = CheckOptions()
    rules: RuleOptions = NO_RULES
    export: ExportOptions = ExportOptions()
    encoding: str = "utf-8-sig"
    keep_versions: int = 200  # generated ones without a label
    timeout_s: float = 60  # for one build while watching
