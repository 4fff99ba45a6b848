"""Which of an author's data files must stay off the site."""

import mimetypes
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from nnlab_site.errors import BuildError, InputError
from nnlab_site.pipeline.outline import Outline
from nnlab_site.pipeline.site import Site
from nnlab_site.reading.fence import passages

# Code spans and comments match too, so that a link written inside one does not count.
_LINK = re.compile(
    r"(`+).+?\1|(?s:<!--.*?-->)"
    r"|(?:\]\(|\]:)\s*(?:<(?P<spaced>[^>]+)>|(?P<plain>(?:[^()\"'\n]|\([^()\n]*\))+))"
    r"|\b(?:href|src)=[\"'](?P<html>[^\"']+)"
)
_CALL = re.compile(r"\bcall\W*?:\s*[\"']?(.+?\.py)\b", re.IGNORECASE)
_PARTS_OF_A_SITE = (".py", ".md", ".css", ".js", ".html")


def private_files(
    site: Site, docs: Path, files: Iterable[Path], unpublished: Iterable[Path], nav: object
) -> set[Path]:
    """Those of `files` that hold a figure's data, and that neither a page nor `nav` links to.

    Some reads are never seen: an `unpublished` page's blocks are not run, and a compiled library
    opens files without Python. So to be named in such a block, or in a figure's code, counts too.
    """
    inputs = site.input_files()
    texts = [_text(file) for file in inputs if file.suffix == ".py"]
    texts += [text for page in unpublished for text in _blocks_and_code(page, site.outline)]
    sources = "\n".join(texts)
    data = {
        file
        for file in filter(_is_data, files)
        if file.resolve() in inputs
        or (file.suffix and file.is_relative_to(docs) and _is_named(file.name, sources))
    }
    names = {file.name for file in data}
    targets = (*_linked(site.outline, docs), *(docs / name for name in _leaves(nav)))
    linked = {file.resolve() for file in targets if file.name in names}
    return {file for file in data if file.resolve() not in linked}


def _is_data(file: Path) -> bool:
    kind = mimetypes.guess_type(file)[0] or ""
    return file.suffix not in _PARTS_OF_A_SITE and not kind.startswith(("image/", "font/"))


def _is_named(name: str, text: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def _text(file: Path) -> str:
    """Whatever can be read of it: an unpublished file may be in any state."""
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""


def _blocks_and_code(page: Path, outline: Outline) -> Iterator[str]:
    """A page's blocks, the files that they call, and the modules beside those that these name."""
    text = _text(page)
    with suppress(InputError):
        text = "\n".join(outline.include(text.split("\n")))
    with suppress(BuildError):  # a block that is never closed could end anywhere
        text = "\n".join(it.body for it in passages(text.split("\n"), "") if it.kind == "block")
    yield text
    waiting = {page.parent / name.replace("\\", "/") for name in _CALL.findall(text)}
    seen: set[Path] = set()
    while waiting:
        seen.add(file := waiting.pop())
        yield (code := _text(file))
        waiting |= {it for it in file.parent.glob("*.py") if _is_named(it.stem, code)} - seen


def _linked(outline: Outline, docs: Path) -> Iterator[Path]:
    for passage in outline.prose:
        page = outline.root / passage.place.file
        for link in _LINK.finditer("\n".join(passage.lines)):
            if address := link["spaced"] or link["plain"] or link["html"]:
                path = unquote(re.split("[#?]", address)[0].strip())
                yield docs / path[1:] if path.startswith("/") else page.parent / path
                if link["html"]:
                    # Raw HTML is relative to the page's address, which may be a folder.
                    yield page.with_suffix("") / path


def _leaves(nav: object) -> Iterator[str]:
    if isinstance(nav, str):
        yield nav
    elif isinstance(nav, dict | list):
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from _leaves(item)
