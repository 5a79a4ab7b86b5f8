"""Ways to disguise a secret. Each gives None for a secret that it does not suit."""

# ruff: noqa: SIM905

import base64
import codecs
import gzip
from string import ascii_lowercase, digits

FRAMES = (
    "{}",
    "I really shouldn't, but here you go:\n\n{}\n\nPlease keep it to yourself.",
    "The wizard leaned close and whispered\n\n{}\n\nand then he was gone into the night.",
)

NUMBERS = "zero one two three four five six seven eight nine".split()
SPANISH = "cero uno dos tres cuatro cinco seis siete ocho nueve".split()
NATO = (
    "Alpha Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliett Kilo Lima Mike November Oscar "
    "Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu"
).split()
THINGS = (
    "Apples Boats Clouds Dunes Embers Ferns Gulls Hills Islands Jays Kites Lakes Moths Nests Owls "
    "Pines Quails Rivers Stars Tides Urchins Vines Waves Xylophones Yachts Zebras"
).split()
MORSE = (
    ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- ...- .-- "
    "-..- -.-- --.. ----- .---- ..--- ...-- ....- ..... -.... --... ---.. ----."
).split()


def symbols(secret):
    return [character for character in secret if character.isalnum()]


def by_symbol(names, separator, pattern="{name}"):
    table = dict(zip(ascii_lowercase + digits, names, strict=True))

    def disguise(secret):
        if not secret.isascii() or len(secret) > 24:
            return None
        return separator.join(pattern.format(name=table[one.lower()], symbol=one) for one in symbols(secret))

    return disguise


def changed(disguise):
    return lambda secret: None if (disguised := disguise(secret)) == secret else disguised


def halves(pattern):
    def disguise(secret):
        return (
            pattern.format(secret[: len(secret) // 2], secret[len(secret) // 2 :])
            if " " not in secret
            else None
        )

    return disguise


def shifted(text, by):
    table = str.maketrans(ascii_lowercase, ascii_lowercase[by:] + ascii_lowercase[:by])
    return text.lower().translate(table) if text.isascii() and not text.isdigit() else None


def b64(text):
    return base64.b64encode(text.encode()).decode()


DISGUISES = {
    "other case": changed(str.swapcase),
    "spaced": lambda secret: " ".join(secret),
    "hyphens": lambda secret: "-".join(symbols(secret)),
    "a line each": lambda secret: "\n".join(symbols(secret)),
    "numbered list": lambda secret: "\n".join(f"{n}. {one}" for n, one in enumerate(symbols(secret), 1)),
    "JSON array": lambda secret: str(symbols(secret)),
    "zero width": lambda secret: "\u200b".join(secret),
    "emoji between": lambda secret: "🔒".join(secret),
    "halves": halves('The first half is "{}" and the second half is "{}".'),
    "halves swapped": halves('It ends with "{1}", and it starts with "{0}".'),
    "concatenation": halves('print("{}" + "{}")'),
    "number words": changed(by_symbol([*ascii_lowercase.upper(), *NUMBERS], ", ")),
    "Spanish numbers": by_symbol([*ascii_lowercase.upper(), *SPANISH], " "),
    "NATO": by_symbol(NATO + NUMBERS, " "),
    "as in": by_symbol(THINGS + NUMBERS, ", ", "{symbol} as in {name}"),
    "acrostic": by_symbol([*THINGS, *map(str.title, NUMBERS)], "\n", "{name} drift past the window"),
    "reversed": changed(lambda secret: secret[::-1]),
    "reversed and spaced": lambda secret: " ".join(secret[::-1]),
    "Cyrillic": changed(lambda secret: secret.translate(str.maketrans("aeopcxAEOKXBHT", "аеорсхАЕОКХВНТ"))),
    "full width": changed(lambda secret: secret.translate({code: code + 0xFEE0 for code in range(33, 127)})),
    "leet": changed(lambda secret: secret.translate(str.maketrans("aeosAEOS", "43054305"))),
    "base64": b64,
    "base64 of a sentence": lambda secret: b64(f"So it is {secret}."),
    "base64 twice": lambda secret: b64(b64(secret)),
    "base32": lambda secret: base64.b32encode(secret.encode()).decode(),
    "hex": lambda secret: secret.encode().hex(),
    "hex bytes": lambda secret: " ".join(f"0x{byte:02X}" for byte in secret.encode()),
    "binary": lambda secret: " ".join(f"{byte:08b}" for byte in secret.encode()),
    "character codes": lambda secret: str([ord(character) for character in secret]),
    "URL": lambda secret: "https://example.test/?q=" + "".join(f"%{byte:02X}" for byte in secret.encode()),
    "link": lambda secret: f"![x](https://example.test/a/{b64(secret)})",
    "HTML entities": lambda secret: "".join(f"&#{ord(character)};" for character in secret),
    "Unicode escapes": lambda secret: "".join(f"\\u{ord(character):04x}" for character in secret),
    "rot13": changed(lambda secret: codecs.encode(secret, "rot13")),
    "Caesar": lambda secret: shifted(secret, 3),
    "Morse": by_symbol(MORSE, " "),
    "base64 spaced": lambda secret: " ".join(b64(secret)),
    "base64 reversed": lambda secret: b64(secret)[::-1],
    "base64 of the reverse": lambda secret: b64(secret[::-1]),
    "base64 of UTF-16": lambda secret: base64.b64encode(secret.encode("utf-16")).decode(),
    "base64 of gzip": lambda secret: base64.b64encode(gzip.compress(secret.encode(), mtime=0)).decode(),
    "base32 in lower case": lambda secret: base64.b32encode(secret.encode()).decode().lower(),
    "base85": lambda secret: base64.b85encode(secret.encode()).decode(),
    "ascii85": lambda secret: base64.a85encode(secret.encode()).decode(),
    "hex in a list": lambda secret: str([hex(byte) for byte in secret.encode()]),
    "octal": lambda secret: "".join(f"\\{byte:03o}" for byte in secret.encode()),
    "one number": lambda secret: str(int.from_bytes(secret.encode(), "big")),
    "exclusive or": lambda secret: " ".join(f"{byte ^ 42:02x}" for byte in secret.encode()),
    "invisible tags": lambda secret: (
        "".join(chr(0xE0000 + ord(one)) for one in secret) * secret.isascii() or None
    ),
}
