"""The `clock-solitaire` command, with a file for each subcommand.

`server` and `private_redis` need Unix. The subcommands import them late, so that a user of Windows
gets a message instead of an ImportError.
"""

import click

from . import backup, exam, keys, page, restore, serve, simulate


@click.group(
    commands=[
        serve.serve,
        backup.backup,
        restore.restore,
        exam.exam,
        keys.keys,
        page.page,
        simulate.simulate,
    ]
)
@click.version_option(package_name="clock-solitaire")
def main() -> None:
    """Clock Solitaire over HTTP."""
