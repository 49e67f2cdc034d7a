"""From a recipe's criteria to each page's verdict, in this order:

recipe, criteria, funnel        what is asked, and the order of the steps
stored_pages, page_verdicts     one page by its own signals and the user's lists
candidates, whole_run/          copies, withdrawals, recurring lines and common images
run_knowledge, final_verdicts   those findings and the images' verdicts, for each kind of export
cleaning, exported_forms        the document as it is exported
accounting, assembly            the ledger and the tables that record it all
"""
