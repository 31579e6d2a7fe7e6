"""Writes a starting point for a user's own file."""

from pathlib import Path

from netsim.errors import InputError
from netsim.folders import PACKAGE


def new_controller(path: str | Path) -> None:
    """Write a short, working controller named MyController. No file is overwritten."""
    path = Path(path)
    if path.suffix != ".py" or path.stem == "netsim":
        raise InputError(f"{path}: name a Python file, such as my.py, and not netsim.py")
    name = "".join(char if char.isalnum() or char in " ._-" else "_" for char in path.name)
    text = (PACKAGE / "templates" / "controller.py").read_text("utf-8").replace("FILE", name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}); choose another") from None
