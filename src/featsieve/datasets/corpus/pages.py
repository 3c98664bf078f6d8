"""The visible text of a web page."""

import re
from collections import Counter
from math import inf

from featsieve.config.advice import setting
from featsieve.errors import InputError

# Browsers put a comment before the first tag of a page that they save.
_PAGE_START = re.compile(
    r"\s*(<\?xml[^>]*>\s*|<!--[^>]*>\s*){0,9}<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE
)
_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_INVISIBLE = ["script", "style", "noscript", "template", "svg", "iframe", "noembed", "noframes", "title"]
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# Other tags, such as <b>, may stand inside a word.
_BLOCKS = (
    "address,article,aside,blockquote,br,button,caption,dd,div,dt,figcaption,footer,form,h1,h2,h3,h4,h5,h6,"
    "header,hr,li,main,nav,option,p,pre,section,td,th"
)

_DEEPEST = 10_000  # the parser's time grows with the square of the depth
_TAG = re.compile(r"<(/?)([a-z][a-z0-9-]*+)(?=[\s/>])")
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_NEED_NO_END_TAG = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "wbr"),
    *("a", "dd", "dt", "li", "option", "p", "tbody", "td", "th", "tr"),
    *("circle", "line", "path", "polygon", "rect", "stop", "use"),
}


def looks_like_page(text: str) -> bool:
    return bool(_PAGE_START.match(text))


def declared_charset(data: bytes) -> str | None:
    found = _CHARSET.search(data, 0, 10_000)
    return found[1].decode() if found else None


def page_text(html: str, skip_hidden: bool, title_weight: int = 1) -> str:
    """The title and the meta keywords, `title_weight` times, then the body's blocks as paragraphs."""
    from selectolax.lexbor import LexborHTMLParser

    _check_depth(html)
    page = LexborHTMLParser(html)
    title, keywords = page.css_first("title"), page.css_first('meta[name="keywords" i]')
    heading = [title.text() if title else "", (keywords.attributes.get("content") or "") if keywords else ""]
    has_scripts = bool(page.css_first("script"))
    page.strip_tags(_INVISIBLE)
    if skip_hidden and page.body:
        # An element that holds most of the text is the article, which a script shows, as on WeChat's pages.
        most = len("".join(page.body.text().split())) / 2 if has_scripts else inf
        for node in reversed(page.css("body [hidden], body [style]")):  # inner ones first
            is_hidden = "hidden" in node.attributes or _HIDDEN_STYLE.search(node.attributes["style"] or "")
            if is_hidden and len("".join(node.text().split())) <= most:
                node.decompose()
    for block in page.css(_BLOCKS):
        block.insert_before("\0")  # the parser lets no NUL through, so it can mark the breaks
        block.insert_after("\0")
    blocks = heading * title_weight + (page.body.text().split("\0") if page.body else [])
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks)))


def _check_depth(html: str) -> None:
    if html.count("<") <= _DEEPEST:
        return
    unclosed: Counter[str] = Counter()
    depth, list_tag = 0, ""
    for closes, name in map(re.Match.groups, _TAG.finditer(_COMMENT.sub("", html).lower())):
        if name in ("li", "dd", "dt", "ul", "ol", "dl"):
            # An item ends the one before it, unless that is of the other kind of list.
            depth += not closes and {name, list_tag} in ({"li", "dd"}, {"li", "dt"})
            list_tag = name
        if name not in _NEED_NO_END_TAG and (unclosed[name] or not closes):
            unclosed[name] += -1 if closes else 1
            depth += -1 if closes else 1
        if depth > _DEEPEST:
            raise InputError(
                f"its HTML tags are nested more than {_DEEPEST:,} deep. "
                f"Remove the file, or set {setting('format', 'text')} to read it as plain text."
            )
