"""The subject and body of a raw mail. Other headers say how it was collected, which gives its class away."""

import re
from email import message_from_string
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

from chardet.registry import lookup_encoding

from featsieve.datasets.corpus.pages import looks_like_page, page_text
from featsieve.datasets.decoding import CHINESE, UNRECOGNISED, Decoded, codec_name, decode

_BASE64 = re.compile(r"\s*[A-Za-z0-9+/]+={0,2}[ \t]*(\r?\n|$)")
_LABELS = {"x-gbk": "gbk", "gb_2312-80": "gbk", "cn-gb": "gbk", "x-euc-cn": "gbk"}
# What mailers write when they were told nothing.
_DEFAULT_LABELS = ("iso8859-1", "cp1252", "utf-8")


def mail_text(data: bytes, encoding: str | None) -> Decoded:
    # Latin-1 keeps each byte as it is, until the part that it belongs to is known.
    message = message_from_string(data.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))
    subject = [_decode(piece, label, encoding) for piece, label in _subject_pieces(message)]
    bodies = _bodies(message, encoding)
    text = "\n\n".join(["".join(piece.text for piece in subject), *(body.text for body in bodies)])
    pieces = bodies + subject
    return Decoded(text.strip(), pieces[0].encoding if pieces else "", sum(p.undecodable for p in pieces))


def _subject_pieces(message: Message) -> list[tuple[bytes, str | None]]:
    subject = re.sub(r"\r?\n", "", message.get("subject", ""))
    try:
        pieces = decode_header(subject)
    except HeaderParseError:
        pieces = [(subject, None)]
    return [(text.encode("latin-1") if isinstance(text, str) else text, label) for text, label in pieces]


def _bodies(part: Message, encoding: str | None) -> list[Decoded]:
    if part.get_content_disposition() == "attachment":
        return []
    if not part.is_multipart():
        # A multipart without parts is a mail that was decoded after it arrived.
        return [_body(part, encoding)] if part.get_content_maintype() in ("text", "multipart") else []
    inner = (_bodies(each, encoding) for each in part.get_payload() if isinstance(each, Message))
    if part.get_content_subtype() == "alternative":
        return next((bodies for bodies in inner if any(body.text.strip() for body in bodies)), [])
    return [body for bodies in inner for body in bodies]


def _body(part: Message, encoding: str | None) -> Decoded:
    raw = str(part.get_payload())
    if "base64" in part.get("content-transfer-encoding", "").lower() and not _BASE64.match(raw):
        del part["content-transfer-encoding"]
    data = part.get_payload(decode=True)
    decoded = _decode(data if isinstance(data, bytes) else b"", part.get_content_charset(), encoding)
    if part.get_content_subtype() == "html" or looks_like_page(decoded.text):
        return decoded._replace(text=page_text(decoded.text))
    return decoded


def _decode(data: bytes, label: str | None, encoding: str | None) -> Decoded:
    """A part's charset is often wrong, so it is a candidate and no more."""
    named = codec_name(lookup_encoding(_LABELS.get(label, label)) or "utf-8") if label else "utf-8"
    if named in _DEFAULT_LABELS:
        return decode(data, encoding, (*CHINESE, named), "utf-8" if label == "utf-8" else UNRECOGNISED)
    return decode(data, encoding, ("utf-8", "gb18030", named), default=named)
