"""XLSX bytes -> a grid."""

import io
import re
import zipfile
import zlib
from datetime import date, datetime, time
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from extraction.errors import InputError
from extraction.formats.grid import GridRow, add_row

_MAX_INFLATED_BYTES = 20_000_000
_MAX_SHEET_CELLS = 1_000_000

_NEEDED_PART = re.compile(r"xl/.*\.(xml|rels)|_rels/\.rels|\[Content_Types\]\.xml", re.IGNORECASE)
_CELL_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})", re.IGNORECASE | re.ASCII)
# zipfile raises RuntimeError for encryption, and expat LookupError for an unknown encoding.
_DAMAGE = (
    CalamineError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
    expat.ExpatError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_workbook(body: bytes) -> list[GridRow]:
    """The first visible sheet with several columns, or else the first that holds anything."""
    try:
        with CalamineWorkbook.from_filelike(_checked_copy(body)) as workbook:
            one_column: list[GridRow] = []
            for sheet in workbook.sheets_metadata:
                if sheet.typ != SheetTypeEnum.WorkSheet or sheet.visible != SheetVisibleEnum.Visible:
                    continue
                grid: list[GridRow] = []
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                for number, values in enumerate(rows, 1):
                    add_row(grid, number, [_as_text(value) for value in values])
                if any(len(row.cells) > 1 for row in grid):
                    return grid
                one_column = one_column or grid
            return one_column
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("The workbook is damaged. Save it again, as XLSX or CSV.") from error


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            # A spreadsheet shows 15 digits, and 1979 for what it stores as 1979.0.
            return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(":00")
        case time():
            return value.isoformat("seconds").removesuffix(":00")
        case date():
            return value.isoformat()
    return str(value)


def _checked_copy(body: bytes) -> io.BytesIO:
    """The parts that hold cells, inflated under a cap, so that calamine reads only what was checked."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(body)) as archive, zipfile.ZipFile(copy, "w") as checked:
        parts = {part.filename: part for part in archive.infolist() if _NEEDED_PART.fullmatch(part.filename)}
        if "xl/workbook.xml" not in parts:
            raise InputError("This is not an XLSX workbook. Save the examples as XLSX or CSV.")
        if sum(part.file_size for part in parts.values()) > _MAX_INFLATED_BYTES:
            raise InputError(
                f"The workbook unpacks to over {_MAX_INFLATED_BYTES / 1e6:g} MB. "
                "Copy a few rows to a new one."
            )
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(f"{name} is compressed as no spreadsheet does")
            with archive.open(part) as stream:
                content = stream.read(part.file_size)
            _SheetExtent().check(content)
            checked.writestr(name, content)
    copy.seek(0)
    return copy


class _SheetExtent:
    """calamine allocates a sheet's whole rectangle, so one far-off value could abort the process."""

    def __init__(self) -> None:
        self._row = self._column = self._height = self._width = 0

    def check(self, content: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.Parse(content, True)

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        match name.rpartition(":")[2]:
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "c" if address := _CELL_ADDRESS.fullmatch(attributes.get("r", "")):
                self._row, self._column = int(address[2]), 0
                for letter in address[1].upper():
                    self._column = 26 * self._column + ord(letter) - ord("A") + 1
            case "c" if "r" in attributes:
                self._column = _MAX_SHEET_CELLS + 1
            case "c":
                self._column += 1
            case "v" | "is":
                self._height, self._width = max(self._height, self._row), max(self._width, self._column)
                if self._height * self._width > _MAX_SHEET_CELLS:
                    raise InputError(
                        f"A sheet's values are spread over more than {_MAX_SHEET_CELLS:,} cells. "
                        "Copy a few rows to a new workbook."
                    )
