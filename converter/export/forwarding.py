"""The page that forwards to the editor. Shortcuts and command lines cannot carry a link that long."""

from converter.export.syntax import escaped


def link_page(title: str, url: str) -> bytes:
    """It needs no script, and its policy lets none run."""
    name, target = escaped(title), escaped(url)
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'">\n'
        '<meta name="referrer" content="no-referrer">\n'
        f'<meta http-equiv="refresh" content="0; url={target}">\n'
        f"<title>{name}</title>\n"
        f'<p><a href="{target}">Open {name} in draw.io</a></p>\n</html>\n'
    ).encode()
