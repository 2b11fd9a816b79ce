"""A project that holds the front-end guide's examples, and their harness."""

import shutil

from . import NODE_TOOLS, ROOT
from .docs import blocks
from .served import succeed


def make_project(folder, served, source=ROOT):
    """The examples and the harness are those of `source`. The client is always this build's."""
    guide = source / "docs/front-ends.md"
    shutil.copytree(source / "tests/clients/frameworks", folder, dirs_exist_ok=True)
    succeed("bash", "-ec", blocks(guide, "bash")[0], cwd=folder, CHECKOUT=ROOT)
    login, react, native, local = blocks(guide, "jsx")
    examples = {
        "login.js": login,
        "local.js": local,
        "table.jsx": react,
        "native.js": native.replace("http://localhost:8000", served.url),
        "Table.vue": blocks(guide, "vue")[0],
        "Table.svelte": blocks(guide, "svelte")[0],
        "jest.config.json": blocks(guide, "json")[0],
    }
    for name, text in examples.items():
        (folder / name).write_text(text)
    return folder


def bundle(project, *arguments):
    options = ("--bundle", "--format=esm", "--jsx=automatic")
    succeed(NODE_TOOLS / "esbuild", *options, *arguments, cwd=project)


def page_script(project):
    """A function for a browser to evaluate. It defines `start` and `logIn` there."""
    succeed("node", "compile.js", cwd=project)
    bundle(project, "page.js", "--outfile=bundle.js")
    return f"() => {{ {(project / 'bundle.js').read_text()} }}"
