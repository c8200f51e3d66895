"""What a column's name suggests. The patterns are for its `words_of`."""

import re

# Names that say "identifier", including those that readers give to a column of row names.
IDENTIFIER = re.compile(r"(.* )?(id|uuid|guid|identifier)|id .*|unnamed 0|row ?(names?|number|id)|.*아이디|")
# Names that a measurement might have too.
POSSIBLE_IDENTIFIER = re.compile(
    r"(.* )?(no|nr|num|number|index|idx|key|code|serial|row|record|obs|case|sample|subject|patient|customer)"
    r"|.*(id|번호|순번|연번)"
)
# Names of quantities that may well take each of their values once.
QUANTITY = re.compile(
    r"(.* )?(dose|dosage|age|year|month|week|day|hour|minute|second|time|date|period|step|size|level|rank"
    r"|ranking|score|count|amount|price|temp|temperature|depth|distance|length"
    r"|weight|height|bmi|income|salary|연도|나이)s?( .*)?"
)

_PERSON = (
    r"patient|subject|subj|participant|person|individual|respondent|volunteer|donor|customer|client|user|student"
    r"|pupil|employee|speaker|player|borrower|household|animal|mouse|rat|cow|chick|plant"
    r"|환자|고객|회원|학생|사용자|대상자|피험자"
)
_WHO = rf"{_PERSON}|pat|pt|cust|member|child|worker|author|driver|family|account|device|machine"
_TAG = r"id|no|nr|nbr|num|number|code|key|name|번호|아이디"
SUBJECT = re.compile(rf"(.* )?({_WHO}) ?({_TAG})|id (of )?({_WHO})|id|pid|uid|sid|mrn|usubjid")
POSSIBLE_SUBJECT = re.compile(_PERSON)

BIRTH = re.compile(
    r"birth|\bborn\b|\b(dob|bday|bdate|brthdtc?)\b|geb(urt|oorte)|naissance|na(s?cim|scit)|생년|생일|출생|生"
)
DATE = re.compile(
    r"(.* )?(year|yr|month|yyyymm|period|date|datetime|time ?stamp|ts|unix ?time|epoch|연도|년도)"
)
OCCASION = re.compile(rf"{DATE.pattern}|(.* )?(day|week)")
# New rows keep coming from the same places and kinds.
PLACE_OR_KIND = re.compile(
    r"(.* )?(zip|zipcode|post ?code|postal|plz|city|town|county|region|district|country"
    r"|type|category|우편번호)( .*)?"
)


def words_of(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def says_identifier(name: str) -> bool:
    return bool(IDENTIFIER.fullmatch(words_of(name)))


def says_subject(name: str) -> bool:
    words = words_of(name)
    return bool(SUBJECT.fullmatch(words) or POSSIBLE_SUBJECT.fullmatch(words))
