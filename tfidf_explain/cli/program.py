"""The program as a whole: finds the command, and turns every ending into an exit code."""

from __future__ import annotations

import atexit
import difflib
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click
from click.shell_completion import CompletionItem

from tfidf_explain import __version__
from tfidf_explain.api.keywords import keeping_flags
from tfidf_explain.cli.interrupts import INTERRUPTED, end_promptly_on_interrupt
from tfidf_explain.cli.options import Command
from tfidf_explain.cli.own_formula import EPILOG
from tfidf_explain.errors import InputError, TfidfExplainError

COMMANDS = (
    "explain",
    "score",
    "grid",
    "diff",
    "identify",
    "probe",
    "check",
    "weights",
    "formulas",
    "rules",
)
COULD_NOT_RUN, PIPE_CLOSED = 2, 141


class Program(Command, click.Group):
    """The group of commands. Without a command's name, the arguments are `explain`'s."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """The commands' names, in the order of the help."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A command, whose module is imported only now."""
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"tfidf_explain.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Supplies `explain` where no command is named, unless one seems mistyped."""
        if args and args[0] not in (*COMMANDS, "-h", "--help", "--version"):
            near = difflib.get_close_matches(args[0].lower(), COMMANDS, n=1, cutoff=0.7)
            is_word = args[0].isalpha() and not os.path.exists(args[0])  # noqa: PTH110
            if near and is_word and not ctx.resilient_parsing:
                raise InputError(
                    f"there is no command or file called {args[0]}.", f"did you mean {near[0]}?"
                )
            args = ["explain", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """The commands that start with what is typed, or else files."""
        # A shell offers either files or words, so commands come only once one is being typed.
        found = super().shell_complete(ctx, incomplete) if incomplete else []
        return found or [CompletionItem(incomplete, type="file")]


@click.group(
    cls=Program,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[COMMAND] CORPUS [ARGS]...",
    examples=(
        "corpus.txt --term không",
        "score corpus.txt --query 'red fox' -f sklearn -f rank_bm25",
        "diff corpus.txt sklearn \"gensim(smartirs='ltc')\"",
        "identify corpus.txt --saw 'không@5=0.755' --saw 'là@1=0.299'",
        "check corpus.txt",
    ),
    epilog=f"{EPILOG}\nExit codes: 0 nothing to report; 1 a difference, a failed check or no "
    "match; 2 could not run.",
)
@click.version_option(__version__, prog_name="tfidf-explain")
def program() -> None:
    """Tells you why two tf-idf numbers disagree. With no command, it runs explain."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs the command line and exits. With no `arguments`, the process is taken to be ours."""
    if arguments is None:
        _stand_in_for_closed_streams()
        end_promptly_on_interrupt()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The products here are small, and starting BLAS's threads takes longer than they do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # as fast, in a third less memory
    gc.set_threshold(200_000)  # imports and a sheet's rows make many objects, and no garbage
    atexit.register(gc.freeze)  # spares a last search for garbage, a tenth of a small run
    code = COULD_NOT_RUN
    with suppress(OSError):  # not even the error could be written
        code = _run(list(sys.argv[1:] if arguments is None else arguments))
    if code != INTERRUPTED:
        _settle_streams()
    sys.exit(code)


def _stand_in_for_closed_streams() -> None:
    """Python has None for a stream that was closed at the start, as by `>&-`."""
    if sys.stdout is None:  # like a pipe that nobody reads, since a result would be lost
        reading, writing = os.pipe()
        os.close(reading)
        sys.stdout = os.fdopen(writing, "w")
    for name, mode in (("stdin", "r"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))


def _settle_streams() -> None:
    """Output that cannot be written is dropped, or Python would fail on it again as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(arguments: list[str]) -> int:
    try:
        _complete_if_asked()
        with keeping_flags(), program.make_context("tfidf-explain", arguments) as context:
            code = program.invoke(context)
        sys.stdout.flush()
        return int(code or 0)
    except click.exceptions.Exit as exit:
        return exit.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return COULD_NOT_RUN
    except click.ClickException as error:
        where: Any = getattr(error, "ctx", None)
        return _fail(error.format_message(), f"see {where.command_path} -h" if where else "")
    except TfidfExplainError as error:
        return _fail(error.message, error.hint)
    except MemoryError:
        return _fail("ran out of memory.", "try --jobs 1, or shorter n-grams")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename or 'input or output failed'}: {error.strerror}.", "")
    except Exception:
        # Left to itself, Python would exit with 1, which a script would take for a finding.
        sys.excepthook(*sys.exc_info())
        return _fail("this is a fault in tfidf-explain.", "please report it, with the lines above")


def _complete_if_asked() -> None:
    if os.environ.get("_TFIDF_EXPLAIN_COMPLETE"):
        program.main([], "tfidf-explain")


def _fail(message: str, hint: str) -> int:
    from tfidf_explain.formula.values import readable_names
    from tfidf_explain.report.escaping import inert_in_logs, visible

    for label, colour, text in (("error", "red", message), ("help", "green", hint)):
        if text:
            head = (
                f"{label}:"
                if os.environ.get("NO_COLOR")
                else click.style(f"{label}:", colour, bold=True)
            )
            click.echo(f"{head} {inert_in_logs(visible(readable_names(text)))}", err=True)
    return COULD_NOT_RUN
