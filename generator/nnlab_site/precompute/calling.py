"""Runs an author's function, and records which of the author's files its result depends on."""

import importlib.util
import inspect
import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from nnlab_site.errors import InputError, unknown
from nnlab_site.precompute.cache import file_digest
from nnlab_site.precompute.controls import Value, value_text
from nnlab_site.precompute.plotly_views.theme import STAND_IN

_OWN_PACKAGES = ("nnlab", "nnlab_site")
_TEMPLATE = "nnlab"


@dataclass(frozen=True)
class Call:
    root: Path
    file: Path
    name: str
    arguments: tuple[str, ...] = ()


@dataclass
class _Import:
    """An author's module, kept between the tasks of one build so that its own caches work."""

    key: tuple[str, Path] | None = None
    namespace: dict[str, Any] | None = None
    modules: set[str] = field(default_factory=set)
    reads: dict[str, str] = field(default_factory=dict)
    watching: Path | None = None
    template: Any = _TEMPLATE
    """plotly's default template, which the module may have set for itself."""


_current = _Import()


@contextmanager
def author_function(call: Call, build: str) -> Iterator[tuple[Callable[..., Any], dict[str, str]]]:
    """The function, imported afresh for each `build`, and the digests of the files it has read."""
    _watch_opens()
    if _current.key != (build, call.file):
        for name in _current.modules:
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        _current.key, _current.namespace = (build, call.file), None
        _current.modules, _current.reads, _current.template = set(), {}, _TEMPLATE
    before, path, bytecode = set(sys.modules), sys.path[:], sys.dont_write_bytecode
    sys.path[:0] = [str(call.file.parent), str(call.root)]
    # Bytecode beside a page would be published with it.
    sys.dont_write_bytecode, _current.watching = True, call.root
    try:
        with _own_plotly_template():
            yield _checked(call), _current.reads
    finally:
        sys.path[:], sys.dont_write_bytecode, _current.watching = path, bytecode, None
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            if file and name.partition(".")[0] not in _OWN_PACKAGES and not _is_installed(file):
                _current.modules.add(name)
                _current.reads.setdefault(file, file_digest(Path(file)))


@contextmanager
def _own_plotly_template() -> Iterator[None]:
    from plotly.io import templates

    if _TEMPLATE not in templates:
        templates[_TEMPLATE] = STAND_IN
    # Past the setter of `default`, which loads and copies the whole template that it is given.
    before, templates._default = templates.default, _current.template
    try:
        yield
    finally:
        _current.template, templates._default = templates.default, before


def _checked(call: Call) -> Callable[..., Any]:
    if _current.namespace is None:
        spec = importlib.util.spec_from_file_location(f"_figures_{call.file.stem}", call.file)
        assert spec is not None
        assert spec.loader is not None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        with _blamed(call, f"importing {call.file.name}"):
            spec.loader.exec_module(module)
        _current.namespace = vars(module)
    functions = {name: item for name, item in _current.namespace.items() if callable(item)}
    if call.name not in functions:
        raise InputError(unknown("function", call.name, filter(str.isidentifier, functions)))
    function = functions[call.name]
    try:
        inspect.signature(function).bind(**dict.fromkeys(call.arguments))
    except TypeError as error:
        raise InputError(f'{call.name}() does not fit "controls": {error}.') from error

    def checked(state: Mapping[str, Value]) -> Any:
        with _blamed(call, describe(call, state)):
            return function(**state)

    return checked


def describe(call: Call, state: Mapping[str, Value]) -> str:
    return f"{call.name}({', '.join(f'{k}={value_text(v)}' for k, v in state.items())})"


@contextmanager
def _blamed(call: Call, action: str) -> Iterator[None]:
    """Turns the author's exception into a message that names the author's own line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            lines.append((error.filename, error.lineno))
        own = [line for line in lines if _is_authors(line[0], call.root)]
        file, number = own[-1] if own else (str(call.file), 1)
        where = f"{Path(os.path.relpath(file, call.root)).as_posix()}:{number}"
        raise InputError(
            f"{action} failed at {where} with {type(error).__name__}: {error}"
        ) from error


@cache
def _library_folders() -> tuple[str, ...]:
    paths = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    return tuple(sorted({*paths, *site.getsitepackages(), site.getusersitepackages()}))


def installed_packages() -> list[str]:
    """Their names and versions."""
    folders = filter(Path.is_dir, map(Path, _library_folders()))
    return [name for it in folders for name in _packages_in(it, it.stat().st_mtime_ns)]


@cache
def _packages_in(folder: Path, _changed: int) -> list[str]:
    return sorted(found.name for found in folder.glob("*.dist-info"))


def _is_installed(file: str) -> bool:
    return file.startswith(_library_folders())


def _is_authors(file: str, root: Path) -> bool:
    ours = tuple(
        f"{Path(sys.modules[n].__path__[0])}{os.sep}" for n in _OWN_PACKAGES if n in sys.modules
    )
    return file.startswith(f"{root}{os.sep}") and not (_is_installed(file) or file.startswith(ours))


@cache
def _watch_opens() -> None:
    """Python's audit events tell of every file opened, whichever library opens it."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        root = _current.watching
        if event != "open" or root is None or isinstance(arguments[0], int):
            return
        file = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
        is_written = arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if not is_written and file not in _current.reads and _is_authors(file, root):
            _current.reads[file] = ""  # The digest opens the file too.
            _current.reads[file] = file_digest(Path(file))

    sys.addaudithook(note)
