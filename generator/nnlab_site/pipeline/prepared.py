"""What `nnlab prepare` leaves for a builder that runs Markdown extensions but no plugins."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from nnlab_site import assets
from nnlab_site.errors import InputError
from nnlab_site.precompute.cache import code_digest, digest, file_digest
from nnlab_site.prose.mentions import Quotation
from nnlab_site.reading.fence import Passage, passages

# No builder publishes a name that starts with a dot.
RECORD = f"{assets.FOLDER}/.prepared.json"
_CURE = 'Run "nnlab prepare", then build again.'


@dataclass(frozen=True)
class Prepared:
    code: str
    inputs: dict[str, str]
    """The digest of each file that matters, by its path from the project's folder."""
    figures: dict[str, str]
    values: dict[str, str]

    @classmethod
    def load(cls, root: Path, docs: Path) -> "Prepared":
        """The record, if it is still true of the project."""
        try:
            prepared = _read(docs / RECORD, _stamp(docs / RECORD))
        except (OSError, ValueError, TypeError):
            raise InputError(f"the figures have not been prepared. {_CURE}") from None
        if prepared.code != code_digest():
            raise InputError(f"another version of nnlab prepared the figures. {_CURE}")
        for name, seen in prepared.inputs.items():
            if _input_digest(root / name, _stamp(root / name)) != seen:
                raise InputError(f"{name} has changed since the figures were prepared. {_CURE}")
        return prepared

    def save(self, docs: Path) -> None:
        (docs / RECORD).write_text(json.dumps(asdict(self)), encoding="utf-8")

    def figure(self, block: Passage) -> str:
        if block.key not in self.figures:
            raise InputError(f"this block has changed since the figures were prepared. {_CURE}")
        return self.figures[block.key]

    def quote(self, quotation: Quotation) -> str:
        if (key := quotation.key) not in self.values:
            raise InputError(f'"nnlab: {key}" is new since the figures were prepared. {_CURE}')
        return self.values[key]


def input_digests(root: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: _input_digest(root / name, _stamp(root / name)) for name in sorted(names)}


def _stamp(file: Path) -> tuple[int, int] | None:
    """Spares reading every file again for every page."""
    return (file.stat().st_mtime_ns, file.stat().st_size) if file.is_file() else None


@lru_cache(maxsize=1)
def _read(record: Path, _stamp: object) -> Prepared:
    return Prepared(**json.loads(record.read_bytes()))


@lru_cache(maxsize=10_000)
def _input_digest(file: Path, stamp: object) -> str:
    if file.suffix != ".md" or stamp is None:
        return file_digest(file)
    # Only a page's blocks count, so that its prose can be edited freely.
    lines = file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    return digest([it.body for it in passages(lines, file.name) if it.kind == "block"])
