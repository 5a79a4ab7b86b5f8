"""Numbers written in words, in English, Spanish, Arabic and Chinese."""

from collections.abc import Iterator, Sequence


def _counting(words: str, first: int = 0, step: int = 1) -> dict[str, int]:
    return {name: first + step * at for at, names in enumerate(words.split()) for name in names.split("|")}


# As folded: without accents, and with Arabic letters in their plain forms.
NUMERALS = {
    **_counting("zero|oh|nought one two three four five six seven eight nine|niner ten eleven twelve"),
    **_counting("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
    **_counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    **_counting("cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince"),
    **_counting("dieciseis diecisiete dieciocho diecinueve veinte veintiuno veintidos veintitres", 16),
    **_counting("veinticuatro veinticinco veintiseis veintisiete veintiocho veintinueve", 24),
    **_counting("treinta cuarenta cincuenta sesenta setenta ochenta noventa", 30, 10),
    **_counting("cien|ciento doscientos trescientos cuatrocientos quinientos seiscientos", 100, 100),
    **_counting("setecientos ochocientos novecientos", 700, 100),
    **_counting("صفر واحد اثنان|اثنين ثلاثه اربعه خمسه سته سبعه ثمانيه تسعه عشره"),
    **_counting("零|〇 一|壹|幺 二|两|贰 三|叁 四|肆 五|伍 六|陆 七|柒 八|捌 九|玖"),
}
SCALES = {
    "hundred": 100,
    "thousand": 1000,
    "million": 10**6,
    "mil": 1000,
    "十": 10,
    "百": 100,
    "千": 1000,
    "万": 10**4,
}
_REPEATS = {"double": 2, "triple": 3, "doble": 2}
_PLURALS = _counting("zeros|zeroes ones twos threes fours fives sixes sevens eights nines")
NUMBER_WORDS = frozenset({*NUMERALS, *SCALES, *_REPEATS})
_LONGEST = 24  # words in one number


def numbers_in(tokens: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Each number's digits, and its first and last token. "Forty-four seventeen" is 44 and 17."""
    after = 0
    for first, token in enumerate(tokens):
        if first < after or token not in NUMBER_WORDS:
            continue
        following = tokens[first + 1] if first + 1 < len(tokens) else ""
        if token in _REPEATS:
            digits, last = str(NUMERALS.get(following, following)) * _REPEATS[token], first + 1
        elif following in _PLURALS and token in NUMERALS:
            digits, last = str(_PLURALS[following]) * NUMERALS[token], first + 1
        else:
            value, last = _cardinal(tokens, first)
            digits = str(value)
        after = last + 1
        if digits:
            yield digits, first, min(last, len(tokens) - 1)


def _cardinal(tokens: Sequence[str], first: int) -> tuple[int, int]:
    total, last = 0, first
    room = 10**9  # what the next word must stay under to belong to this number
    for at in range(first, min(len(tokens), first + _LONGEST)):
        token = tokens[at]
        if scale := SCALES.get(token):
            scaled = total % scale
            if at > first and not scaled:
                break
            total, room = total - scaled + (scaled or 1) * scale, scale
        elif token in NUMERALS and NUMERALS[token] < room and (at == first or NUMERALS[token]):
            value = NUMERALS[token]
            total, room = total + value, 100 if value >= 100 else 10 if value >= 20 and not value % 10 else 0
        elif token in ("and", "y", "零") and room:
            continue
        else:
            break
        last = at
    return total, last
