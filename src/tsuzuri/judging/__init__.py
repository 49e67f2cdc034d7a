"""From a cleaned and measured page to its verdict, in this order:

recipe, criteria, funnel          what is asked, and the order of the steps
measured_pages, page_verdicts     one page by its own signals and the user's lists
candidates, whole_run/            withdrawals, copies and common images
run_findings, final_verdicts      those findings and the images' verdicts, for each kind of export
exported_forms                    the document as it is exported
accounting, assembly              the ledger and the tables that record it all
"""
