"""Files as people save them. A reader yields text cells, and `text_file` gives each column its type."""
