"""Reading pages out of WARC and WET files."""
