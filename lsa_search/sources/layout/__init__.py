"""From printed pages to running text. The pages come from a PDF's text layer, or from OCR.

`pages.py` notes what the later steps need of one page while it is open. `assembly.py` then looks
at all the pages together, and makes a `Document`.
"""
