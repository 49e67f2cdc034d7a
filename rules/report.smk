# Reads ledgers, and verdicts to compare recipes. Writes each report with its figures and tables, marked for `--report`.

from tsuzuri.report.captions import read_captions

CAPTIONS = read_captions(Path(workflow.basedir) / "reports")
COMPARED = wiring.recipes if len(wiring.recipes) > 1 else []
FOR_PAPERS = {
    "patterns": ["{name,[^.]+}.{format}"],
    "caption": "../reports/caption.rst",
    "category": "{recipe}",
    "labels": lambda wildcards: {"Title": CAPTIONS[wildcards.name]["title"], "Format": wildcards.format},
}


report: "../reports/workflow.rst"


use rule stage as report with:
    input:
        ledgers=lambda wildcards: wiring.ledgers(wildcards.recipe, stages_in_order()),
        releases=expand(RELEASE_LEDGER, recipe=wiring.recipes),
        verdicts=expand("results/{recipe}/verdicts/{shard}.parquet", recipe=COMPARED, shard=plan.shards),
    output:
        html=report(
            "results/{recipe}/report.html", caption="../reports/page.rst", category="{recipe}", subcategory="Report"
        ),
        figures=report(directory("work/report/{recipe}/figures"), subcategory="Figures", **FOR_PAPERS),
        tables=report(directory("work/report/{recipe}/tables"), subcategory="Tables", **FOR_PAPERS),
    log:
        "logs/report/{recipe}.log",
    params:
        **settings(
            "report",
            "recipe",
            "recipes",
            "config",
            "is_sample",
            "versions",
            "models",
            "sources",
            "crawl_sizes",
            "lists",
            "host_budget",
            "host_rate",
        ),
        captions=CAPTIONS,
