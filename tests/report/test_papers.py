import csv
import io
import re
import shutil
import subprocess
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.workflow.running import run_workflow
from tsuzuri.core.locations import package_file, workflow_folder
from tsuzuri.report.captions import read_captions
from tsuzuri.report.latex import as_latex
from tsuzuri.report.table import Table
from tsuzuri.report.table_files import as_csv, as_markdown


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def text_of(pdf):
    return subprocess.run([tool("pdftotext"), "-raw", pdf, "-"], capture_output=True, text=True, check=True).stdout


def typeset(engine, folder, tables, preamble=""):
    body = "\n\\par\n".join(tables)
    head = rf"\documentclass{{article}}\usepackage{{booktabs,longtable}}{preamble}\parindent=0pt"
    source = rf"{head}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source.replace("% Needs", "\n% Needs"), encoding="utf-8")
    command = [tool(engine), "-halt-on-error", "-interaction=batchmode", "paper.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "paper.log").read_text(errors="replace")
    assert result.returncode == 0, log[-2000:]
    assert not re.findall("Overfull.*", log)
    return text_of(folder / "paper.pdf")


def latex_tables(folder, recipe):
    return [path.read_text(encoding="utf-8") for path in sorted((folder / "results" / recipe / "tables").glob("*.tex"))]


@pytest.mark.slow
def test_tables_without_japanese_compile_with_pdflatex(sample_run, tmp_path):
    tables = [table for table in latex_tables(sample_run, "default") if table.isascii()]
    assert len(tables) == len(latex_tables(sample_run, "default")) - 1  # The examples have Japanese titles.
    punctuation = Table("x", ["Cell"], [[chr(code) + "x"] for code in range(128)] * 50)
    assert "Rejected" in typeset("pdflatex", tmp_path, [*tables, as_latex(punctuation)])


@pytest.mark.slow
def test_awkward_names_and_japanese_come_out_as_written(awkward_run, tmp_path):
    font = package_file("matplotlib_fontja", "fonts/ipaexg.ttf")
    preamble = rf"\usepackage{{fontspec}}\setmainfont{{{font.name}}}[Path={font.parent}/]"
    text = typeset("lualatex", tmp_path, latex_tables(awkward_run, "own"), preamble)
    for written in ("a_b 5% & $c$", "読点の数", "50%_a&b", r"\input{x} 100% $_&# ^^M", "[x] | *y* <i>"):
        assert written.replace(" ", "") in "".join(text.split())


@pytest.mark.slow
def test_long_urls_and_titles_stay_on_the_page(tmp_path):
    font = package_file("matplotlib_fontja", "fonts/ipaexg.ttf")
    rows = [("repeated_paragraph_characters", 0.25, "https://a.example/" + "%E7%8C%AB" * 50, "猫" * 200, "a" * 90)] * 30
    table = as_latex(Table("examples", ["Step", "Value", "URL", "Title", "Cause"], rows))
    preamble = rf"\usepackage{{fontspec}}\setmainfont{{{font.name}}}[Path={font.parent}/]"
    assert typeset("lualatex", tmp_path, [table], preamble).count("猫") == 6000


@pytest.mark.slow
def test_figures_render_japanese_and_take_no_name_for_mathematics(awkward_run):
    text = text_of(awkward_run / "results/own/figures/funnel_documents.pdf")
    assert "読点の数" in text
    assert "a_b 5% & $c$" in text


@pytest.mark.slow
def test_the_funnel_figure_leads_to_both_kinds_of_export(sample_run):
    figure = sample_run / "results/default/figures/funnel_documents"
    assert re.search(
        "Duplicates.*interleaved exports.*No usable picture.*text export", text_of(f"{figure}.pdf"), re.DOTALL
    )
    assert "_" not in text_of(f"{figure}.pdf") and len(text_of(f"{figure}.pdf").splitlines()) < 25
    with Image.open(f"{figure}.png") as picture:
        assert picture.width == 1300
        assert (0x3B, 0x6E, 0xA5) in {colour for _, colour in picture.convert("RGB").getcolors(1 << 20)}


@pytest.mark.slow
def test_titles_from_pages_cannot_act_as_formulas(awkward_run, read_rows):
    titles = {row["Title"] for row in read_rows(awkward_run, "examples", "own")}
    assert {"'=SUM(1+1)", "'@a;'+b"} <= titles


@given(st.text(' \t\r\n\0;,"=+-@＝a'))
def test_no_text_starts_a_formula_with_either_separator(text):
    written = as_csv(Table("x", ["a", "b"], [[1, text]]))
    for separator in ",;":
        for row in csv.reader(io.StringIO(written), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row)


def test_csv_keeps_numbers_as_numbers():
    assert as_csv(Table("x", ["a", "b", "c"], [[-0.5, 12345, None]])) == "a,b,c\n-0.5,12345,\n"


def test_markdown_cells_stay_text():
    table = Table("x", ["Name", "Items"], [["top_2gram | _a_ <b>\n![x](y)", 1234]])
    assert as_markdown(table).splitlines() == [
        "| Name | Items |",
        "| --- | ---: |",
        r"| top_2gram \| \_a\_ \<b\> !\[x\](y) | 1,234 |",
    ]


@pytest.mark.slow
def test_snakemakes_report_holds_everything_with_its_caption(sample_run, tmp_path):
    config = {"recipes": ["default", "momiji"], "profile": True}
    run_workflow(sample_run, config, "--report", tmp_path / "report.zip")
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        held = {name.rpartition("/")[2] for name in archive.namelist()}
        page = archive.read("report/report.html").decode()
    files = [path for kind in ("tables", "figures") for path in (sample_run / "results/default" / kind).glob("[!.]*")]
    assert {path.name for path in files} <= held
    captions = read_captions(workflow_folder() / "reports")
    for path in files:
        assert '"Title": "{title}"'.format_map(captions[path.stem]) in page
        assert "<p>" + re.match(r"[\w ,]+", captions[path.stem]["caption"])[0] in page
    assert re.search(r'"momiji": \{[^}]*"Figures"', page)
