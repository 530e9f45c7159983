import base64

import pytest
from mail_writer import RECIPIENT, SENDER, SEPARATOR, mail, minor_words, own_words
from sample_files import read_all, reasons, write

from lsa_search.schema import Document, Section
from lsa_search.sources.batches import read_path

INVITATION = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY;LANGUAGE=en:Firing\nLOCATION:Back yard\\, by the\n"
    "  shed\nDESCRIPTION:Glaze day\\n\nBEGIN:VALARM\nDESCRIPTION:REMINDER\nEND:VALARM\n"
    "END:VEVENT\nEND:VCALENDAR\n"
)


@pytest.fixture
def read(tmp_path):
    """The first document of a mail."""
    return lambda content: read_path(write(tmp_path / "a.eml", content))[0]


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
def test_mail(read, charset, encoding):
    headers = {"Cc": '"Desk, Front" <desk@example.org>', "Message-ID": "<1@example.org>"}
    message = mail("Café plans", "Meet in Łódź", headers, charset=charset, cte=encoding)
    recipients = f"{RECIPIENT}, Desk, Front <desk@example.org>"
    assert read(bytes(message)) == Document(
        "a.eml",
        f"Meet in Łódź\n\n{SENDER}\n{recipients}",
        "Café plans",
        date="2024-03-05",
        author=SENDER,
        recipients=recipients,
        thread="1@example.org",
        format="eml",
        sections=(Section(len("Meet in Łódź\n\n"), minor=True),),
    )


@pytest.mark.parametrize("sender", ["desk@example.org (Desk)", "desk at example.org (Desk)"])
def test_sender_as_archives_write_it(read, sender):
    assert read(f"From: {sender}\n\nHello").author == "Desk <desk@example.org>"


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("=?iso-8859-1?q?=93Caf=E9=94?= plans", "“Café” plans"),
        ("=?GB2312?B?1uzpRrv5?=", "朱镕基"),
        ("=?ks_c_5601-1987?b?jGO55g==?=", "똠방"),
        ("Łódź =?utf-8?q?caf=C3?=\n =?utf-8?q?=A9_plans?= C:\\users", "Łódź café plans C:\\users"),
        ("=?utf-8?b?a?= =?", "=?utf-8?b?a?= =?"),
    ],
)
def test_encoded_words_follow_the_same_labels_as_bodies(read, header, subject):
    assert read(f"Subject: {header}\n\nHello").title == subject


def test_the_html_alternative_is_preferred_unless_it_is_empty(read):
    for markup, expected in (("<p>Glaze day</p>", "Glaze day"), ("<img src=a>", "Plain")):
        message = mail("Plans", "Plain")
        message.add_alternative(markup, subtype="html")
        assert own_words(read(bytes(message))) == expected


def test_a_picture_as_the_last_alternative(read):
    message = mail("Plans", "Glaze day")
    message.add_alternative(b"\0\1", maintype="image", subtype="png", filename="kiln.png")
    document = read(bytes(message))
    assert own_words(document) == "Glaze day"
    assert "kiln.png" in minor_words(document)


def test_an_invitation_adds_what_the_body_does_not_say(read):
    message = mail("Plans", "Glaze day")
    message.add_alternative(INVITATION, subtype="calendar")
    words = own_words(read(bytes(message)))
    assert words == "Glaze day\n\nFiring\n\nBack yard, by the shed"


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("; format=flowed; delsp=yes", "porcelain cup\nFrom here"),
        ('; Format="Flowed"; DelSp="Yes"', "porcelain cup\nFrom here"),
        ("; format=flowed", "porce lain  cup\nFrom here"),
        ("", "porce \nlain  \ncup\n From here"),
    ],
)
def test_flowed_text(read, parameters, expected):
    content = f"Content-Type: text/plain{parameters}\n\nporce \nlain  \ncup\n From here\n"
    assert read(content).text == expected


def test_flowed_quotes_and_signatures_stay_apart(read):
    headers = "Subject: Re: Cups\nContent-Type: text/plain; format=flowed; delsp=yes\n\n"
    document = read(f"{headers}> por \n> celain \nYes. \n-- \nThe potter\n")
    assert own_words(document) == "Yes."
    assert "porcelain" in minor_words(document)


def test_armour_is_left_out(read):
    body = (
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\nGlaze day\n"
        "-----BEGIN PGP SIGNATURE-----\nVersion: a-1\n\niD8DBQE9\n-----END PGP SIGNATURE-----\n"
    )
    assert read(f"Subject: Plans\n\n{body}").text == "Glaze day"


def thread_index(conversation, replies):
    return base64.b64encode(conversation.ljust(22, b"\1") + bytes(5 * replies)).decode()


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("Message-ID: <1@a>", "Message-ID: <3@a>\nReferences: <1@a>\n <2@a>", True),
        ("References: <1@a> <2@a>", "References: <1@a> <3@a>", True),
        ("Message-ID: <2@a>\nIn-Reply-To: <1@a>", "In-Reply-To: <2@a>", True),
        ("Message-ID: 1@a", "In-Reply-To: <1@a>; from desk@a on Monday", True),
        ("Message-ID: <1@a>", "In-Reply-To: Message from Desk <desk@a> of Monday <1@a>", True),
        (f"Thread-Index: {thread_index(b'a', 0)}", f"Thread-Index: {thread_index(b'a', 2)}", True),
        (f"Thread-Index: {thread_index(b'a', 0)}", f"Thread-Index: {thread_index(b'b', 0)}", False),
        ("Message-ID: <1@a>", "Message-ID: <2@a>", False),
        ("Message-ID: <>", "Message-ID: <>", False),
        ("In-Reply-To: Message from Desk <desk@a>", "In-Reply-To: Note from Desk <desk@a>", False),
    ],
)
def test_threads(read, first, second, joined):
    one, other = (read(f"Subject: Plans\n{headers}\n\nWords").thread for headers in (first, second))
    assert bool(set(one.split()) & set(other.split())) == joined


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_mail_saved_by_an_editor(tmp_path, encoding):
    content = "SUBJECT: Café\r\nContent-Type: text/plain; charset=nonsense\r\n\r\nCrème\r\n"
    (document,) = read_path(write(tmp_path / "a.eml", content.encode(encoding)))
    assert (document.title, document.text) == ("Café", "Crème")


@pytest.mark.parametrize("newline", ["\r", "  \r\n"])
def test_soft_line_breaks_with_any_line_end(tmp_path, newline):
    end = newline.strip(" ")
    content = f"Content-Transfer-Encoding: quoted-printable{end}{end}porce={newline}lain cup"
    assert read_path(write(tmp_path / "a.eml", content))[0].text == "porcelain cup"


def test_unreadable_mail(tmp_path):
    write(tmp_path / "a.eml", "just some words")
    write(tmp_path / "b.eml", "Content-Type: multipart/encrypted; boundary=x\n\n--x\n\nzz\n--x--")
    assert reasons(read_all(tmp_path)) == ["is not an e-mail: it has no headers", "is encrypted"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("size", [16, 1 << 20])
def test_mbox(tmp_path, size, newline):
    start = "From a@example.org Tue Mar  5 09:30:00 2024\n"
    content = f"{start}Subject: One\n\n>From here\nFrom there\non\n\n{start}Subject: Two\n\nEnd\n"
    write(tmp_path / "Inbox.mbox/mbox", content.replace("\n", newline))
    assert read_all(tmp_path, size=size).documents == [
        Document("Inbox.mbox/mbox:1", "From here\nFrom there\non", "One", line=1, format="mbox"),
        Document("Inbox.mbox/mbox:8", "End", "Two", line=8, format="mbox"),
    ]


def test_a_paragraph_that_starts_like_a_separator(tmp_path):
    content = SEPARATOR + b"Subject: One\n\nFrom here on, be careful.\nNote: it is hot\n"
    (document,) = read_path(write(tmp_path / "a.mbox", content))
    assert document.text.endswith("it is hot")


def test_mail_that_thunderbird_has_deleted(tmp_path):
    flags = [("0001", "00000000"), ("0009", "00000000"), ("0001", "00200000"), ("0003", "10000000")]
    content = "".join(
        f"From \r\nX-Mozilla-Status: {status}\r\nX-Mozilla-Status2: {more}\r\n"
        f"Subject: {number}\r\n\r\nX-Mozilla-Status: 0008\r\n"
        for number, (status, more) in enumerate(flags)
    )
    assert [mail.title for mail in read_path(write(tmp_path / "a.mbox", content))] == ["0", "3"]
