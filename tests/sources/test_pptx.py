from sample_files import (
    OFFICE,
    core_properties,
    outline_of,
    read_all,
    reasons,
    relationships,
    write_zip,
)

from lsa_search.sources.batches import read_path


def paragraph(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def shape(text, placeholder="", settings=""):
    kind = f'<p:ph type="{placeholder}"/>' if placeholder else ""
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr {settings}/><p:nvPr>{kind}</p:nvPr></p:nvSpPr>"
        f"<p:txBody>{paragraph(text)}</p:txBody></p:sp>"
    )


def slide(*shapes):
    return f"<p:sld {OFFICE}><p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld></p:sld>"


def write_pptx(path, slides, members=None):
    """The slides' files are numbered backwards, as after they were reordered."""
    names = [f"slides/slide{len(slides) - number}.xml" for number in range(len(slides))]
    ids = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    listing = f"<p:presentation {OFFICE}><p:sldIdLst>{ids}</p:sldIdLst></p:presentation>"
    return write_zip(
        path,
        {
            "ppt/presentation.xml": listing,
            "ppt/_rels/presentation.xml.rels": relationships(*(("slide", n) for n in names)),
            **{f"ppt/{name}": content for name, content in zip(names, slides, strict=True)},
            **(members or {}),
        },
    )


def test_a_slide_is_a_page_that_its_title_opens(tmp_path):
    margins = shape("Guild", "ftr") + shape("9", "sldNum")
    table = f"<a:tbl><a:tr><a:tc>{paragraph('cup')}</a:tc><a:tc>{paragraph('jug')}</a:tc></a:tr>"
    hidden = shape("no", settings='hidden="1"')
    slides = [
        slide(shape("Spring term"), shape("Kilns", "ctrTitle"), margins),
        slide(),
        slide(f"<p:grpSp>{shape('No title')}{hidden}</p:grpSp>"),
        slide(shape("Ware", "title"), f"{table}</a:tbl>", margins),
    ]
    members = {"docProps/core.xml": core_properties("Blue template")}
    (document,) = read_path(write_pptx(tmp_path / "a.pptx", slides, members))
    pages = ["Kilns\n\nSpring term\n\nGuild", "", "No title", "Ware\n\ncup\n\njug"]
    assert (document.layout, document.text.split("\f")) == ("pages", pages)
    assert outline_of(document) == [("Kilns", pages[0]), ("", pages[2]), ("Ware", pages[3])]
    assert (document.title, document.author, document.date) == ("Kilns", "A Potter", "2024-03-05")


def test_figures_notes_and_comments_are_on_their_slide(tmp_path):
    contents = {
        "diagramData": f"<data {OFFICE}><pt><t>{paragraph('Cycle')}</t></pt></data>",
        "chart": "<chart><strCache><pt><v>Sales</v></pt></strCache><numCache><v>4</v></numCache>"
        "</chart>",
        "notesSlide": slide(shape("Speak up", "body"), shape("2", "sldNum")),
        "comments": "<cmLst><cm><text>Check this</text></cm></cmLst>",
    }
    members = {f"ppt/{kind}.xml": content for kind, content in contents.items()}
    targets = [(kind, f"../{kind}.xml") for kind in contents]
    members["ppt/slides/_rels/slide1.xml.rels"] = relationships(*targets)
    path = write_pptx(tmp_path / "a.pptx", [slide(shape("One")), slide(shape("Two"))], members)
    assert read_path(path)[0].text == "One\fTwo\n\nCycle\n\nSales\n\nSpeak up\n\nCheck this"


def test_a_damaged_slide_costs_only_itself(tmp_path):
    write_pptx(tmp_path / "a.pptx", ["<p", slide(shape("Two"))])
    reading = read_all(tmp_path)
    assert (reading.documents[0].text, reasons(reading)) == ("\fTwo", ["slide 1 is damaged"])
