"""The subject and body of a raw mail. Other headers say how it was collected, which gives its class away."""

import re
from email import message_from_string
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

from featsieve.datasets.corpus.pages import looks_like_page, page_text
from featsieve.datasets.decoding import Decoded, decode_labelled

_BASE64 = re.compile(r"\s*[A-Za-z0-9+/]+={0,2}[ \t]*([\r\n]|$)")


def mail_text(data: bytes, encoding: str | None, skip_hidden: bool) -> Decoded:
    """`encoding` is that of the file. It does not apply to parts that are packed, as in base64."""
    # Latin-1 keeps each byte as it is, until the part that it belongs to is known.
    raw = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\r\n", b"\n")
    message = message_from_string(raw.decode("latin-1"))
    subject = [decode_labelled(piece, label, encoding) for piece, label in _subject_pieces(message)]
    bodies = _bodies(message, encoding, skip_hidden)
    text = "\n\n".join(["".join(piece.text for piece in subject), *(body.text for body in bodies)])
    pieces = bodies + subject
    return Decoded(text.strip(), pieces[0].encoding if pieces else "", sum(p.undecodable for p in pieces))


def _subject_pieces(message: Message) -> list[tuple[bytes, str | None]]:
    subject = re.sub(r"[\r\n]", "", message.get("subject", ""))
    try:
        pieces = decode_header(subject)
    except HeaderParseError:
        pieces = [(subject, None)]
    return [(text.encode("latin-1") if isinstance(text, str) else text, label) for text, label in pieces]


def _bodies(part: Message, encoding: str | None, skip_hidden: bool) -> list[Decoded]:
    if part.get_content_disposition() == "attachment":
        return []
    if not part.is_multipart():
        # A multipart without parts is a mail that was decoded after it arrived.
        is_text = part.get_content_maintype() in ("text", "multipart")
        return [_body(part, encoding, skip_hidden)] if is_text else []
    inner = (_bodies(each, encoding, skip_hidden) for each in part.get_payload() if isinstance(each, Message))
    if part.get_content_subtype() == "alternative":
        return next((bodies for bodies in inner if any(body.text.strip() for body in bodies)), [])
    return [body for bodies in inner for body in bodies]


def _body(part: Message, encoding: str | None, skip_hidden: bool) -> Decoded:
    # The library decodes only a bare name, with no space or comment after it.
    packing = re.split(r"[\s;(]", part.get("content-transfer-encoding", "").strip().lower())[0]
    if packing == "base64" and not _BASE64.match(str(part.get_payload())):
        packing = "8bit"  # it was unpacked after it arrived
    del part["content-transfer-encoding"]
    part["content-transfer-encoding"] = packing
    data, packed = part.get_payload(decode=True), packing in ("base64", "quoted-printable")
    label = part.get_content_charset() if packed or not encoding else None
    decoded = decode_labelled(data if isinstance(data, bytes) else b"", label, encoding)
    if part.get_content_subtype() == "html" or looks_like_page(decoded.text):
        return decoded._replace(text=page_text(decoded.text, skip_hidden))
    return decoded
