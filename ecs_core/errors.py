"""The errors that users see."""

import errno
from pathlib import Path


class EcsError(Exception):
    """Bad input or a refused request, shown as one line with no traceback."""

    def __init__(self, subject: object, cause: str, remedy: str) -> None:
        super().__init__(str(subject), cause, remedy)
        self.subject, self.cause, self.remedy = str(subject), cause, remedy

    def __str__(self) -> str:
        return " ".join(f"{self.subject}: {self.cause.rstrip('.')}. {self.remedy}".splitlines())


class ConflictError(EcsError):
    """An edit was made on labels that have changed since."""


class ForbiddenError(EcsError):
    """This viewer may not do or see that."""


class StorageError(EcsError):
    """The database could not be read or written. The same request may work later."""


class CancelledError(Exception):
    """The user stopped the work. Raised by a progress callback."""


def refuse_existing(*paths: Path) -> None:
    """No file is overwritten unasked."""
    for path in paths:
        if path.exists():
            raise EcsError(path, "it already exists", "Choose another place, or pass --overwrite.")


def explain(error: EcsError | OSError) -> EcsError:
    """The user's version of an error, whether it is ours or the file system's."""
    if isinstance(error, EcsError):
        return error
    remedy = _REMEDIES.get(error.errno or 0, "Check the path and try again.")
    return EcsError(error.filename or "file system", error.strerror or str(error), remedy)


_REMEDIES = {
    **dict.fromkeys(
        (errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some disk space and try again."
    ),
    **dict.fromkeys(
        (errno.EACCES, errno.EPERM, errno.EROFS), "Get access to it, or choose another place."
    ),
}
