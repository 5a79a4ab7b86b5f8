"""What people do on the web app's pages."""

import csv
import io
from pathlib import Path

from pypdf import PdfReader

from tests.support.programs import SMALL_MODEL


def fill_form(page, url, targets=None, **typed):
    page.goto(f"{url}/new?goal=prompt")
    if targets is None:
        page.locator(f'[value="{SMALL_MODEL}"][name=targets]').check()
    page.get_by_label("Other models").fill(targets or "")
    for name, value in typed.items():
        page.locator(f"#{name}").fill(str(value))


def press(page, name):
    page.wait_for_load_state()  # a button shows before the script that listens to it has run
    page.get_by_role("button", name=name, exact=True).click()


def download(page, button, format, length="full"):
    press(page, button)
    page.locator(f"#export [value={format}]").check()
    if (choice := page.locator(f"#export [value={length}]")).is_enabled():
        choice.check()
    with page.expect_download() as started:
        press(page, "Download")
    return Path(started.value.path()).read_bytes()


def pdf_text(data):
    return "".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)


def pdf_pages(data):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages]


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def answer(page, name):
    page.locator("#confirm").get_by_role("button", name=name).click()


def rule(page, key):
    """At the pace of somebody who reads. A quicker press counts as a slip."""
    page.wait_for_load_state()
    page.wait_for_timeout(450)
    page.keyboard.press(key)


def sign_in(page, url, token):
    page.goto(url)
    page.get_by_label("Your token").fill(token)
    press(page, "Sign in")
