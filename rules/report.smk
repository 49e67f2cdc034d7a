# Reads ledgers alone. Writes results/<recipe>/report.html, with its figures and tables, and marks them for `--report`.

from tsuzuri.report.captions import read_captions

CAPTIONS = read_captions(Path(workflow.basedir) / "reports")
FOR_PAPERS = {
    "patterns": ["{name,[^.]+}.{format}"],
    "caption": "../reports/caption.rst",
    "category": "{recipe}",
    "labels": lambda wildcards: {"Title": CAPTIONS[wildcards.name]["title"], "Format": wildcards.format},
}


report: "../reports/workflow.rst"


rule report:
    input:
        ledgers=lambda wildcards: wiring.ledgers(wildcards.recipe),
        releases=expand(RELEASE_LEDGER, recipe=wiring.recipes),
    output:
        html=report(
            "results/{recipe}/report.html", caption="../reports/page.rst", category="{recipe}", subcategory="Report"
        ),
        figures=report(directory("results/{recipe}/figures"), subcategory="Figures", **FOR_PAPERS),
        tables=report(directory("results/{recipe}/tables"), subcategory="Tables", **FOR_PAPERS),
    log:
        "logs/report/{recipe}.log",
    conda:
        environment("report")
    threads: cores("report")
    resources:
        **needs("report"),
    params:
        **settings("report", "recipe", "recipes", "config", "is_sample", "versions", "models", "sources", "crawl_sizes"),
        captions=CAPTIONS,
    shell:
        stage("report")
