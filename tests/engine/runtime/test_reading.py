import bz2
import gzip
import io
import lzma
import tempfile
import zipfile

import pytest
from support import ROOT
from xopen import xopen

from coachwhip.engine.runtime.files import exclusively
from coachwhip.engine.runtime.reading import text_chunks

TEXT = '[White "José"]\n\n1. e4 e5 1-0\n' * 5000
PZSTD_FRAME = b"P*M\x18\4\0\0\0\0\0\0\0"


def text_of(source):
    return "".join(text_chunks(io.BytesIO(source) if isinstance(source, bytes) else source))


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_a_compressed_file_is_known_by_its_content_and_a_cut_one_is_named(tmp_path, ending):
    path = tmp_path / f"games.{ending}"
    with xopen(path, "w", threads=0) as file:
        file.write(TEXT)
    packed = (PZSTD_FRAME if ending == "zst" else b"") + path.read_bytes()
    assert text_of(path) == TEXT and text_of(packed * 2) == TEXT * 2
    path.write_bytes(packed[:-9])
    with pytest.raises(ValueError, match=f"games.{ending} is damaged or cut off"):
        text_of(path)


def test_any_file_object_is_read_and_left_open(tmp_path):
    class Bare:
        read = io.BytesIO(TEXT.encode()).read

    for module in (gzip, bz2, lzma):
        (tmp_path / "games.gz").write_bytes(module.compress(TEXT.encode()))
        with module.open(tmp_path / "games.gz") as file:
            assert text_of(file) == TEXT and not file.closed
    with tempfile.SpooledTemporaryFile(mode="w+", encoding="utf-8") as file:
        file.write("\ufeff" + TEXT.replace("\n", "\r"))
        file.seek(0)
        assert text_of(file) == text_of(Bare()) == TEXT


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Таль", encoding) for encoding in ("utf-16", "utf-16-be", "utf-32", "utf-8-sig", "cp1251")),
        *(
            (name, "cp1252")
            for name in ("José", "Muñoz", "Hübner", "Søren", "Høi", "Niccolò", "coup à voir", "½-½", "“Þór”")
        ),
        ("Пётр Свидлер", "cp1251"),
        ("Иванов" + " 1. e4 e5 2. Nf3" * 200, "cp1251"),
        ("Wojtaszek, Radosław", "cp1250"),
        ("Παπαϊωάννου, Ιωάννης", "cp1253"),
    ],
)
def test_names_are_kept_in_any_usual_encoding(name, encoding):
    text = f'[White "{name}"]\n\n1. e4 *\n'
    assert text_of(text.encode(encoding)) == text


def test_files_of_two_encodings_may_be_joined():
    assert text_of(TEXT.encode() + TEXT[:29].encode("cp1252") + TEXT.encode()) == TEXT + TEXT[:29] + TEXT


def test_padding_is_no_sign_of_a_binary_file():
    assert text_of(b"1. e4 *\n\x1a" + bytes(120)) == "1. e4 *\n"


def test_an_archive_or_an_image_is_refused():
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("games.pgn", TEXT)
    for content, kind in ((archive.getvalue(), "zip"), ((ROOT / "docs" / "play.png").read_bytes(), "png")):
        with pytest.raises(ValueError, match=f"not PGN.*{kind}"):
            text_of(content)


def test_a_file_has_one_writer_at_a_time(tmp_path):
    with (
        exclusively(tmp_path / "f"),
        pytest.raises(ValueError, match="another run"),
        exclusively(tmp_path / "f"),
    ):
        pass
    with exclusively(tmp_path / "f") as file:
        file.write(b"x")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"x"]
