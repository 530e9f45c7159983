"""Mail, from its files to the results of the real command."""

from mail_writer import SENDER, SEPARATOR, attach, mail

ORIGINAL = "The marquee arrives at nine, so please clear the lawn. Lunch is soup in the hall."


def test_a_mailbox_is_searched_as_its_reader_sees_it(cli, write_files):
    reply = "Which soup?\n\n> The marquee arrives at nine\n> and the quokka at ten"
    mails = [
        mail("Saturday", ORIGINAL, {"Message-ID": "<1@example.org>"}),
        mail("Re: Saturday", reply, {"In-Reply-To": "<1@example.org>"}),
        attach(mail("Papers", "See the enclosure."), "lease.md", b"A *dehumidifier* is included."),
    ]
    mailbox = b"\n".join(SEPARATOR + bytes(message) for message in mails)
    cli("build", write_files({"Inbox": mailbox, "owls.txt": "Owls hunt voles at night."}))

    def matches(query):
        return [hit for hit in cli.json("search", query)["results"] if not hit["related"]]

    (first,) = matches("marquee")
    assert (first["title"], first["author"], first["date"]) == ("Saturday", SENDER, "2024-03-05")
    assert first["snippet"] == ORIGINAL
    (thread,) = matches("soup")
    assert {hit["title"] for hit in (thread, *thread["thread"])} == {"Saturday", "Re: Saturday"}
    assert [hit["title"] for hit in matches("quokka")] == ["Re: Saturday"]
    assert [hit["title"] for hit in matches("dehumidifier from:owner")] == ["lease.md in “Papers”"]
