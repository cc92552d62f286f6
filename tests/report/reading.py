"""Reads reports back as their consumers would."""

import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

# What a Markdown report may turn into.
OWN_TAGS = {"p", "h3", "hr", "blockquote", "pre", "code", "strong"}
OWN_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
# What GitHub makes something of after parsing, anywhere outside code.
GITHUB_EXTRAS = re.compile(r"@\w|#\d|:\w+:|://|www\.|\$")
OWN_MATHS = re.compile(r"\$(?:[^$]* = [^$]*|\\[^$]*)\$")


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.outside_code = [], set(), "", ""
        self._in_code = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        self._in_code |= tag == "code"

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"

    def handle_data(self, data):
        self.text += data
        self.outside_code += " " if self._in_code else data


def parse_markdown(source):
    return Parsed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))
