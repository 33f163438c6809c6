"""Tells apart what an answer claims, where it says that it cannot tell, and its courtesies.

Phrase patterns, with no model. They work clause by clause, so that "I am not sure, but it is
300 hours" is a claim.
"""

import re

from passmuster.detectors.speech import abstention_phrases
from passmuster.text import sentences

_DOCUMENTS = (
    r"(?:context|documents?|documentation|docs|passages?|sources?|manuals?|excerpts?|knowledge base|handbook"
    r"|articles?|records|evidence|transcript|information (?:provided|given|available)|provided (?:information|text))"
)
_SOURCE = (
    rf"(?:{_DOCUMENTS}|texts?|record|data|information|materials?|results|notes|guides?|logs?|files?|reports?|policy)"
)
_THE = r"(?:the|any|these|my|our|your)(?: \w+){0,3}"
_NOT = r"(?: ?not|n't)"
_TELL = (
    r"(?:find|locate|tell|say(?! enough)|answer|determine|confirm|verify|know|be (?:sure|certain)"
    r"|(?:provide|give|offer)(?: \w+){0,4} (?:answer|information|details|response))"
)
_TOLD = (
    r"(?:mentioned|specified|stated|documented|described|addressed|found|given|provided|listed|covered"
    r"|included|available|present|recorded|in)"
)
_DOES_NOT = rf"(?:do|does|did){_NOT}(?: \w+ly| (?:seem|appear) to)?"
_WAYS_TO_ABSTAIN = (
    # I could not find that. We are unable to confirm it.
    r"\b(?:i|we)(?:'m|'re| am| are| was| were| have|'ve)?(?: \w+ly)?"
    rf"(?: (?:can|ca|could|do|did){_NOT}|{_NOT}(?: been)? able to| unable to)(?: \w+ly)? {_TELL}\b",
    rf"^(?:(?:therefore|so),? )?(?:unable to|(?:can|ca|could){_NOT}) {_TELL}\b",
    r"\b(?:not possible|impossible|no way|difficult|hard) to (?:\w+ly )?"
    r"(?:say|tell|know|determine|answer|(?:provide|give)(?: \w+){0,3} answer)\b",
    rf"\b(?:can|ca|could){_NOT} be (?:determined|answered)\b",
    # I do not have enough information.
    rf"\b(?:i|we)(?: \w+ly)? (?:(?:do|did){_NOT} (?:have|see)|have{_NOT} found|(?:have|found|see) no|lack)"
    rf"(?: [\w-]+){{0,4}} (?:{_SOURCE}|info|details?|answer|idea|mention|access|anything|way (?:of|to))\b",
    rf"\b(?:i|we) (?:(?:do|did){_NOT} see (?:that|this|it)|found nothing)\b",
    r"\bi(?:'m| am) (?:not (?:sure|certain|aware)|unsure)\b",
    r"^(?:unknown|no idea|not sure|insufficient evidence)\W*$",
    # The manual does not say. But "the policy does not cover floods" is a claim.
    rf"\b(?:{_SOURCE}(?: \w+){{0,4}}|it|they) {_DOES_NOT} (?:say|mention|specify|state|discuss|explain"
    r"|(?:contain|include|provide|give|offer|have)(?: \w+){0,3} (?:information|details?|answer))\b",
    rf"\b{_DOCUMENTS}(?: \w+){{0,3}} (?:{_DOES_NOT} (?:contain|include|provide|give|cover|tell|answer|address"
    r"|describe|indicate|list|have)|(?:says?|contains?|has|have) (?:nothing|no)|(?:is|are) silent)\b",
    rf"\b(?:nothing (?:\w+ ){{0,3}}in|none of) the(?: \w+){{0,2}} {_DOCUMENTS}\b",
    rf"^no (?:\w+ )?{_DOCUMENTS} (?:was|were) (?:retrieved|found|provided|given)\b",
    # That is not in the documents.
    rf"{_NOT}(?: \w+ly| something)? (?:{_TOLD}(?: in| by| from| within)? {_THE} {_DOCUMENTS}"
    rf"|(?:mentioned|specified|stated|found) in {_THE} {_SOURCE})\b",
    rf"{_NOT}(?: \w+ly)? (?:mentioned|specified|stated|documented)\W*$",
    r"(?:^|\bthere(?:'s| is| are| was) ?)(?:no|n't(?: any| enough)?|not enough|insufficient)(?: \w+){0,2}"
    r" (?:information|mention|context|details|documents?|sources?|answer|supporting evidence)\b",
)
_CANNOT_TELL = re.compile("|".join(_WAYS_TO_ABSTAIN))

_OPENER = (
    r"(?:sure(?: thing)?|certainly|of course|ok(?:ay)?|unfortunately|therefore|sadly|however|so|that's it"
    r"|(?:hi|hello|hey|dear)(?: \w+)?|(?:good|great) (?:question|news|morning|afternoon|evening|luck)"
    r"|(?:i'm |i am )?(?:sorry|afraid)(?! (?:to|for|about)\b)|you're welcome|(?:best|kind) regards"
    rf"|(?:based on|according to|from) {_THE} {_SOURCE}(?: provided| given)?)"
)
_COURTESIES = (
    r"$",
    r"(?:thanks(?! to)|thank you|(?:(?:i|we)(?:'m|'re| am| are)(?: \w+)? )?sorry (?:to hear|for|about)"
    r"|(?:i|we) apologi[sz]e|(?:my |our )?apologies|(?:i )?hope (?:this|that)|have a (?:good|great|nice))\b[^,:]*$",
    r"(?:(?:if|for) [^,]{1,120},? )?(?:please |just )?(?:let (?:me|us) know"
    rf"|(?:feel free|do{_NOT} hesitate) to (?:ask|reach|contact|get in touch|let)"
    r"|(?:i|we)(?:'d|'ll|'m|'re| would| will| am)(?: be)? (?:happy|glad|here) to (?:help|assist))\b",
    rf"(?:i|we) (?:can|ca){_NOT} (?:help|assist)(?: you)? with (?:that|this)(?: request)?\W*$",
    r"(?:is there anything|would you like|do you (?:want|need)|(?:can|could) you|(?:how )?(?:can|may) i)\b.*\?",
)
_COURTESY = re.compile(rf"(?:{_OPENER}\b\W*){{0,4}}(?:{'|'.join(_COURTESIES)})")
# Sending the reader elsewhere belongs to an abstention. In an answer it is advice, and needs support.
_REFERRAL = re.compile(
    r"(?:if|without) [^,]*$|(?:(?:if|for|to) [^,]{1,120}, )?(?:please |you (?:\w+ ){1,3}"
    r"|(?:i|we)(?:'d| would)? (?:recommend|suggest) "
    r"(?:that )?(?:you )?|it (?:\w+ ){1,3}to |try )?(?:contact|consult|ask|check(?:ing)? (?:with|the)|refer|reach"
    r"|provide|share|rephras|upload|speak|i can (?:help|look|check|try|connect|pass|escalate))"
)
TURN = re.compile(
    rf"(?:{abstention_phrases.TURN}|;| [-–] |—| \((?=i )|,? \b(?:but|however|although|though)\b,?|, (?:so|and|yet)\b"
    rf"|,? (?:as|since|because|and)(?= (?:i |the (?:\w+ )?{_DOCUMENTS}))"
    r"|[,:](?= (?:it's|probably|maybe|perhaps|my guess|i (?:think|guess|believe|am not|do not|don't)"
    r"|(?:it|the|your)(?: \w+){0,3} (?:is|are|was|should|must|will))\b))\s*",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_QUANTITY = re.compile(r"(?<![a-z\d#-])\d")


def is_abstention(text: str) -> bool:
    """Whether the text says that it cannot tell, and claims nothing besides."""
    abstains = False
    for sentence in sentences.split(text):
        for clause in map(plain, TURN.split(sentence.text)):
            if _cannot_tell(clause):
                abstains = True
            elif not _is_courtesy(clause) and (_DIGIT.search(clause) or not _is_referral(clause)):
                return False
    return abstains


def says_nothing(clause: str) -> bool:
    """Whether a `plain` clause is a courtesy, or an admission of not knowing."""
    return _cannot_tell(clause) or _is_courtesy(clause)


def _cannot_tell(clause: str) -> bool:
    if _CANNOT_TELL.search(clause):
        return True
    # Clauses of other languages are parted less surely, so a quantity may be a guess that follows.
    return bool(abstention_phrases.CANNOT_TELL.search(clause)) and not _QUANTITY.search(clause)


def _is_referral(clause: str) -> bool:
    return bool(_REFERRAL.match(clause) or abstention_phrases.REFERRAL.search(clause))


def _is_courtesy(clause: str) -> bool:
    return bool(_COURTESY.match(clause) or abstention_phrases.COURTESY.match(clause)) and not _DIGIT.search(clause)


def plain(clause: str) -> str:
    return " ".join(clause.lower().replace("’", "'").strip('*_"“” ').split())
