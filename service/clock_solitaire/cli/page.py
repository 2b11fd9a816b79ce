"""`clock-solitaire page`, which writes the web page for a static host."""

import re
from pathlib import Path

import click

from ..web.page_files import PageFiles

_SERVICE_URL = re.compile(r"(?P<origin>https?://[\w.-]+(:\d+)?)(/[\w.~%-]+)*", re.ASCII)
_CHARSET = '<meta charset="utf-8">'


def _service_url(text: str) -> re.Match[str]:
    url = _SERVICE_URL.fullmatch(text.strip().rstrip("/"))
    if not url:
        raise ValueError("use an address like https://clock.example.com, with no login or query.")
    return url


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--url", required=True, type=_service_url, metavar="URL", help="The service's address."
)
def page(folder: Path, url: re.Match[str]) -> None:
    """Write the web page to DIR, for any static host."""
    contents = _static_copy(service_url=url[0], origin=url["origin"])
    try:
        _require_no_other_site(folder, list(contents))
        for name, content in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise click.ClickException(f"Cannot write {error.filename}: {error.strerror}.") from None
    click.echo(f"Wrote the page to {folder}. It plays on the service at {url[0]}.")


def _static_copy(service_url: str, origin: str) -> dict[str, bytes]:
    """Each file comes before the files that name it, so a live copy is never broken."""
    files = PageFiles()
    policy = f'<meta http-equiv="Content-Security-Policy" content="{files.policy(origin)}">'
    html = files.html(folder="", api=service_url, service_url=service_url)
    html = html.replace(_CHARSET, f"{_CHARSET}\n  {policy}")
    return {
        **{f"assets/{files.revision}/{name}": text.encode() for name, text in files.assets.items()},
        "icon.png": files.icon,
        "manifest.webmanifest": files.manifest.encode(),
        "index.html": html.encode(),
        "sw.js": files.worker(html).encode(),
    }


def _require_no_other_site(folder: Path, names: list[str]) -> None:
    """An earlier copy of the page may be replaced, and no other file may."""
    index = folder / "index.html"
    if index.exists() and b'name="clock-api"' in index.read_bytes():
        return
    for name in names:
        if (folder / name).exists():
            raise click.ClickException(f"{folder / name} exists already. Choose an empty folder.")
