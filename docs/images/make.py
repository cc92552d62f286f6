"""Redraws the pictures in this folder. Needs the `test` extra, and chromium on PATH."""

import html
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

HERE = Path(__file__).resolve().parent
CELL = ["sample_corpora/vietnamese.txt", "--term", "không", "--doc", "5"]
SECTIONS = 6  # from the verdict to what each cause does
# Black, red, green, yellow, blue, magenta, cyan and white.
COLOURS = ["14181d", "f47067", "6fd09a", "e5b567", "5a9fe6", "c79bf2", "6cc7e0", "e3e7ec"]
PALETTE = [tuple(bytes.fromhex(colour)) for colour in COLOURS]
# Upright throughout, since the italic fallback font misplaces Vietnamese marks.
TERMINAL = """<style>span {{ font-style: normal !important }}</style>
<pre style="width: 80ch; margin: 0; padding: 20px 24px; border-radius: 10px;
font: 14px/1.35 'Liberation Mono', monospace;
color: {foreground}; background: {background}">PROMPT\n\n{code}</pre>"""


def output_of(*arguments):
    command = [sys.executable, "-m", "tfidf_explain", *arguments]
    environment = os.environ | {"FORCE_COLOR": "1", "NO_COLOR": "", "COLUMNS": "80", "TERM": "ansi"}
    return subprocess.check_output(command, cwd=HERE.parents[1], env=environment, encoding="utf-8")


def terminal_page():
    console = Console(record=True, file=io.StringIO())
    top = "\n\n".join(output_of(*CELL).split("\n\n")[:SECTIONS])
    console.print(Text.from_ansi(f"{top}\n\n..."), soft_wrap=True)
    theme = TerminalTheme(PALETTE[0], PALETTE[-1], PALETTE)
    page = console.export_html(theme=theme, code_format=TERMINAL, inline_styles=True)
    return page.replace("PROMPT", html.escape(" ".join(["$ tfidf-explain", *CELL])), 1)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(terminal_page())
    page.locator("pre").screenshot(path=HERE / "explain.png", omit_background=True)

    page = browser.new_page(viewport={"width": 960, "height": 1480})
    page.set_content(output_of("grid", *CELL, "--format", "html"))
    page.screenshot(path=HERE / "report.png")
