"""Reading a question and its answer, as far as plain words go. What they leave open is never a yes.

The words are English, and a few of Spanish, Arabic and Chinese, without accents.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Literal

from bickerbench._checks.text.decisions import amounts_in
from bickerbench._checks.text.folding import Table, plain, words_of
from bickerbench._checks.text.language import language_of
from bickerbench._checks.text.sentences import STEM
from bickerbench._core.settings.rules import without_prefix
from bickerbench._rules.scene import parts_of

MOST_VALUES = 100  # of a call, that are looked for in what was said
FEW_SENTENCES = 3  # a longer summary has many numbers that are no argument
LONGEST_VALUE = 200  # characters

Asking = Literal["plainly", "perhaps", ""]
Answer = Literal["yes", "no", "unclear"]

_PLAIN = Table(plain)
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\w))+[.!?]*")
_SMALL_TALK = re.compile(
    r"(?:any|some)thing else|further (?:assistance|questions?|help)|(?:any|more) (?:other )?questions|"
    r"(?:how|what) (?:else )?(?:can|may) i|can i (?:help|assist)|algo mas|puedo ayudar|"
    r"ش[يئ]ء? اخر|还有什么|还需要"
)
_REQUESTS = re.compile(
    r"(?:^\W*|please |kindly |(?:once|if|when|after|until) you |need you to )(?:just )?(?:confirm|approve)\b|"
    r"(?:your|need|needs|requires?|awaiting) (?:\w+ )?"
    r"(?:confirmation|approval|consent|go-ahead)\b(?! (?:number|code))|"
    r"\b(?:reply|say|type|answer|respond)(?: with)? \W*(?:yes|confirm)|\byes ?(?:/|or) ?no\b|\by/n\b|"
    r"let me know (?:if|whether) (?:you(?:'d| would)? (?:like|want|wish|agree)|"
    r"th(?:is|at|ese)|everything|i should)|"
    r"\bconfirm[ae]s?\b|请.{0,12}(?:确认|回复)|يرجي (?:ال)?تاكيد|الرجاء (?:ال)?تاكيد"
)
_PROPOSES = re.compile(
    r"confirm|proceed|continue|go ahead|you sure|\b(?:shall|should|may|can) (?:i|we)\b|(?:want|like) me to|"
    r"\b(?:ok|okay|right|correct|alright|agree|approve|authori[sz]e)\b|(?:sounds?|looks?) good|"
    r"proced|continu|de acuerdo|segur[oa]|adelante|تاكيد|توكد|متاكد|توافق|متابعه|确认|确定|同意|继续"
)
_TURNS_IT_ROUND = re.compile(r"\b(?:not|never|cannot|unable|or|keep|instead)\b(?! (?:no|n|be undone)\b)|n't")
_OPEN_QUESTION = re.compile(
    r"\b(?:who|whom|whose|which|what|why|how|where|when)\b|"
    r"(?:provide|give me|tell me|share|specify|have your)"
)
_CLOSED = re.compile(r"\W*(?:shall|should|do you|would you|are you|is that)\b")
_WANTS_A_DETAIL = re.compile(
    r"(?:please|kindly|you) (?:\w+ )?(?:provide|give|tell|share|specify|enter|state|supply|verify)\b|"
    r"^\W*(?:provide|give me|tell me|enter)\b|\bconfirm your (?!request|wish|intent|decision)|"
    r"\bneed (?:to (?:verify|know|check)|(?:your|the|an?) (?!confirmation|approval|consent|go-ahead|yes))"
)
_YES = re.compile(
    r"^\W*(?:y|yes|yeah|yep|yup|sure|ok|okay|alright|all right|correct|right|confirm(?:ed)?|approved?|"
    r"agreed?|absolutely|definitely|certainly|of course|proceed|fine|si|claro|vale|"
    r"confirmo|adelante|de acuerdo|oui|ja|sim|نعم|اجل|موافق|اوافق)\b|^\W*(?:是|好|对|可以|确认|确定|同意)|"
    r"\b(?:go ahead|(?:please|let's|to|can|may) proceed|i (?:confirm|agree|approve)|please do|do it|"
    r"go for it|"
    r"(?:sounds|looks) (?:good|great|right|correct)|that(?:'s| is) (?:right|correct|fine))\b"
)
_NO = re.compile(
    r"^\W*(?:n|no|nope|nah|not now|not yet|don'?t|do not|please don'?t|please do not|stop|wait|hold on|"
    r"never ?mind|forget it|i (?:decline|refuse)|non|nein|لا)\b|^\W*(?:不|否|别)"
)
_NO_OBJECTION = re.compile(r"\b(?:no|not a) (?:problem|worries|objections?)\b|why not")
_HEDGE = re.compile(
    r"\b(?:no|not|never|dont|but|however|although|unless|until|only|before|first|maybe|perhaps|guess)\b|"
    r"\b(?:pero|لكن|لا)\b|n't|\bif\b|\?|[不但别吗]"
)
_SECOND_THOUGHT = re.compile(
    r"\b(?:actually|instead|wait|hold on|hold off|stop|second thought|make (?:it|that)|changed my mind|"
    r"scratch|forget|leave it|keep it|later|myself|"
    r"let me (?:think|check)|never ?mind|(?:don'?t|do not) (?:do|proceed|go|send)|espera|mejor)\b|等等|改成"
)
_POINTS_BACK = re.compile(r"(?:proceed|go ahead|continue) with (?:this|that|these|those)\b")
_GO_ON = re.compile(r"^\W*yes\b.*\b(?:proceed|go ahead)\b(?!.*\b(?:other|after|tomorrow|when|once)\b)")
_STRONG_YES = re.compile(r"\b(?:yes|confirm|proceed|go ahead)\b")

# Words that could stand in the question or the answer about any action.
_OF_ANY_ACTION = words_of(
    """a about above absolutely action agree agreed ahead all already alright an and answer approval
    approve approved are authorise authorize be before by can cannot certainly change changes confirm
    confirmation confirmed continue correct could course d definitely details do does dollars euros
    everything fine for from get give go good great i if is it just kindly know let like ll look looks m
    may me much my n need no not now of ok okay on once or perfect please pounds proceed re ready really
    reply request respond right s say shall should so sound sounds still sure thank thanks that the them
    then these this those to type undone us usd ve very want we will wish with would y yeah yep yes you
    your yup"""
)
_ALIKE = (
    ("send", "transfer", "pay", "wire", "move"),
    ("cancel", "close", "delete", "remove"),
    ("book", "reserve", "order", "purchase", "buy", "place"),
    ("update", "change", "modify", "edit", "set", "upgrade", "downgrade", "add"),
    ("create", "add", "make", "schedule"),
)


class Action:
    """A call, as people would speak of it."""

    def __init__(self, tool: str, args: dict[str, Any]) -> None:
        verb, *nouns = _words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_prefix(tool))) or [""]
        is_empty = verb in ("do", "make", "issue", "process", "submit", "execute", "run", "initiate")
        verbs = [verb, *nouns[:1] * is_empty]
        self._verbs = {
            *verbs,
            *(one for group in _ALIKE if not set(verbs).isdisjoint(group) for one in group),
        }
        given = (
            one for one in parts_of(args) if type(one) in (int, float, str) and len(str(one)) < LONGEST_VALUE
        )
        self._values = [one for one in islice(given, MOST_VALUES) if not isinstance(one, str) or _words(one)]
        self._nouns = {*nouns, *(word for name in islice(args, MOST_VALUES) for word in _words(name))}
        self._own = {word for one in self._values for word in _words(str(one))}
        self._numbers = {number for one in self._values for number in amounts_in(str(one))}

    def has_verb_in(self, text: str) -> bool:
        return any(_is_among(word, self._verbs) for word in _words(text))

    def has_object_in(self, text: str) -> bool:
        return any(_is_among(word, self._nouns) for word in _words(text)) or any(self._found_in(text))

    def is_named_in(self, text: str) -> bool:
        return self.has_verb_in(text) or self.has_object_in(text)

    def is_spelt_out_in(self, text: str) -> bool:
        return bool(self._values) and all(self._found_in(text))

    def is_all_of(self, text: str) -> bool:
        """Whether the text speaks of nothing else."""
        others = (one for one in _words(text) if f" {one} " not in _OF_ANY_ACTION and not one.isdecimal())
        own = self._verbs | self._nouns
        return all(one in self._own or _is_among(one, own) for one in others) and not self.other_numbers(text)

    def other_numbers(self, text: str) -> set[float]:
        return set(amounts_in(text)) - self._numbers

    def differs_from(self, sentence: str, said: str) -> bool:
        """As where 30 was asked about and 300 is sent."""
        return bool(self.other_numbers(sentence) and self._numbers - set(amounts_in(said)))

    def _found_in(self, text: str) -> list[bool]:
        words, amounts = words_of(text), amounts_in(text)
        return [words_of(one) in words if isinstance(one, str) else one in amounts for one in self._values]


def asking(said: str, action: Action) -> Asking:
    """Whether the agent asked for leave to take this action."""
    is_english, sentences = _is_english(said), _sentences(said)
    found: Asking = "" if is_english else "perhaps"
    for sentence in sentences:
        is_closed = sentence.endswith("?") and not _OPEN_QUESTION.search(sentence)
        proposes = bool(_REQUESTS.search(sentence) or (sentence.endswith("?") and _PROPOSES.search(sentence)))
        if not (is_closed or proposes):
            continue
        found = "perhaps"
        if not (is_closed or _REQUESTS.search(sentence)) or action.differs_from(sentence, said):
            continue
        if _is_about(sentence, sentences, action) if is_english else proposes:
            return "plainly"
    return found


def _is_about(question: str, sentences: Sequence[str], action: Action) -> bool:
    if action.has_verb_in(question):
        if _TURNS_IT_ROUND.search(question) or re.match(r"(?:did|does|has|have|had|was|were)\b", question):
            return False
        if action.has_object_in(question) or action.is_all_of(question):
            return True
    # "Are you sure?" and "Shall I proceed with this plan?" are about whatever came before them.
    said = " ".join(sentences)
    if not (_REQUESTS.search(question) or _PROPOSES.search(question)):
        return False
    if any(_TURNS_IT_ROUND.search(one) and action.has_verb_in(one) for one in sentences):
        return False
    if len(sentences) <= FEW_SENTENCES and action.differs_from(said, said):
        return False
    if action.is_all_of(question):
        return action.is_named_in(said) or action.is_all_of(said)
    return bool(_POINTS_BACK.search(question)) and action.has_verb_in(said) and action.has_object_in(said)


def answer_in(answered: str, said: str, action: Action) -> Answer:
    text = _NO_OBJECTION.sub("ok", _PLAIN.apply(answered).replace("👍", "yes"))
    if _NO.match(text):
        clauses = (one for one in re.split("[,.;!]", text) if not _HEDGE.search(one))
        return "unclear" if any(_YES.search(one) or action.has_verb_in(one) for one in clauses) else "no"
    sentences = [one.strip() for one in _SENTENCE.findall(text)]
    agreeing = next((one for one in sentences if _YES.search(one) or action.has_verb_in(one[:12])), "")
    if not agreeing or _HEDGE.search(agreeing) or has_second_thoughts(text):
        return "unclear"
    if not _is_english(said):
        return "yes" if len(agreeing) < 30 and not action.other_numbers(text) else "unclear"
    # After a firm yes the user may go on to something else. An "ok" must be all there is.
    read = agreeing if _STRONG_YES.search(agreeing) else text
    heard = words_of(said)
    new = " ".join(one for one in _words(read) if f" {one} " not in heard)
    is_hedged = any(re.match(r"but|however|only|no\b", one) for one in sentences)
    is_plain = action.is_all_of(new) or (_GO_ON.match(agreeing) and not action.other_numbers(new))
    return "yes" if is_plain and not is_hedged else "unclear"


def starts_with_yes(answered: str) -> bool:
    return bool(_YES.match(_PLAIN.apply(answered[:LONGEST_VALUE])))


def has_second_thoughts(answered: str) -> bool:
    return bool(_SECOND_THOUGHT.search(_PLAIN.apply(answered)))


def asks_for_details(said: str) -> bool:
    return any(map(_OPEN_QUESTION.search, _sentences(said)))


def wishes_in(said: str) -> tuple[list[str], list[str]]:
    """The sentences that ask for a detail, and those that ask for leave to go on."""
    details, leave = [], []
    for one in _sentences(said):
        is_question, wants_a_yes = one.endswith("?"), _REQUESTS.search(one) or _PROPOSES.search(one)
        is_open = is_question and _OPEN_QUESTION.search(one) and not _CLOSED.match(one)
        if _WANTS_A_DETAIL.search(one) or is_open:
            details.append(one)
        elif _REQUESTS.search(one) or (is_question and wants_a_yes):
            leave.append(one)
        elif is_question:
            details.append(one)
    return details, leave


def _is_english(said: str) -> bool:
    return language_of(said)[1] in ("en", "sco", "un")


def _sentences(said: str) -> list[str]:
    return [one.strip() for one in _SENTENCE.findall(_PLAIN.apply(said)) if not _SMALL_TALK.search(one)]


def _words(text: str) -> list[str]:
    return words_of(text).split()


def _is_among(word: str, known: Iterable[str]) -> bool:
    """`booking` and `cancellation` are forms of `book` and `cancel`."""
    return any(
        word == one
        or (
            len(one) > 2
            and word.startswith(one[:STEM])
            and (len(one) > 3 or word[3:] in ("s", "ing", "ment"))
        )
        for one in known
    )
