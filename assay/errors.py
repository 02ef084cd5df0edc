"""Failures that a user can act on. Each message is one line: the cause, then the next step."""


class AssayError(Exception):
    """Shown as one line, without a traceback."""

    def __reduce__(self) -> tuple[object, ...]:
        """An error is pickled on its way from a worker, and a subclass's arguments are not its message."""
        return _restored, (type(self), self.args), self.__dict__


def _restored(kind: type[AssayError], args: tuple[object, ...]) -> AssayError:
    return kind.__new__(kind, *args)


class UsageError(AssayError):
    """The command's arguments or the settings make no sense."""


class NotFoundError(AssayError):
    """The service answered, and the thing is absent or closed to us. Asking again will not help."""


class UnreadableError(AssayError):
    """The bytes are here but cannot be read, or are past a stated limit."""


class TransientError(AssayError):
    """A failure that a retry might mend. It never means that the thing does not exist."""

    worth_waiting = True
    """Whether to retry within this run, after a pause."""
    call = ""
    """The hash of the model call that it left unanswered, if it did."""


class FetchError(TransientError):
    """A source's host failed or could not be reached."""


class ModelError(TransientError):
    """A model's endpoint failed, or the model gave no usable reply."""


class ReplyError(ModelError):
    """The model answered twice and neither reply could be used. Waiting will not help."""

    worth_waiting = False


class TooLongError(ReplyError):
    """The prompt does not fit the model, or its reply was cut off. Half the input may do."""


class ModelAccessError(AssayError):
    """The provider refused the key or does not know the model. It stops the run."""


class BudgetError(AssayError):
    """The next call would pass the run's cap. It stops the run, and a larger cap resumes it."""
