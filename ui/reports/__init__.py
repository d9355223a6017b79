"""The HTML reports, made from results as JSON data."""
