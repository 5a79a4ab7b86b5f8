"""What results look like: the views that every front end shows, the report, and export formats."""
