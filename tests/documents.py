"""The text of each kind of report, with single spaces."""

import html
import re

import openpyxl
from pypdf import PdfReader


def squeezed(text):
    return " ".join(text.split())


def html_text(path):
    page = re.sub(r"<style>.*?</style>", "", path.read_text("utf-8"), flags=re.DOTALL)
    return squeezed(html.unescape(re.sub(r"<[^>]+>", " ", page)))


def pdf_text(path):
    return squeezed(" ".join(page.extract_text() for page in PdfReader(path).pages))


def xlsx_text(path):
    rows = openpyxl.load_workbook(path)["report"].values
    return squeezed(" ".join(str(cell) for row in rows for cell in row if cell is not None))
