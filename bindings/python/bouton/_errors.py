"""What bouton raises."""


class Error(Exception):
    """The base of bouton's exceptions."""


class InputError(Error, ValueError):
    """The rules, a position, an expression or an option is wrong.

    Where the fault is in a text, the message shows it marked, and `line` and `column` count from 1.
    For text with two readings, `replacement` keeps the one of version 0.1, if it is put in place of
    the `length` characters there.
    """

    def __init__(
        self,
        message: str,
        line: int | None = None,
        column: int | None = None,
        length: int | None = None,
        replacement: str | None = None,
    ) -> None:
        super().__init__(message)
        self.line = line
        self.column = column
        self.length = length
        self.replacement = replacement


class LimitError(Error):
    """The question is sound, but beyond a limit. The message says which, and what raises it."""


class InputWarning(UserWarning):
    """Never issued, since doubtful text is an `InputError`. A filter may still name it."""
