"""An output folder: one command writes there at a time, and replaces only what netsim wrote."""

import json
import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Literal

from polars.exceptions import PolarsError
from pydantic import BaseModel

from netsim.core.errors import InputError
from netsim.io.atomic import flush, replacing
from netsim.io.checksums import file_digest
from netsim.io.locks import TakenError, locked
from netsim.io.stored import read_stored
from netsim.io.unlisted import written_without_a_list

LIST = ".netsim.json"
LOCK = ".netsim.lock"

_held: ContextVar[tuple["Output", ...]] = ContextVar("outputs", default=())


class _List(BaseModel):
    format: Literal[1] = 1
    files: dict[str, list[str] | None]  # the hashes that each may have, or None for any


class Output:
    """`files` are all that this kind of command can write, as names or glob patterns."""

    def __init__(self, folder: Path, files: Sequence[str]) -> None:
        self.folder, self._files = folder, files
        try:
            self._listed = read_stored(_List, folder / LIST).files
        except InputError:
            self._listed = dict.fromkeys(written_without_a_list(folder))

    def present(self) -> list[str]:
        found = (path for pattern in self._files for path in sorted(self.folder.glob(pattern)))
        return list(dict.fromkeys(it.relative_to(self.folder).as_posix() for it in found))

    def require_free(self, overwrite: bool) -> None:
        """Refuse, before any work is done, a folder in which something would be lost."""
        present = self.present()
        for name in present:
            if not self._is_ours(name):
                what = "has been changed since netsim wrote it"
                what = what if name in self._listed else "netsim did not write"
                raise TakenError(
                    f"{self.folder} holds a {name} that {what}, and --overwrite replaces no such "
                    "file; move it, or choose another folder"
                )
        if present and not overwrite:
            raise TakenError(
                f"{self.folder} already holds {present[0]}; "
                "choose another folder, or pass --overwrite"
            )

    def write(self, fill: Callable[[Path], object], keep: Sequence[str] = ()) -> None:
        """Have `fill` write a draft folder, whose files then replace all but `keep`.

        The first of `files` goes first and comes last, so it never stands beside a mixture.
        """
        try:
            with tempfile.TemporaryDirectory(dir=self.folder, prefix=".draft-") as scratch:
                fill(draft := Path(scratch))
                new = {
                    it.relative_to(draft).as_posix(): [file_digest(it)]
                    for it in sorted(draft.rglob("*"))
                    if it.is_file()
                }
                for name in new:
                    flush(draft / name)
                    (self.folder / name).parent.mkdir(exist_ok=True)
                self._replace(draft, new, keep)
        except (OSError, PolarsError) as error:
            raise InputError(f"{self.folder}: the results could not be written: {error}") from None

    def clear(self) -> None:
        if self.present():
            self.write(lambda _: None)

    def reserve(self, names: Iterable[str]) -> None:
        """List files that the command will write and rewrite by itself."""
        self._list(self._listed | dict.fromkeys(names))

    def _replace(self, draft: Path, new: dict[str, list[str]], keep: Sequence[str]) -> None:
        old = [it for it in self.present() if it not in keep]
        ours = [it for it in old if self._is_ours(it)]
        others = {name: it for name, it in self._listed.items() if name not in old}
        for name in new:
            if name not in ours and os.path.lexists(self.folder / name):
                self._set_aside(self.folder / name)
        # Until the last step, the list fits the old files as well as the new ones.
        both = {it: (known := self._listed[it]) and known + new.get(it, []) for it in ours}
        self._list(others | new | both)
        for name in ours:
            if name == self._files[0] or name not in new:
                (self.folder / name).unlink()
        for name in sorted(new, key=lambda it: it == self._files[0]):
            (draft / name).replace(self.folder / name)
        self._list(others | new)

    def _is_ours(self, name: str) -> bool:
        path, digests = self.folder / name, self._listed.get(name, [])
        return path.is_file() and (
            digests is None or (bool(digests) and file_digest(path) in digests)
        )

    def _list(self, files: dict[str, list[str] | None]) -> None:
        with replacing(self.folder / LIST) as draft:
            draft.write_text(json.dumps(_List(files=files).model_dump(), indent=1), "utf-8")
        self._listed = files

    @staticmethod
    def _set_aside(path: Path) -> None:
        names = (path.with_name(f"kept-{number}-{path.name}") for number in count(1))
        kept = path.rename(next(it for it in names if not os.path.lexists(it)))
        logging.getLogger("netsim").warning("%s was not netsim's, so it is now %s", path, kept.name)


@contextmanager
def claimed(folder: Path, files: Sequence[str], overwrite: bool | None) -> Iterator[Output]:
    """Hold a folder until the block ends. With `overwrite` None, the caller does the checking.

    A block inside another for the same folder gets the same Output, and checks nothing again.
    """
    for held in _held.get():
        if os.path.realpath(held.folder) == os.path.realpath(folder):
            yield held
            return
    with locked(folder / LOCK, folder):
        output = Output(folder, files)
        if overwrite is not None:
            output.require_free(overwrite)
        token = _held.set((*_held.get(), output))
        try:
            yield output
        finally:
            _held.reset(token)


def protect_inputs(inputs: Iterable[Path]) -> None:
    """Refuse to go on if a folder that is held would lose one of these, even one of netsim's."""
    paths = (it.folder / name for it in _held.get() for name in it.present())
    at_stake = {os.path.realpath(it): it for it in paths}
    for path in inputs if at_stake else ():
        if found := at_stake.get(os.path.realpath(path)):
            raise InputError(f"{found} is an input of this command; choose another folder")
