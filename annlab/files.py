"""Writing a file so that a crash cannot leave half of it."""

import os
import uuid
from pathlib import Path


def write_whole(path: Path, content: bytes, durable: bool = True) -> None:
    """Write beside `path`, then rename: a reader finds the old content or the new, never a mix.

    If it is `durable`, that holds after a power cut too. What can be made again needn't wait.
    """
    if not path.parent.is_dir():
        raise FileNotFoundError(f"can't write {path}: there is no folder {path.parent}")
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
