"""The default stop list: words that only ever do grammatical work."""

_PURE = """
    an the this that these those each every either neither some any such both all another
    me my myself we our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    anybody anyone anything everybody everyone everything somebody someone something
    who whom whose which what when where why how whoever whatever whichever whenever wherever
    whereas whereby wherein whether there here
    about above across after against along among amongst around as at before below beside besides
    between beyond by during for from in into of off on onto out over per since than through
    throughout to toward towards under until unto up upon versus via with within without
    and or nor but if because although though unless while whilst so yet then thus hence therefore
    however moreover furthermore nevertheless also too very not no
    be is are was were been has have had having do does did could would shall should ought cannot
    's 're 've 'll 'd 'm n't can't won't shan't ain't
"""

# These are also spelled like content words: a tin can, vitamin A, the US, a coal mine. An entry
# with a tag leaves the untagged space alone, and drops just that use from the tagged one.
_BY_TAG = "a_dt i_prp am_vbp us_prp mine_prp well_uh can_md will_md may_md might_md must_md"

STOP_WORDS = (*_PURE.split(), *_BY_TAG.split())
