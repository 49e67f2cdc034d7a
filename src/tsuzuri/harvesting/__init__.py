"""Getting the pages of WARC and WET files into the page store."""
