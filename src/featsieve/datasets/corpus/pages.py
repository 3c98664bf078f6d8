"""The visible text of a web page."""

import re

_PAGE_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_INVISIBLE = ["script", "style", "noscript", "template", "svg", "iframe", "noembed", "noframes", "title"]
# Other tags, such as <b>, may stand inside a word.
_BLOCKS = (
    "address,article,aside,blockquote,br,button,caption,dd,div,dt,figcaption,footer,form,h1,h2,h3,h4,h5,h6,"
    "header,hr,li,main,nav,option,p,pre,section,td,th"
)


def looks_like_page(text: str) -> bool:
    return bool(_PAGE_START.match(text))


def page_text(html: str, title_weight: int = 1) -> str:
    """The title and the meta keywords, `title_weight` times, then the body's blocks as paragraphs."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    title, keywords = page.css_first("title"), page.css_first('meta[name="keywords" i]')
    heading = [title.text() if title else "", (keywords.attributes.get("content") or "") if keywords else ""]
    page.strip_tags(_INVISIBLE)
    for block in page.css(_BLOCKS):
        block.insert_before("\0")  # the parser lets no NUL through, so it can mark the breaks
        block.insert_after("\0")
    blocks = heading * title_weight + (page.body.text().split("\0") if page.body else [])
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks)))
