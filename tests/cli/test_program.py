"""Exit codes, errors, output files, help and completion."""

import io
import json
import os
import pty
import resource
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT, VIETNAMESE, run_main, zipf_documents
from tfidf_explain.cli import progress
from tfidf_explain.cli.program import COMMANDS

PROGRAM = [sys.executable, "-m", "tfidf_explain"]


def environment(**more):
    return {**os.environ, "PYTHONPATH": str(ROOT), **more}


def run_python(code, *arguments, **keywords):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment(), **keywords)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_bytes(VIETNAMESE.read_bytes())
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("c.txt", 0),
        ("-t là c.txt --verify", 0),
        ("explain c.txt -t absent", 0),
        ("grid c.txt", 0),
        ("weights c.txt", 0),
        ("formulas spark", 0),
        ("diff c.txt sklearn TfidfVectorizer()", 0),
        ("diff c.txt sklearn textbook", 1),
        ("diff c.txt sklearn textbook --atol 1", 0),
        ("--version", 0),
    ],
)
def test_exit_codes(arguments, expected, capsys):
    code, out, err = run_main(capsys, *arguments.split())
    assert (code, bool(out), err) == (expected, True, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "missing.txt"),
        ("empty.txt", "empty.txt"),
        ("binary.txt", "binary.txt"),
        ("cut.json", "cut.json"),
        ("short.txt -f sklearn", "empty vocabulary"),
        ("explain", "CORPUS"),
        ("c.txt --trem là", "--term"),
        ("c.txt --term", "--term"),
        ("c.txt --doc 6", "from 1 to 5"),
        ("c.txt --doc first", "no document 'first'"),
        ("c.txt --format yaml", "--format"),
        ("c.txt --jobs 0", "--jobs"),
        ("c.txt --encoding klingon", "klingon"),
        ("c.txt --n-docs 9", "--counts"),
        ("c.txt --counts c.txt", "not both"),
        ("c.txt -f sklern", "did you mean sklearn?"),
        ("c.txt -f sklearn(token_pattern='[')", "not a valid pattern"),
        ("c.txt -f sklearn(min_df=3,max_df=2)", "max_df"),
        ("c.txt -f sklearn(fit='missing.txt')", "fit: "),
        ("c.txt -o out.pdf", "--format"),
        ("c.txt -o nowhere/out.json", "cannot write"),
        ("c.txt -o . --format json", "cannot write"),
        ("diff c.txt sklearn", "CORPUS A B"),
        ("diff c.txt sklearn gensim --rtol nan", "rtol"),
        ("grid c.txt -t khong", "did you mean không?"),
        ("formulas nothing", "no formula called nothing"),
        ("dif c.txt a b", "did you mean diff?"),
        ("Explian c.txt", "did you mean explain?"),
    ],
)
def test_bad_input_gets_one_message(arguments, message, folder, capsys):
    files = {"empty.txt": b"", "binary.txt": b"\0\xff", "cut.json": b'["a', "short.txt": b"a b"}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    code, out, err = run_main(capsys, *arguments.split())
    assert (code, out) == (2, "")
    assert [line.split(":")[0] for line in err.splitlines()] in (["error"], ["error", "help"])
    assert message in err


def test_a_blank_scheduler_is_refused_before_dask_sees_it(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, _, err = run_main(capsys, "c.txt", "--scheduler", "")
    assert (code, "address" in err) == (2, True)


def test_standard_input_and_blank_lines(capsys, monkeypatch):
    for flags, expected in (([], (2, 1)), (["--keep-blank"], (3, 0))):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"aa bb\n\nbb\n")))
        read = json.loads(run_main(capsys, "-", "--format", "json", *flags)[1])["corpus"]
        assert (read["documents"], read["skipped"]) == expected


@pytest.mark.parametrize(
    "arguments",
    [
        "c.txt -o c.txt",
        "c.txt -o link.txt",
        "weights . -o inside.json",
        f"weights {VIETNAMESE} -f sklearn(fit='c.txt') -o ./c.txt",
        f"diff {VIETNAMESE} sklearn c.txt -o c.txt",
    ],
)
def test_an_input_is_never_overwritten(arguments, folder, capsys):
    (folder / "link.txt").symlink_to("c.txt")
    code, _, err = run_main(capsys, *arguments.split())
    assert (code, (folder / "c.txt").read_bytes()) == (2, VIETNAMESE.read_bytes())
    assert "also an input" in err or "inside the folder" in err


def test_output_may_go_in_a_folder_named_like_the_formula(folder, capsys):
    (folder / "spark").mkdir()
    assert run_main(capsys, "weights", "c.txt", "-f", "spark", "-o", "spark/w.csv")[0] == 0


def test_output_is_replaced_whole_or_not_at_all(folder, capsys, monkeypatch):
    def fill_the_disk(weights, file):
        file.write(b"doc,term")
        raise OSError(28, "No space left on device")

    (out := folder / "w.csv").write_text("old")
    out.chmod(0o600)
    with monkeypatch.context() as patch:
        patch.setattr("tfidf_explain.report.export.write_csv", fill_the_disk)
        assert run_main(capsys, "weights", "c.txt", "-o", out)[0] == 2
    assert (out.read_text(), {each.name for each in folder.iterdir()}) == (
        "old",
        {"c.txt", "w.csv"},
    )
    assert run_main(capsys, "weights", "c.txt", "-o", out)[:2] == (0, "")
    assert (out.read_bytes()[:4], out.stat().st_mode & 0o777) == (b"doc,", 0o600)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_opens_with_examples(command, capsys):
    code, out, _ = run_main(capsys, *command.split(), "-h")
    assert (code, out.splitlines()[0]) == (0, "Examples:")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("di", "plain,diff"),
        ("c.t", "file,c.t"),
        ("grid c.", "file,c."),
        ("c.txt -f sk", "plain,sklearn\nplain,sklearn_hashing"),
        ("c.txt --ver", "plain,--verify"),
        ("diff c.", "file,c."),
        ("diff s", "file,s"),
        ("diff c.txt gensim_", "plain,gensim_bm25"),
        ("diff --counts c.txt gensim_", "plain,gensim_bm25"),
        ("formulas wek", "plain,weka"),
    ],
)
def test_completion(words, expected, capsys, monkeypatch):
    monkeypatch.setenv("_TFIDF_EXPLAIN_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"tfidf-explain {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    assert run_main(capsys)[:2] == (0, f"{expected}\n")


def test_each_command_imports_only_what_it_needs():
    code = """if True:
        import sys
        from tfidf_explain.cli.program import COMMANDS, _run
        def check(commands, *unwanted):
            for command in commands:
                assert _run(command.split()) in (0, 1), command
                assert not sys.modules.keys() & unwanted, command
        check(["-h", *(f"{name} -h" for name in COMMANDS)], "numpy", "rich")
        check(["c.txt", "c.txt -t khong -t là", "grid c.txt", "formulas"], "pandas", "sklearn")
        writing = [f"weights c.txt -o w.{ending}" for ending in ("json", "csv", "npz")]
        check(["diff c.txt spark_hashing sklearn(ngram_range=(1,2))", *writing], "pandas")
    """
    done = run_python(code)
    assert done.returncode == 0, done.stderr


def test_limits_are_enforced_under_a_cap_on_memory_and_processor():
    code = """if True:
        import sys
        from tfidf_explain.cli.program import _run
        for formula in (
            "sklearn(ngram_range=(1, 1000000000))",
            "custom(" * 100000 + "sklearn" + ")" * 100000,
            "sklearn(vocabulary=" + "[" * 100000 + "]" * 100000 + ")",
            "sklearn(min_df=" + "-" * 1000000 + "1)",
            "sklearn(min_df=" + "1+" * 500000 + "1)",
            "a." * 500000 + "sklearn()",
            "sklearn(min_df=9**9**9)",
            "sklearn(token_pattern='" + "(?:" * 100000 + ")" * 100000 + "')",
            "textbook(tf='" + "log(" * 100 + "count" + ")" * 100 + "')",
            "textbook(tf='" + "1+" * 100000 + "1')",
            "x" * 5000000,
        ):
            assert _run(["c.txt", "-f", formula]) == 2, formula[:30]
    """

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    done = run_python(code, preexec_fn=cap)
    assert done.returncode == 0, done.stderr[-500:]
    assert "Traceback" not in done.stderr
    assert "out of memory" not in done.stderr
    assert len(done.stderr) < 5000


def test_an_ascii_locale(folder):
    for name in ("văn bản.txt", "tập.txt"):
        (folder / name).write_bytes(VIETNAMESE.read_bytes())
    formulas = ["-f", "textbook", "-f", "sklearn(fit='tập.txt')"]
    done = subprocess.run(
        [*PROGRAM, "văn bản.txt", "-t", "không", *formulas, "-o", "kết quả.txt"],
        env=environment(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0"),
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    report = (folder / "kết quả.txt").read_text(encoding="utf-8")
    assert all(each in report for each in ("không in document 5", "0.755222", "văn bản.txt"))


@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C"])
def test_it_ends_quietly(ending, folder):
    (folder / "big.txt").write_text("\n".join(zipf_documents(5000)), encoding="utf-8")
    with subprocess.Popen(
        [*PROGRAM, "weights", "big.txt", "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.read(1)  # the rest does not fit in the pipe, so it is still writing
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 130 if ending == "Ctrl-C" else 141)


BUSY = """if True:
    import os, re, sys, time
    from tfidf_explain.analysis import tokenizers
    from tfidf_explain.cli import main
    from tfidf_explain.report import export

    def announcing(function):
        return lambda *arguments: (os.write(1, b"!"), function(*arguments))[1]

    def stuck_in_c(weights, file):
        import hashlib
        file.write(b"doc,term")
        announcing(hashlib.pbkdf2_hmac)("sha256", b"", b"", 2**31 - 1)

    in_python = tokenizers._in_python
    tokenizers._in_python = lambda cut, *rest: in_python(announcing(cut), *rest)
    export.write_csv = stuck_in_c
    main()
"""


@pytest.mark.parametrize("formula", [r"sklearn(token_pattern=r'(?:\w+\s?)+\.')", "sklearn"])
def test_ctrl_c_stops_work_that_would_never_end_and_leaves_the_output_alone(formula, folder):
    (folder / "big.txt").write_text("many words and never a full stop at the end of them\n" * 30000)
    (folder / "w.csv").write_text("old")
    with subprocess.Popen(
        [sys.executable, "-c", BUSY, "weights", "big.txt", "-j", "2", "-f", formula, "-o", "w.csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.read(1) == b"!"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.2)
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (130, b"")
        finally:
            process.kill()
    assert {each.name for each in folder.iterdir()} == {"c.txt", "big.txt", "w.csv"}
    assert (folder / "w.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("c.txt >&-", 141),
        ("--help >&-", 141),
        ("weights c.txt -o w.csv >&- 2>&-", 0),
        ("missing.txt 2>&-", 2),
        ("- <&-", 2),
        pytest.param(
            "c.txt >/dev/full",
            2,
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full"),
        ),
    ],
)
def test_a_closed_or_full_stream_gives_no_traceback(arguments, expected):
    script = f'exec "$@" {arguments}'
    done = subprocess.run(
        ["sh", "-c", script, "sh", *PROGRAM], capture_output=True, text=True, env=environment()
    )
    assert done.returncode == expected
    assert all(line.startswith(("error:", "help:")) for line in done.stderr.splitlines())


def test_progress_goes_to_a_terminal_only(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert run_main(capsys, "c.txt")[2] == ""
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", 0) as shown, os.fdopen(terminal, "w", encoding="utf-8") as stderr:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", stderr)
            with progress.showing_progress() as report:
                report("Counting", 0.5)
                seen = b""
                while b"Counting" not in seen:
                    seen += shown.read(4096)
        assert b"50%" in seen + shown.read(4096)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("command", ["", "explain", "score", "grid", "diff", "weights"])
def test_help_shows_how_to_write_a_formula(command, capsys):
    assert "tf='count / length'" in run_main(capsys, *command.split(), "--help")[1]
