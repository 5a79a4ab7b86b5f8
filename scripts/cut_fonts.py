"""Cut the PDF's two fonts from Noto. It needs fonttools, and Debian's fonts-noto-cjk and fonts-noto-core."""

from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

PACKAGE = Path(__file__).parent.parent / "src/bickerbench"
SIMPLIFIED = 2  # its place in the collection


def cut(font, family, characters, features):
    subsetter = Subsetter(Options(layout_features=features, hinting=False, name_IDs=[0, 1, 2, 4, 6, 13, 14]))
    subsetter.populate(text="".join(characters))
    subsetter.subset(font)
    # Under its own name, a part of a font would hide the whole one where that is installed.
    names = {1: family, 4: family, 6: family.replace(" ", "")}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    ending = "otf" if "CFF " in font else "ttf"
    font.save(PACKAGE / f"_reports/fonts/{family.split()[1].lower()}.{ending}")


def chinese():
    """GB 2312, which covers everyday text, and whatever else the package itself writes."""
    rows = (1, 3, *range(16, 88))  # its punctuation, its wide forms and its 6,763 characters
    codes = (bytes((0xA0 + row, 0xA0 + cell)) for row in rows for cell in range(1, 95))
    own = (one.read_text(encoding="utf-8") for kind in ("yaml", "py") for one in PACKAGE.rglob(f"*.{kind}"))
    found = {*"".join(one.decode("gb2312", "ignore") for one in codes), *"".join(own)}
    return sorted(one for one in found if "\u3000" <= one <= "\u9fff" or "\uff00" <= one <= "\uffef")


if __name__ == "__main__":
    cjk = TTFont("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc", fontNumber=SIMPLIFIED)
    cut(cjk, "BickerBench Chinese", chinese(), [])
    arabic = TTFont("/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf")
    cut(arabic, "BickerBench Arabic", map(chr, range(0x600, 0x700)), ["*"])
