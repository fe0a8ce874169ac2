import gzip

import pytest

from adscope.core.errors import AdScopeError
from adscope.sources.reports import files
from tests.reports import as_xlsx, read, zipped


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 4, "not a table|no search term column"),
        (b"%PDF-1.7", "PDF"),
        (b"Search term,Clicks\n", "no search terms"),
        (b"Negative keywords\n", "no negative keywords"),
        (b"Query,Clicks\na,1\nAll time,\nQuery,Clicks\na,2", "second report starts at row 4"),
        (b"Search term,Clicks\noak desk,many", "“oak desk” has “many” under “Clicks”"),
        (b"Search term,Clicks\noak desk,-1", "zero or more"),
        (b"Search term,Clicks\noak desk,1.5", "whole number"),
        (b"Search term,Cost\noak desk,1.2K", "1.2K"),
        (b"Search term,Cost\noak desk,1e400", "smaller"),
        (b"Search term;Cost\na;1.5\nb;1,5", "two ways"),
        (b"Search term,Day\noak desk,soon", "a date"),
        (b"Search term,Clicks,Cost\na,1,2\nb,1", "Row 3.*cut short"),
        (b"Search term,Clicks\noak, desk,1", "Row 2"),
        (b'Search term,Clicks\n"oak,1\npine,2\n', "quotation mark"),
        (b"Query\n" + b"," * 30_000, "a line of over"),
        (b"Search term,Currency\na,USD\nb,EUR", "EUR, USD"),
        (zipped(a="Query\na", b="Query\nb"), "holds 2 files"),
        (zipped(a="Query\na")[:40], "damaged"),
        (zipped(a=zipped(b="Query\na")), "inside an archive"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "no workbook"),
        (as_xlsx([["Query"], ["a"]], far_cell="XFD1000000"), "1,000,000 rows of 16,384 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(AdScopeError, match=f"r.csv.*({cause})"):
        read(data)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(report=data)])
def test_the_limit_is_on_the_unpacked_size(monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(AdScopeError, match="MB unpacked"):
        read(pack(b"Query\n" + b"a\n" * 1000))


def test_the_limit_on_rows():
    with pytest.raises(AdScopeError, match="1,000,000 rows"):
        read("Query\n" + "a\n" * 1_000_001)
