import io
import zipfile

import openpyxl

from chromalex.datasets.files import File
from chromalex.datasets.importing import import_files
from chromalex.datasets.settings import import_settings
from chromalex.datasets.tidy import tidy_columns, tidy_rows


def as_file(content, name="data.csv"):
    if isinstance(content, File):
        return content
    return File(name, content.encode() if isinstance(content, str) else content)


def read(*contents, **settings):
    return import_files([as_file(content) for content in contents], import_settings(**settings))


def rows_of(imported, *names):
    rows = tidy_rows(tidy_columns(imported.content))
    return [tuple(row[name] for name in names or row) for row in rows]


def left_out(imported):
    return {entry.reason: entry.rows for entry in imported.report.left_out}


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    saved = io.BytesIO()
    book.save(saved)
    return File("data.xlsx", saved.getvalue())


def archive(members, name="data.zip", compression=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", compression, compresslevel=1) as zipped:
        for member, content in members.items():
            zipped.writestr(member, content)
    return File(name, saved.getvalue())
