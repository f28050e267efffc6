"""The files that have systemd or launchd run a watcher from login on."""

import os
import plistlib
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Final, NamedTuple

_STOP_PATIENCE_S: Final = 30


class Service(NamedTuple):
    name: str
    command: Sequence[str]
    working_folder: str
    environment: Mapping[str, str]


class Manager(NamedTuple):
    unit: Callable[[Service], str]  # raises ValueError for a path that the format cannot hold
    advice: str  # with `{name}`


def _systemd_unit(service: Service) -> str:
    folder = service.working_folder
    if not folder.isprintable():  # this setting knows no quotes or escapes
        raise ValueError(folder)
    if folder.endswith((" ", "\\")):  # it would be trimmed, or join the next line
        folder += "/"
    program, *arguments = service.command
    words = [program, *(argument.replace("$", "$$") for argument in arguments)]
    settings = [
        "[Unit]",
        "Description=drawd keeps diagrams in step with their sources",
        "",
        "[Service]",
        f"WorkingDirectory={folder}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in service.environment.items()),
        f"ExecStart={' '.join(map(_quoted, words))}",
        "Restart=on-failure",
        "RestartSec=10",
        "RestartPreventExitStatus=2",
        "KillMode=mixed",
        f"TimeoutStopSec={_STOP_PATIENCE_S}",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(settings).replace("%", "%%") + "\n"


def _quoted(word: str) -> str:
    escaped = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\x%02x" % ord(byte[0]), os.fsencode(word))
    return f'"{escaped.decode()}"'


def _launchd_unit(service: Service) -> str:
    agent = {
        "Label": service.name,
        "ProgramArguments": list(service.command),
        "WorkingDirectory": service.working_folder,
        "EnvironmentVariables": dict(service.environment),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ExitTimeOut": _STOP_PATIENCE_S,
    }
    return plistlib.dumps(agent).decode()


MANAGERS: Final[Mapping[str, Manager]] = {
    "systemd": Manager(
        _systemd_unit,
        "save this as ~/.config/systemd/user/{name}.service, and run `systemctl --user enable --now {name}`",
    ),
    "launchd": Manager(
        _launchd_unit,
        "save this as ~/Library/LaunchAgents/{name}.plist, and run `launchctl bootstrap gui/$UID` on it",
    ),
}
