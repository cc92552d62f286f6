"""Reads the indented `value = description` lines that Lucene and Solr print."""

from __future__ import annotations

import re

from tfidf_explain.read.engine.model import Node, NodeMaker

NUMBER = r"(?:-?(?:\d{1,40}(?:[.,]\d{1,40})?(?:[eE][-+]?\d{1,3})?|Infinity)|NaN)"
_NODE = re.compile(rf"(?m)^( *+)({NUMBER}) = (.*)")
# As `println("explain: " + explanation)` leaves the first line.
_LABELLED_ROOT = re.compile(
    rf"(?m)^( *+)(?!{NUMBER} = )(\S.{{0,200}}?[\s:>\"])(?<!\n)"
    rf"({NUMBER} = .{{0,500}}(?:of:|\(s\)) *\n)(?=\1 +{NUMBER} = )"
)
_FLAG = re.compile(r"\((NON-)?MATCH\) *")
# What tells a whole explanation of one line from prose such as "2.2 = k1 + 1".
_STANDS_ALONE = re.compile(r"(?i)\S+:\S|ConstantScore|no match|not a match|failure to|.*(of|m):$")


def split_trees(text: str, maker: NodeMaker) -> list[Node | str]:
    """The explanations in a text, and the other text around them, in order."""
    if not _NODE.search(text):
        return [text]
    text = _LABELLED_ROOT.sub(r"\1\2\n\1\3", text)
    parts: list[Node | str] = []
    open_nodes: list[tuple[int, Node]] = []
    end = 0
    for line in _NODE.finditer(text):
        indent, between, end = len(line[1]), text[end + bool(end) : line.start()], line.end()
        if _continues(open_nodes, indent, between):
            if between.strip():  # a description of several lines, as Lucene 4 to 7 print
                open_nodes[-1][1].description += "\n" + between.strip()
            while open_nodes[-1][0] >= indent:
                open_nodes.pop()
        else:
            parts.append(between)
            open_nodes = []
        flag = _FLAG.match(line[3])
        description = line[3][flag.end() if flag else 0 :].strip()
        is_match = not (flag and flag[1])
        node = maker.make(line[2].replace(",", "."), description, len(open_nodes), is_match)
        if open_nodes:
            open_nodes[-1][1].details.append(node)
        else:
            parts.append(node)
        open_nodes.append((indent, node))
    parts.append(text[end:])
    return [part for part in parts if isinstance(part, str) or _is_explanation(part)]


def _continues(open_nodes: list[tuple[int, Node]], indent: int, between: str) -> bool:
    if not open_nodes or indent <= open_nodes[0][0]:
        return False
    if not between or any(indent == level for level, _ in open_nodes):
        return True
    level, last = open_nodes[-1]
    is_wrapped = bool(between.partition("\n")[0].strip()) or between.lstrip().startswith(")")
    return indent > level and (is_wrapped or last.description.endswith(":"))


def _is_explanation(root: Node) -> bool:
    return bool(root.details or not root.is_match or _STANDS_ALONE.match(root.description))
