"""English cues."""

from medsem.reviews.cues import Cues

_NOT = r"(?:not|never|\w+n't|(?:did|do|does|have|has|had|was|is)nt)"
_FILLER = (
    r"(?:(?:any|more|real|major|bad|serious|noticeable|significant|further|other|the|a|an|that|those|of|usual|awful"
    r"|terrible|horrible|nasty|much|even|single|signs?|hint|trace|issues?|problems?|trouble|with|me|him|her|you|my"
    r"|feel|feeling|so|far|really|yet|once|at|all|like|such|as|side|effects?|from|to|get|getting) )"
)
_AND = r"(?:(?:,|/|and|or|nor) )"
# After a comma a new statement may begin, so a list is denied only if it ends in "or": "no rash, itching or hives".
_LIST_BEFORE = rf"(?:¤ (?:(?:, )?(?:or|nor|/) {_FILLER}*|, (?=(?:[¤§] , )*[¤§] (?:, )?n?or )))*"
_LIST_AFTER = rf"(?:{_AND}+¤ )*"
_HAVING = (
    r"(?:ha(?:d|ve|ving)|g[eo]t(?:ten)?|experienc\w+|notic\w+|f(?:eel|elt)|caus\w+|g[ia]ven?|ma[dk]e|le(?:ave|ft)"
    r"|develop\w*|suffer\w*|seen?|been|become)"
)
_SAME_THOUGHT = r"(?:(?!(?:but|however|though|although|yet|;) )\S+ )*"
_ANY_LIST = rf"(?:¤ {_AND}+)*"

_DENIED = (
    rf"\b(?:no|without|zero|nor|neither|none of|free (?:of|from)"
    rf"|no longer(?: {_HAVING})?) {_FILLER}{{0,4}}{_LIST_BEFORE}§"
    rf"|\b{_NOT} (?:(?:yet|really|ever|once|even) )?(?:{_HAVING} ){{0,2}}{_FILLER}{{0,4}}{_LIST_BEFORE}§"
    rf"|§ (?:- )?free |§ (?:or ¤ )?(?:(?:was|is|has) )?{_NOT} (?:been )?(?:an? (?:issue|problem)|happen|occur|show)"
    r"|§ (?::|\?|-) (?:none|nope)\b"
)
_STILL_THERE = "|".join(
    [
        # It is new, or worse than ever.
        rf"\b{_NOT} (?:\w+ ){{0,3}}(?:such|so|this|worse|more) (?:\w+ )?§",
        r"§ (?:(?!like |as )[\w'¤]+ ){0,5}(?:before|until|till?|prior|at first|like th(?:is|at)|th(?:is|at) bad)\b",
        r"^(?:before|until|prior) .*§|§ (?:\w+ ){0,2}(?:, )?but (?:now|this)\b",
        # The negation is about something else.
        r"\bnot (?:only|just|to mention|the) (?:\w+ )?§|\b(?:for|except|besides|other than|apart from) (?:\w+ )?§",
        rf"\b{_NOT} (?:help|stop|stand|take|handle|tolerate|worth|shake|get rid|get over|like)\w* (?:\w+ ){{0,3}}§",
        rf"§ (?:\w+ ){{0,2}}{_NOT} (?:go|gone|went|stop|let up|improv|subsid)",
        r"\b(?:can't|couldn't|cannot) get (?:\w+ )?§|(?:^|\bwhy )(?:is|did|does|wo)n't the §|\boh no (?:\w+ )?§",
        # Two negations.
        r"\b(?:can't|cant|couldn't|cannot|could not|unable|no longer|a day) (?:\w+ ){0,6}without (?:\w+ )?§",
        rf"\b{_NOT} (?:(?:free of|free from|without) (?:\w+ )?§|§ (?:- )?free)",
        # A wish.
        r"\b(?:wish|if (?:only )?it|to be free) (?:\S+ ){1,5}§|\b(?:could|would) (?:\w+ ){1,3}without (?:\w+ )?§",
    ]
)
_HEARSAY = (
    r"\b(?:leaflet|package insert|pamphlet|(?:label|box|bottle) (?:says|lists|warns|mentions)|listed side effects"
    r"|(?:i|i've|have|had|i'd) (?:also )?(?:read|heard)(?= (?:that|about|of|it|this|online|on|some\w*|others|people) )"
    r"|scared me with|warn(?:s|ed)|(?:people|others|reviewers|reviews|friends?) (?:\w+ )?"
    r"(?:(?:say|said|says|told me)(?! i )|report\w*|complain\w*|mention\w*))"
    rf" {_SAME_THOUGHT}§"
)
_CAME_TRUE = (
    rf"\b(?:{_NOT}|nobody|no one|nothing|wish) (?:\w+ ){{0,3}}(?:warn|mention|told|read|leaflet|package|label)\w* .*§"
    r"|\bbe warned .*§|\b(?:just as|just like) .*§|\bworst possible (?:\w+ )?§"
    r"|§ (?:(?:that|which) )?(?:i (?:got|get|had|have|am having)|i'm having|it (?:gave|gives) me)\b"
    r"|§ .*\b(?:it did|it does|it hit me|(?:was|were) (?:\w+ )?right) (?!not )"
)
_OWN_EXPERIENCE = (
    r"\b(?:(?:i|i've|he|she|we) (?:\w+ )?(?:had|have|got|get|am|was|felt|feel|developed|experienced|noticed|started)"
    rf"|i'm|my|(?:gave|made|gives|makes) me|sure enough) {_SAME_THOUGHT}§"
)
_UNCERTAIN = (
    r"\b(?:(?:can|may|might|could) (?:also )?(?:cause|lead to|give you|make you)|(?:can't|cannot|can not) rule out"
    r"|(?:afraid|scared|fear|fearful|risk|chance) of|(?:worried|worry|concerned|nervous) about(?! the)|possible"
    r"|potential"
    r"|if you (?:get|have|notice|develop|experience)|(?:hope|hoping) (?:i|it) (?:don't|won't|doesn't) \w+)"
    rf" (?:(?:the|an?|any|some) )?{_ANY_LIST}§"
)

CUES = Cues(
    words={
        "denied": rf"no(?: more| longer)?|without|zero|nor|neither|none|nope|nothing|free(?: of| from)?|{_NOT}"
        rf"|spared|den(?:y|ies)|instead of|rather than",
        "hearsay": r"leaflet|insert|pamphlet|label|box|bottle|list(?:s|ed)?|read(?:ing)?|heard?|warn\w*|sa(?:y|ys|id)"
        r"|told|report\w*|complain\w*|mention\w*|reviews?|reviewers|others|people|friends?|forums?|online|internet"
        r"|supposed(?:ly)?|known|stories|describe\w*|comments?|apparently|according|scared me",
        "uncertain": r"can|may|maybe|might|could|would|rule out|afraid|scared|fear\w*|risk\w*|chance|worr\w+|concern\w+"
        r"|nervous|possibl[ey]|potential|if|hop(?:e|ing)|not sure|wonder\w*|suspect\w*|perhaps|seems?|dunno"
        r"|uncertain|unsure|thought|think|watch|beware|expect\w*",
    },
    rules={"denied": _DENIED, "hearsay": _HEARSAY, "uncertain": _UNCERTAIN},
    still_there=_STILL_THERE,
    own_experience=_OWN_EXPERIENCE,
    came_true=_CAME_TRUE,
    aside=r"(?:, )?(?:thankfully|luckily|fortunately|thank god|personally) (?:, )?",
)
