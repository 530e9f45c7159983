import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mail_writer import mail, minor_words, own_words

from lsa_search.sources.formats.mail.headers import Envelope
from lsa_search.sources.formats.mail.quotes import own_and_other_words
from lsa_search.sources.parts import Part, ReadOptions, read_part

OWN = "We will bring the rakes."
OLD = "The marquee arrives at nine."
HEADERS = "From: Desk <desk@example.org>\nSent: Monday, 4 March 2024\nTo: Yard\nSubject: Saturday"
WROTE = "On Mon, 4 Mar 2024 at 10:00, Desk <desk@example.org> wrote:"


def read(subject, body, **options):
    part = Part("", "a.eml", data=bytes(mail(subject, body, **options)))
    (document,) = read_part(part, ReadOptions())
    return document


@pytest.mark.parametrize(
    "body",
    [
        f"> {OLD}\n\n{OWN}",
        f"{OWN}\n\n{WROTE}\n\n> {OLD}\n>\n> > Older\n>> still",
        f"{OWN}\n\n{WROTE.replace('<', chr(10) + '<')}\n> {OLD}",
        f"{OWN}\n\n{WROTE}\n\n{OLD}",
        f"Am 04.03.2024 um 10:00 schrieb Desk:\n> {OLD}\n{OWN}",
        f"Desk writes:\n  Desk> {OLD}\n\n{OWN}",
        f"{OWN}\n\n2024/3/4 Desk <desk@example.org>\n\n> {OLD}",
        f"FD> {OLD}\n\n{OWN}",
        f"| {OLD}\n\n{OWN}",
        f"> {OLD} Please clear the lawn and the paths well before\nthen\n> and after.\n\n{OWN}",
        f"{OWN}\n\n-----Original Message-----\n{HEADERS}\n\n{OLD}",
        f"{OWN}\n\n{HEADERS}\n\n{OLD}\n\n{HEADERS}\n\nOlder",
        f"{OWN}\n\n*Von:* Desk\n*Gesendet:* Montag\n*An:* Yard\n*Betreff:* Saturday\n\n{OLD}",
        f"----- Original Message -----\n{HEADERS}\n\n> {OLD}\n\n{OWN}",
        f"{OWN}\n-- \nThe yard\n\n> {OLD}",
    ],
)
def test_quotes_in_plain_text(body):
    document = read("Re: Saturday", body)
    assert own_words(document) == OWN
    assert f"\n{OLD}" in minor_words(document)
    assert not re.search("^>", document.text, re.M)


@pytest.mark.parametrize(
    "quote",
    [
        f"<div class=gmail_quote><div>{WROTE}</div><blockquote class=gmail_quote>{OLD}",
        f"<div>Desk wrote:</div><blockquote type=cite>{OLD}<blockquote type=cite>Older",
        f"<BLOCKQUOTE><p>{OLD}</p></BLOCKQUOTE>",
        f"<div class=yahoo_quoted><div>Desk said</div><div>{OLD}</div></div>",
        f"<hr><div id=divRplyFwdMsg><b>{HEADERS.replace(chr(10), '<br>')}</b></div><p>{OLD}",
        f"<div class=gmail_signature>{OLD}</div>",
    ],
)
def test_quotes_in_html(quote):
    document = read("Re: Saturday", f"<div>{OWN}</div>{quote}".replace("<desk", ""), subtype="html")
    assert own_words(document) == OWN
    assert f"\n{OLD}" in minor_words(document)


def test_answers_between_quotes():
    markup = "<div class=gmail_quote><blockquote>When?</blockquote>Nine.<blockquote>Where?"
    for body, subtype in (
        ("> When?\nNine.\n> Where?\nHere.", "plain"),
        (f"{markup}</blockquote>Here.", "html"),
    ):
        assert own_words(read("Re: Saturday", body, subtype=subtype)) == "Nine.\n\nHere."


def test_a_blockquote_in_a_newsletter_is_its_own():
    document = read("News", f"<p>{OWN}<blockquote>{OLD}</blockquote>", subtype="html")
    assert own_words(document) == f"{OWN}\n\n{OLD}"


@pytest.mark.parametrize(
    "ending",
    [
        "-- \nThe yard\nOpen daily from nine, except when it rains.",
        "--\nThe yard",
        "\nKind regards,\nThe Yard\nHead of Lawns | 0123 456",
        "\nCafé Owner\nHigh Street",
        "\n- Café Q. Owner\n  owner@example.org",
        "\nCafé",
        "\nSent from my phone",
        f"{'_' * 47}\nYard mailing list\nyard@example.org\nhttps://example.org/listinfo/yard",
        "https://example.org/mailman/listinfo/yard",
        "-- \nThe yard\n\nTo unsubscribe, write to leave@example.org.",
        "\nThis email is confidential. If you are not the intended recipient, delete it.",
    ],
)
def test_signatures_and_footers(ending):
    document = read("Saturday", f"{OWN}\n{ending}")
    assert own_words(document) == OWN
    assert ending.strip() in minor_words(document)


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Error", "This fails:\n\n> library(MASS)\n> summary(x)\nError: no x\n\nWhy?"),
        ("Error", "It worked until 2019, and now R says:\n> library(MASS)\nError"),
        ("Build", "Run\n> make install\nand wait."),
        ("Re: Error", "Try\n\n> x <- c(1, 2)\n> mean(x)\n[1] 1.5"),
        ("Re: Error", "Try\n\n>>> import os\n>>> os.getcwd()\n'.'"),
        ("Re: Prices", "Here:\n| cup | 3 |\n| jug | 5 |"),
        ("Re: Lawn", "Well.\n\n>From what I hear it is dry."),
        ("Re: Train", "From: the coast\nTo: the hills\n\nIt takes an hour."),
        ("Lawn", f"{OWN}\n\nThanks,\nbut I have to say that it is too wet."),
        ("Lawn", f"{OWN}\n\nRegards,\nThe Yard\nPS bring gloves"),
        ("Lawn", f"{OWN}\nCafé opens at 9"),
        ("List", f"{OWN}\n\nHow do I unsubscribe from this mailing list?"),
        ("Notes", "First\n--\n" + "\n".join([OWN] * 30)),
    ],
)
def test_what_only_looks_like_a_quote_or_a_signature(subject, body):
    assert own_words(read(subject, body)) == body


@pytest.mark.parametrize("comment", ["", "See this."])
@pytest.mark.parametrize(
    "forwarded",
    [
        f"---------- Forwarded message ---------\n{HEADERS}\n\n{OLD}\n\n> Older",
        f"-----Original Message-----\n{HEADERS}\n\n{OLD}\n\n{HEADERS}\n\nOlder",
        "Begin forwarded message:\n\n" + re.sub("(?m)^", "> ", f"{HEADERS}\n\n{OLD}\n> Older"),
        f"> {OLD}\n> > Older",
    ],
)
def test_a_forward_says_what_it_forwards(comment, forwarded):
    document = read("Fwd: Saturday", f"{comment}\n\n{forwarded}")
    assert own_words(document) == f"{comment}\n\n{OLD}".strip()
    assert "Older" in minor_words(document)


def test_a_reply_without_words_of_its_own():
    document = read("Re: Saturday", f"> {OLD}")
    assert document.sections[0].start == 0
    assert document.text.startswith(f"Re: Saturday\n\n{OLD}")


LINES = [OWN, f"> {OLD}", ">> Older", "", "-- ", HEADERS, WROTE, "Regards,", "> f(x)", "_" * 20]
LINES += ["-----Original Message-----", "Begin forwarded message:", "To unsubscribe click here"]


@given(st.lists(st.sampled_from(LINES)), st.sampled_from(["Lawn", "Re: Lawn", "Fwd: Lawn"]))
def test_no_word_is_lost_or_doubled(lines, subject):
    body = "\n".join(lines)
    parted = own_and_other_words(body, Envelope(subject, "The Yard <a@b>", "", "", "", False))
    assert Counter(re.findall(r"\w+", " ".join(parted))) == Counter(re.findall(r"\w+", body))
