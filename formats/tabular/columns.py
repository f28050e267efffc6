"""What the columns of a plain spreadsheet mean, by the words in its header."""

import unicodedata
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import cache
from typing import Final


class Role(StrEnum):
    FROM = auto()
    TO = auto()
    LABEL = auto()
    RELATION = "relationship"
    ID = auto()
    EMAIL = auto()
    NAME = auto()
    GIVEN = "first name"
    FAMILY = "last name"
    TITLE = auto()
    MANAGER_ID = "manager id"
    MANAGER_EMAIL = "manager email"
    MANAGER = auto()
    GROUP = auto()
    KIND = auto()
    SHAPE = auto()
    ICON = auto()
    COLOUR = auto()
    LINK = auto()


# English, German, French, Spanish, Chinese and Japanese. Of two columns in one role, the earlier word wins.
_WORDS: Final[Mapping[Role, str]] = {
    Role.FROM: """from, source, from id, source id, from node, source node, src,
        von, quelle, de, depuis, origine, desde, origen, fuente, 从, 從, 源, 来源, 來源, 起点, 起點, 源节点,
        から, 元, 始点, 接続元, 送信元, ソース""",
    Role.TO: """to, target, to id, target id, to node, target node, destination, dest, dst,
        nach, zu, an, ziel, vers, à,
        cible, hacia, hasta, para, destino, objetivo, 到, 至, 目标, 目標, 终点, 終點, 目标节点,
        へ, まで, 先, 終点, 接続先, 送信先, 宛先, ターゲット""",
    Role.LABEL: """label, edge label, beschriftung, bezeichnung, libellé, étiquette, etiqueta,
        标签, 標籤, ラベル""",
    Role.RELATION: """relationship, relation, relationship type, relation type, edge type, link type,
        connection type, dependency type, interaction, predicate, beziehung, relación, 关系, 關係, 関係,
        type, typ, tipo, 类型, 類型, タイプ""",
    Role.EMAIL: """email, email address, work email, employee email, mail, e-mail-adresse, courriel,
        adresse e-mail, correo, correo electrónico, 邮箱, 电子邮件, メール, メールアドレス""",
    Role.GIVEN: "first name, given name, forename, vorname, prénom, 名",
    Role.FAMILY: """last name, family name, surname, nachname, familienname, nom de famille,
        apellidos, apellido, 姓""",
    Role.TITLE: """job title, position title, business title, job role, position, role, title, designation,
        job, stellenbezeichnung, funktion, stelle, rolle, titel, poste, fonction, titre, cargo, puesto, rol,
        职位, 職位, 职务, 職務, 岗位, 役職, 肩書, 肩書き""",
    Role.ID: """id, employee id, kennung, personalnummer, identifiant, matricule, identificador,
        编号, 編號, 工号, 社員番号, 番号, employee number, employee no, emp id, staff id, staff number,
        node id, child id, mitarbeiter id, mitarbeiternummer, personalnr, id employé, id empleado,
        员工编号, 社員id, 従業員番号""",
    Role.NAME: """name, full name, employee name, employee, mitarbeiter, nom, nom complet, nombre,
        nombre completo, 姓名, 名称, 名稱, 名字, 名前, 氏名, display name, child, mitarbeiter/in, employé,
        salarié, enfant, empleado, hijo, 员工姓名, 员工, 子级, 社員名, 従業員名, 子""",
    Role.MANAGER_ID: """manager id, parent id, reports to id, supervisor id, manager employee id,
        vorgesetzter id, vorgesetzten id, id responsable, matricule responsable, id jefe, id del jefe,
        上级id, 上级编号, 上级工号, 父id, 父级id, 上司id, 親id""",
    Role.MANAGER_EMAIL: """manager email, manager's email, manager email address, line manager email,
        reports to email, supervisor email, e-mail vorgesetzter, e-mail du responsable, correo del jefe,
        上级邮箱, 上司メール""",
    Role.MANAGER: """manager, reports to, parent, supervisor name,
        supervisor, line manager, manager name, parent name, vorgesetzter, vorgesetzte, vorgesetzte/r,
        vorgesetzte(r), berichtet an, übergeordnet, führungskraft, responsable, supérieur,
        supérieur hiérarchique, rattaché à, rapporte à, jefe, jefa, gerente, superior, reporta a, depende de,
        padre, 上级, 上級, 直属上级, 经理, 經理, 主管, 汇报给, 汇报对象, 父级,
        上司, 上長, 親, マネージャー, 報告先, managed by, boss""",
    Role.GROUP: "group, gruppe, groupe, grupo, 分组, 分組, 组, グループ",
    Role.KIND: "kind, art, nature, clase, 种类, 種類",
    Role.SHAPE: "shape, form, forme, forma, 形状, 形狀, 形, 図形",
    Role.ICON: "icon, icône, icono, 图标, 圖標, アイコン",
    Role.COLOUR: "colour, color, farbe, couleur, 颜色, 顏色, 色",
    Role.LINK: "link, url, hyperlink, lien, enlace, 链接, 連結, リンク",
}
# Alone, these are more likely a variable or a language.
_PARTNERS: Final = {
    "a": ("de", "desde"),
    "de": ("a", "vers", "para", "hacia"),
    "an": ("von",),
    "zu": ("von",),
}
MAX_NAME_CHARACTERS: Final = 100
ENDS: Final = (Role.FROM, Role.TO)
MANAGER_ROLES: Final = (Role.MANAGER_ID, Role.MANAGER_EMAIL, Role.MANAGER)
ONLY_IN_EDGE_LISTS: Final = (*ENDS, Role.RELATION)
ONLY_IN_HIERARCHIES: Final = (
    Role.ID,
    Role.EMAIL,
    Role.NAME,
    Role.GIVEN,
    Role.FAMILY,
    Role.TITLE,
    *MANAGER_ROLES,
)
NODE_ROLES: Final = (Role.GROUP, Role.KIND, Role.SHAPE, Role.ICON, Role.COLOUR, Role.LINK)
_GROUPINGS: Final = """department, dept, team, division, unit, business unit, office, location, category,
    layer, abteilung, bereich, département, équipe, departamento, equipo, 部门, 部門, 团队, 部署, チーム"""

Meaning = Role | tuple[Role, Role]
"""A role, or one end of an edge and the role for that end, as in `target group`."""

MEANINGS: Final[tuple[Meaning, ...]] = (*Role, *((end, role) for end in ENDS for role in NODE_ROLES))

Columns = dict[Meaning, int]


def letters_of(name: str) -> str:
    """`Reports_To `, `reports to` and `ReportsTo` are one word, as are `Libellé` and `libelle`."""
    letters = unicodedata.normalize("NFKD", name[:MAX_NAME_CHARACTERS].casefold())
    return "".join(filter(str.isalnum, letters[: 3 * MAX_NAME_CHARACTERS]))


def word_for(meaning: Meaning) -> str:
    """What the manual and the config call it."""
    return " ".join(meaning) if isinstance(meaning, tuple) else meaning.value


def meaning_of(word: str) -> Meaning | None:
    found = _meanings().get(letters_of(word))
    return found[1] if found else None


@cache
def _meanings() -> dict[str, tuple[int, Meaning]]:
    words: list[tuple[str, Meaning]] = [(word, role) for role in Role for word in _WORDS[role].split(",")]
    for end, prefixes in ((Role.FROM, ("from", "source")), (Role.TO, ("to", "target"))):
        for role in NODE_ROLES:
            names = (role, "color") if role is Role.COLOUR else (role,)
            words += [(prefix + name, (end, role)) for prefix in prefixes for name in names]
    return {letters_of(word): (rank, meaning) for rank, (word, meaning) in enumerate(words)}


def find_columns(names: list[str], *, has_end: bool = False) -> Columns:
    """`has_end`: another column is known to be `from` or `to`."""
    words = [letters_of(name) for name in names]
    present = set(words)
    alone = {word for word, partners in _PARTNERS.items() if not has_end and present.isdisjoint(partners)}
    words = ["" if word in alone else word for word in words]
    known = sorted((_meanings()[word][0], index) for index, word in enumerate(words) if word in _meanings())
    columns: Columns = {}
    for _, index in known:
        columns.setdefault(_meanings()[words[index]][1], index)
    return columns


def is_edge_list(columns: Columns) -> bool:
    return Role.FROM in columns and Role.TO in columns


def is_hierarchy(columns: Columns) -> bool:
    is_named = has_names(columns) or Role.ID in columns
    is_implied = (Role.EMAIL in columns or Role.TITLE in columns) and not is_edge_list(columns)
    return (is_named or is_implied) and manager_role(columns) is not None


def has_names(columns: Columns) -> bool:
    return any(role in columns for role in (Role.NAME, Role.GIVEN, Role.FAMILY))


def manager_role(columns: Columns) -> Role | None:
    """Of several columns about the manager, the most exact one that the rows can be looked up by."""
    needs = (
        (Role.MANAGER_ID, Role.ID),
        (Role.MANAGER_EMAIL, Role.EMAIL),
        (Role.MANAGER, Role.MANAGER),
        (Role.MANAGER_ID, Role.MANAGER_ID),
    )
    return next((role for role, needed in needs if role in columns and needed in columns), None)


def could_group(name: str) -> bool:
    """Containers reshape a whole drawing, so such a column is drawn only once it is called `group`."""
    return letters_of(name) in _grouping_words()


@cache
def _grouping_words() -> frozenset[str]:
    return frozenset(map(letters_of, _GROUPINGS.split(",")))
