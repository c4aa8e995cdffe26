"""Projects and tables on their way in and out: files, copies and downloads."""
