"""Reading a downloaded file into a Report."""

import hashlib
from dataclasses import replace

from adscope.core.errors import AdScopeError
from adscope.core.reports import Kind, Report
from adscope.sources.reports import body, files, header, keywords, terms
from adscope.sources.reports.options import Options


def read_report(name: str, data: bytes, options: Options | None = None) -> Report:
    """The file's kind is told by its content. Every refusal names the file and the cause."""
    options = options or Options()
    name = "".join(char if char.isprintable() else "?" for char in name)[:150]
    try:
        report = _read(name, data, options)
    except AdScopeError as refusal:
        refusal.args = (f"Nothing was imported, because of {name}. {refusal}",)
        raise
    fingerprint = hashlib.sha256(data)
    fingerprint.update(
        repr((sorted(options.columns.items()), options.decimal_mark, options.day_first)).encode()
    )
    return replace(report, fingerprint=fingerprint.hexdigest())


def _read(name: str, data: bytes, options: Options) -> Report:
    found, rows = header.find(files.readings(data), options.columns)
    if found.kind is not Kind.TERMS:
        report = keywords.report(name, body.read(found, rows, keywords.FIELDS))
        # An account may have no negatives left. A title alone does not say so.
        none_left = found.kind is Kind.NEGATIVES and len(found.columns) > 1 and not report.skipped
        if report.keywords or report.attached_lists or none_left:
            return report
        skipped = report.skipped
    else:
        table = body.read(found, rows, terms.FIELDS)
        if table.texts:
            return terms.report(name, table, options)
        skipped = table.skipped
    only = "".join(f" It has {rows:,} rows {why}." for why, rows in skipped.items())
    raise AdScopeError(
        f"It has no {found.kind} under its header.{only} "
        "Check the report's date range and filters, and download it again."
    )
