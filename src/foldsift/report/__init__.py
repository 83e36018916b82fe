"""From tables and records to figures and one HTML page."""
