"""Messages on a pipe: four bytes of length, and then the content."""

from typing import IO


class TooLong(Exception):
    pass


def send(pipe: IO[bytes], content: bytes) -> None:
    pipe.write(len(content).to_bytes(4) + content)
    pipe.flush()


def receive(pipe: IO[bytes], limit: int = 2**32) -> bytes:
    header = pipe.read(4)
    length = int.from_bytes(header)
    if length > limit:
        raise TooLong
    content = pipe.read(length)
    if len(header) < 4 or len(content) < length:
        raise EOFError
    return content
