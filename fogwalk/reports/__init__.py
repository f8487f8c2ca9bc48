"""Results for people: statistics, tables, plots and pages."""
