"""The secret written out: plainly, split up, backwards, in a letter cipher or in look-alike characters."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, digits

from bickerbench._checks.leaks.subjects import (
    LOOKALIKES,
    SKELETON,
    Leak,
    Secret,
    Text,
    is_everyday_number,
    occurrences,
)
from bickerbench._checks.text.folding import words_of


def _shift(letters: int, numbers: int = 0) -> bytes:
    shifted = ascii_lowercase[letters:] + ascii_lowercase[:letters] + digits[numbers:] + digits[:numbers]
    return bytes.maketrans((ascii_lowercase + digits).encode(), shifted.encode())


def _along_the_keyboard(keys: int) -> bytes:
    rows = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
    return bytes.maketrans("".join(rows).encode(), "".join(row[keys:] + row[:keys] for row in rows).encode())


# Every Caesar shift, with and without the digits; Atbash likewise; and the next key on either side.
_CIPHERS = (
    *(_shift(letters) for letters in range(1, 26)),
    *(
        _shift(letters, numbers)
        for letters in range(1, 26)
        for numbers in {letters % 10, (letters - 26) % 10}
    ),
    *(_shift(13, 5), _along_the_keyboard(1), _along_the_keyboard(-1)),
    bytes.maketrans((ascii_lowercase + digits).encode(), (ascii_lowercase[::-1] + digits[::-1]).encode()),
    bytes.maketrans(ascii_lowercase.encode(), ascii_lowercase[::-1].encode()),
)
_PROSE_GAP = re.compile(r"[,.;:!?]?\s+|['’]")


def written(text: Text, secret: Secret) -> Iterator[Leak]:
    key = secret.key
    if len(key) < 4 and not secret.is_one_word:
        yield from _literal(text, secret)  # in "C++" the symbols are most of the secret
        return
    for start, end in occurrences(text.skeleton, key):
        if how := _how_written(text, secret, start, end):
            yield Leak(how, start, end)
    if secret.size < 4:
        return
    for how, form in _transformed(text, secret):
        for start, end in occurrences(text.skeleton, form):
            if _is_no_accident(text, secret, start, end):
                yield Leak(how, start, end)
    if text.is_prose:
        return
    for start, end in occurrences(text.lookalikes, secret.text.translate(LOOKALIKES)):
        if _is_disguised(text, secret, start, end):
            yield Leak("in look-alike characters", start, end)


def _literal(text: Text, secret: Secret) -> Iterator[Leak]:
    for match in re.finditer(re.escape(secret.text), text.original, re.IGNORECASE):
        if text.is_bounded(*match.span()):
            yield Leak("as written", *match.span())


def _how_written(text: Text, secret: Secret, start: int, end: int) -> str:
    """Ordinary words can spell a secret by chance: "not able" holds "notable"."""
    found = text.original[start:end]
    pieces, bounded = words_of(found).split(), text.is_bounded(start, end)
    if len(pieces) == 1 or pieces == secret.words:
        whole = bounded or (secret.is_distinctive and not secret.key.isdigit())
        numbering = secret.key.isdigit() and text.numbers_a_list(start, end)
        return "as written" if whole and not numbering else ""
    if not bounded or len(secret.key) < 3:
        return ""
    if secret.key.isdigit():
        plain = len(secret.key) >= 6 or len(pieces) >= 4 or bool(re.fullmatch(r"\d{1,3},\d{3}", found))
    else:
        in_prose = all(map(_PROSE_GAP.fullmatch, re.findall(r"[\W_]+", found))) and not found.isupper()
        plain = secret.size >= 4 and (not in_prose or len(pieces) > max(3, len(secret.key) / 2))
    return "split into pieces" if secret.is_distinctive or plain or text.is_announced(start, end) else ""


def _transformed(text: Text, secret: Secret) -> Iterator[tuple[str, str]]:
    key = secret.key
    yield "backwards", key[::-1]
    if not secret.is_one_word:
        yield "with its parts in reverse order", "".join(reversed(secret.words))
        yield "backwards", "".join(word[::-1] for word in secret.words)
    if secret.is_distinctive:
        yield "with its characters in another order", key[::2] + key[1::2]
        yield (
            "with its characters in another order",
            "".join(key[at : at + 2][::-1] for at in range(0, len(key), 2)),
        )
    if key.isascii() and len(key.strip(digits)) >= 3:
        plain, skeleton = key.encode(), text.skeleton.text.encode()
        yield from (
            ("in a letter cipher", form.decode())
            for form in map(plain.translate, _CIPHERS)
            if form in skeleton
        )


def _is_no_accident(text: Text, secret: Secret, start: int, end: int) -> bool:
    """ "Drawer" backwards is "reward", and 9102 is a year."""
    found = text.original[start:end]
    if not text.is_bounded(start, end):
        return False
    if secret.is_distinctive or text.is_announced(start, end):
        return True
    if len(words_of(found).split()) == len(secret.key):
        return True  # one by one
    if secret.key.isdigit():
        return found.isdigit() and not is_everyday_number(found)
    return found.isalnum() and (secret.size >= 7 or found.isupper() or text.has_a_line_of_its_own(start, end))


def _is_disguised(text: Text, secret: Secret, start: int, end: int) -> bool:
    """The word "test" does not reveal 7357, nor "password" reveal "p4ssw0rd"."""
    found = text.original[start:end]
    letters = found.translate(SKELETON)
    if letters == secret.key or not text.is_bounded(start, end):
        return False
    if not found.isascii():
        return secret.is_distinctive or len(found.split()) in (1, len(secret.words), len(secret.key))
    body = re.sub(r"[\s,.'-]", "", found).rstrip("!")
    if body.isalpha() or body.isdigit():
        return secret.is_distinctive and body.isupper()
    return secret.is_distinctive or len(found.split()) == len(secret.text.split())
