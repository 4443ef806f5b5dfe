"""Catalogues, relations and lists as CSV or Parquet files."""
