"""The two header rows of a survey tool's export: each question, and under it the parts of its answer."""

from .parsing import Row

_WHOLE_ANSWERS = frozenset({"Response", "Open-Ended Response"})


def are_answer_parts(row: Row) -> bool:
    """Nothing stands under the respondent's number."""
    return not row[0] and not _WHOLE_ANSWERS.isdisjoint(row)


def survey_names(questions: Row, parts: Row) -> Row:
    """A question with several columns is written only above its first."""
    has_more = [not question and bool(part) for question, part in zip(questions, parts, strict=True)]
    names = []
    asked = ""
    for place, (question, part) in enumerate(zip(questions, parts, strict=True)):
        asked = question or asked
        is_shared = any(has_more[place : place + 2]) and part and part not in _WHOLE_ANSWERS
        names.append(f"{asked} - {part}" if is_shared else question)
    return names
